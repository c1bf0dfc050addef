import type { Ending, Reader } from '../../adapters/agents/agent.ts';
import { agentNamed } from '../../adapters/agents/index.ts';
import type { Gateway } from '../../adapters/sandbox/gateway.ts';
import { Clock } from '../../adapters/system/clock.ts';
import type { Exit } from '../../adapters/system/process.ts';
import type { Entry } from '../../cache/ledger.ts';
import type { Result } from '../evidence/documents.ts';
import type { Endings } from '../evidence/kept-work.ts';
import { type AgentTask, createAgentJob } from './agent-job.ts';
import { findCapHolder } from './caps.ts';
import { type DriveEnding, watchLimits } from './limits.ts';
import { type SharedLogin, shareLogin } from './login/share.ts';
import { findSwap } from './served-models.ts';
import { readSpending } from './spending.ts';
import { Recorder } from './transcript.ts';

export interface RunContext {
  entry: Entry;
  signal: AbortSignal;
}

const STOPPED = 'stopped by the operator';

/** Runs the agent to its end. */
export async function runAgent(task: AgentTask, context: RunContext): Promise<Endings> {
  const { signal } = context;
  const { loginFile, secrets } = task.access;
  if (!loginFile) return runToEnd(task, context);

  const { timeoutMs } = task.candidate;
  const { folder } = task.workspace.spec;
  const login = await shareLogin(loginFile, { folder, timeoutMs, secrets, signal });
  try {
    if (!signal.aborted) return await runToEnd(task, context, login);
    const result: Result = { ended: 'pending', reason: STOPPED, seconds: null, usage: null };
    return { withPatch: result, withoutPatch: result };
  } finally {
    login.close();
  }
}

async function runToEnd(
  task: AgentTask,
  { entry, signal }: RunContext,
  login?: SharedLogin,
): Promise<Endings> {
  const { candidate, workspace, access } = task;
  const agent = agentNamed(candidate.agent);
  const reader = agent.reader(workspace.host);
  const recorder = new Recorder(entry, reader, access.secrets.mask);
  const gateway = await gatewayFor(task);
  const capHolder = await findCapHolder(candidate);
  const clock = new Clock(candidate.timeoutMs);
  const watch = watchLimits(candidate, capHolder, reader, clock);
  const job = createAgentJob(task, {
    gateway,
    clock,
    online: !gateway,
    signal: AbortSignal.any([signal, watch.signal]),
    onOutput(chunk, stream) {
      // A renewed token must be a known secret before any output that holds it is stored.
      login?.sync();
      recorder.add(chunk, stream);
      clock.setWaiting(reader.waitsFor?.() !== undefined);
    },
  });
  // An agent that holds its own cap would stop at its own idea of the price.
  if (agent.metering === 'own' && capHolder !== 'agent') job.maxCostUsd = undefined;
  const exit = await agent.drive(job).finally(() => {
    clock.stop();
    watch.stop();
    recorder.close();
    return gateway?.close();
  });

  const swap = await checkModel(candidate.model, reader);
  const resultIf = (changedFiles: boolean): Result => {
    const own = cutShort(exit, signal, watch.signal) ?? exit.ending;
    const { kind, reason, recurs }: DriveEnding =
      swap ?? blameSilence(own ?? reader.ending(exit, changedFiles), reader, changedFiles);
    return {
      ended: kind === 'blocked' ? 'pending' : kind,
      reason: access.secrets.mask(reason),
      ...(recurs && { recurs }),
      seconds: Math.round(clock.seconds),
      ...readSpending(reader, candidate.model),
      refused_hosts: [...(gateway?.refused ?? [])].map(access.secrets.mask).sort(),
    };
  };
  return { withPatch: resultIf(true), withoutPatch: resultIf(false) };
}

/** Work that another model did says nothing of the candidate's. */
async function checkModel(
  wanted: string | undefined,
  reader: Reader,
): Promise<DriveEnding | undefined> {
  const served = wanted && (await findSwap(wanted, reader.calls?.() ?? []));
  if (!served) return undefined;
  return { kind: 'interrupted', reason: `${served} answered in place of ${wanted}`, recurs: true };
}

/** Time that ran out before the model said a word was lost to the provider, and not by the model. */
function blameSilence(ending: Ending, reader: Reader, changedFiles: boolean): Ending {
  if (ending.kind !== 'timeout' || reader.hasSpoken?.() !== false || changedFiles) return ending;
  return { kind: 'blocked', reason: 'the provider did not answer before the timeout' };
}

async function gatewayFor({
  candidate,
  workspace,
  access,
}: AgentTask): Promise<Gateway | undefined> {
  if (!workspace.isSandboxed || candidate.network === 'open') return undefined;
  const { Gateway } = await import('../../adapters/sandbox/gateway.ts');
  return Gateway.open(access.hosts);
}

function cutShort(exit: Exit, operator: AbortSignal, watch: AbortSignal): Ending | undefined {
  if (exit.code !== null) return undefined;
  if (exit.timedOut) return { kind: 'timeout', reason: 'reached its timeout' };
  if (operator.aborted) return { kind: 'interrupted', reason: STOPPED };
  return watch.aborted ? (watch.reason as Ending) : undefined;
}
