import { digestOf } from '../../../cache/digest.ts';
import type { Inputs } from '../../../cache/key.ts';
import { loadedFileDigests } from '../../bench/candidates.ts';
import { obtainAgentLayer, packageOf } from '../agent-layer.ts';
import { readInstallStamp } from '../programs.ts';
import { isOtherModel } from '../served-models.ts';
import { clauseOf, type ProbeResult, UNCAUGHT_ERROR, worstOf } from './result.ts';
import type { CliRun } from './run-cli.ts';
import { probeServers, readServerInputs } from './servers.ts';
import { findProbeSetup, type ProbeSetup, type ProbeSubject } from './setup.ts';

export type { ProbeResult };

/** What a probe depends on. Candidates that agree in these share one. */
export async function readProbeInputs(subject: ProbeSubject): Promise<Inputs> {
  const { candidate } = subject;
  const { agent, model, effort, mount } = candidate;
  const setup = await findProbeSetup(subject);
  const mcp = await readServerInputs(subject);
  if ('reason' in setup) return { agent, obstacle: setup.reason, mcp };
  return {
    agent,
    model,
    effort,
    installation: setup.image
      ? digestOf([setup.image, packageOf(candidate)])
      : readInstallStamp(setup.programs),
    mount: digestOf([mount, loadedFileDigests(candidate).mount]),
    isolation: setup.sandbox.isolation,
    mcp,
  };
}

export async function probeAgent(subject: ProbeSubject, signal: AbortSignal): Promise<ProbeResult> {
  const ofServers = worstOf(await probeServers(subject, signal));
  if (ofServers.status === 'broken') return ofServers;
  return worstOf([await probeCli(subject, signal), ofServers]);
}

/** Has the CLI read, search, edit and run a command for a scripted model, with a dummy key. */
async function probeCli(subject: ProbeSubject, signal: AbortSignal): Promise<ProbeResult> {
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
    return await runCli(
      { ...setup, agentLayer },
      candidate.bench,
      signal,
      async (run) => (await findSwap(setup, run)) ?? judgeRun(setup, run),
    );
  } catch (error) {
    signal.throwIfAborted();
    return broken(setup, `cannot start: ${(error as Error).message}`);
  }
}

/** A CLI may put another model in the place of one that it takes to be retired, or does not know. */
async function findSwap(
  { agent, settings: { model } }: ProbeSetup,
  { exercise }: CliRun,
): Promise<ProbeResult | undefined> {
  if (!model) return undefined;
  for (const asked of exercise.models) {
    if (!(await isOtherModel(model, asked))) continue;
    return {
      status: 'broken',
      cause: clauseOf(`${agent.name} asks for the model ${asked} in place of ${model}`),
      remedy: `Set "model" to ${asked}, or use a version of ${agent.name} that still runs ${model}.`,
    };
  }
  return undefined;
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

export function describeProbe(result: ProbeResult): string {
  if (result.status === 'broken') return `${result.cause}. ${result.remedy}`;
  if (result.status === 'unproved') return `its agent is unproved, as ${result.reason}.`;
  return 'its agent can read, search, edit and run a command.';
}
