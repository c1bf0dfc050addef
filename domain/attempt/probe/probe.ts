import { digestOf } from '../../../cache/digest.ts';
import type { Inputs } from '../../../cache/key.ts';
import { loadedFileDigests } from '../../bench/candidates.ts';
import { maskSecrets } from '../../evidence/secrets.ts';
import { obtainAgentLayer, packageOf } from '../agent-layer.ts';
import { readInstallStamp } from '../programs.ts';
import type { CliRun } from './run-cli.ts';
import { findProbeSetup, type ProbeSetup, type ProbeSubject } from './setup.ts';

/** Whether a candidate's CLI, as installed and in its sandbox, can use its tools. */
export type ProbeResult =
  | { status: 'proved' }
  | { status: 'unproved'; reason: string }
  | { status: 'broken'; cause: string; remedy: string };

const LONGEST_CAUSE = 400;
/** Node prints its stack and its version after this line, so the last line says nothing. */
const UNCAUGHT_ERROR = /^\w*Error\b.*: .+/m;

/** What a probe depends on. Candidates that agree in these share one. */
export async function readProbeInputs(subject: ProbeSubject): Promise<Inputs> {
  const { candidate } = subject;
  const { agent, model, effort, mount } = candidate;
  const setup = await findProbeSetup(subject);
  if ('reason' in setup) return { agent, obstacle: setup.reason };
  return {
    agent,
    model,
    effort,
    installation: setup.image
      ? digestOf([setup.image, packageOf(candidate)])
      : readInstallStamp(setup.programs),
    mount: digestOf([mount, loadedFileDigests(candidate).mount]),
    isolation: setup.sandbox.isolation,
  };
}

/** Has the CLI read, search, edit and run a command for a scripted model, with a dummy key. */
export async function probeAgent(subject: ProbeSubject, signal: AbortSignal): Promise<ProbeResult> {
  const { candidate, project } = subject;
  const setup = await findProbeSetup(subject);
  if ('reason' in setup) return { status: 'unproved', reason: setup.reason };
  const { runCli } = await import('./run-cli.ts');
  try {
    const agentLayer = await obtainAgentLayer(
      candidate,
      { project, settings: project.settings },
      signal,
    );
    return await runCli({ ...setup, agentLayer }, candidate.bench, signal, (run) =>
      judgeRun(setup, run),
    );
  } catch (error) {
    signal.throwIfAborted();
    return broken(setup, `cannot start: ${(error as Error).message}`);
  }
}

function judgeRun(setup: ProbeSetup, { exercise, ending, output, refused }: CliRun): ProbeResult {
  const failure = exercise.findFailure();
  if (failure) return broken(setup, `cannot ${failure.ability}: ${failure.result || 'no output'}`);
  if (exercise.unknownAbility) {
    const reason = `bakeoff knows none of its tools to ${exercise.unknownAbility}`;
    return { status: 'unproved', reason };
  }
  if (!exercise.wasAsked && refused.length > 0) {
    const reason = `it asks for ${refused.join(', ')} in place of the scripted model`;
    return { status: 'unproved', reason };
  }
  if (!exercise.wasAsked) {
    return broken(setup, `cannot start: ${output.match(UNCAUGHT_ERROR)?.[0] ?? ending.reason}`);
  }
  if (exercise.isComplete && ending.kind === 'finished') return { status: 'proved' };
  return broken(setup, `cannot finish a task: ${ending.reason}`);
}

function broken({ cli, programs, image }: ProbeSetup, fault: string): ProbeResult {
  const [[name, path] = []] = Object.entries(programs.paths);
  const known = cli.remedies?.find(({ sign }) => sign.test(fault));
  const install = image
    ? "its package, and the project's image"
    : `or install ${name} again (${path})`;
  const general = `Check the candidate's model and effort, ${install}.`;
  return {
    status: 'broken',
    cause: clauseOf(`${name} ${fault}`),
    remedy: known?.remedy ?? general,
  };
}

/** A CLI's words as one short line that is safe to store in an attempt. */
function clauseOf(text: string): string {
  const line = maskSecrets(text).replace(/\s+/g, ' ').trim();
  return line.slice(0, LONGEST_CAUSE).replace(/\.$/, '');
}

export function describeProbe(result: ProbeResult): string {
  if (result.status === 'broken') return `${result.cause}. ${result.remedy}`;
  if (result.status === 'unproved') return `its agent is unproved, as ${result.reason}.`;
  return 'its agent can read, search, edit and run a command.';
}
