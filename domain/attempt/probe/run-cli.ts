import { join } from 'node:path';
import type { AgentJob, Ending } from '../../../adapters/agents/agent.ts';
import { startScriptedModel } from '../../../adapters/model/server.ts';
import { Gateway } from '../../../adapters/sandbox/gateway.ts';
import type { Command, Workspace } from '../../../adapters/sandbox/workspace.ts';
import { LineSplitter } from '../../../adapters/text/lines.ts';
import type { Bench } from '../../bench/bench.ts';
import { linkPrograms } from '../programs.ts';
import { Exercise } from './exercise.ts';
import { withScratchWorkspace } from './scratch-workspace.ts';
import type { ProbeSetup } from './setup.ts';

const TIMEOUT_MINUTES = 3;
const TIMED_OUT: Ending = { kind: 'timeout', reason: `no end after ${TIMEOUT_MINUTES} minutes` };
const DUMMY_KEY = 'bakeoff-probe-dummy-key';
const PROMPT = 'Try each of your tools once.';

export interface CliRun {
  exercise: Exercise;
  ending: Ending;
  /** The end of what it printed. */
  output: string;
  /** The hosts that the CLI asked for, besides the scripted model. */
  refused: string[];
}

/** The way from a workspace to the scripted model. */
interface Route {
  url: string;
  gateway?: Gateway;
}

/** Runs the CLI on the scripted model in a scratch workspace, which lasts until `judge` ends. */
export function runCli<Result>(
  setup: ProbeSetup & { agentLayer?: string },
  bench: Bench,
  signal: AbortSignal,
  judge: (run: CliRun) => Promise<Result>,
): Promise<Result> {
  return withScratchWorkspace(setup, bench, async (workspace) =>
    judge(await runExercise(setup, workspace, signal)),
  );
}

async function runExercise(
  setup: ProbeSetup,
  workspace: Workspace,
  signal: AbortSignal,
): Promise<CliRun> {
  const { host, inside } = workspace;
  linkPrograms(setup.programs, workspace);
  const exercise = new Exercise(setup.cli.tools, host.workspace, inside.workspace);
  const model = await startScriptedModel((conversation) => exercise.reply(conversation));
  const route: Route = { url: model.url };
  try {
    if (workspace.isSandboxed) route.gateway = await Gateway.open([model.url]);
    const ended = await drive(setup, workspace, route, signal);
    return { exercise, ...ended, refused: [...(route.gateway ?? model).refused].sort() };
  } finally {
    await route.gateway?.close();
    await model.close();
  }
}

/** Starts the CLI and reads its stream through its adapter, as a paid drive would. */
async function drive(
  setup: ProbeSetup,
  workspace: Workspace,
  route: Route,
  signal: AbortSignal,
): Promise<Pick<CliRun, 'ending' | 'output'>> {
  const reader = setup.agent.reader(workspace.host);
  const streams = {
    stdout: new LineSplitter((lines) => reader.read(lines, 'stdout')),
    stderr: new LineSplitter((lines) => reader.read(lines, 'stderr')),
  };
  const job = createJob(setup, workspace, route, {
    signal,
    onOutput: (chunk, stream) => streams[stream].add(chunk),
  });
  const exit = await setup.agent.drive(job);
  signal.throwIfAborted();
  for (const stream of Object.values(streams)) stream.end();
  const ending = exit.timedOut ? TIMED_OUT : (exit.ending ?? reader.ending(exit, false));
  return { ending, output: exit.output };
}

function createJob(
  { settings, connection, programs, mounts, bins }: ProbeSetup,
  workspace: Workspace,
  { url, gateway }: Route,
  watching: Pick<Command, 'signal' | 'onOutput'>,
): AgentJob {
  const { host, inside } = workspace;
  const env = { [connection.keyVariable]: DUMMY_KEY };
  // With no sandbox, a proxy that refuses every host is what keeps the CLI from a real provider.
  const proxy = gateway ? {} : { HTTPS_PROXY: url, https_proxy: url, NO_PROXY: '127.0.0.1' };
  const run: AgentJob['run'] = (own) => {
    const command: Command = {
      ...own,
      ...watching,
      env: { ...proxy, ...env, ...own.env },
      mounts: [...mounts, ...programs.folders].map((from) => ({ from })),
      bins: [join(inside.io, 'bin'), ...bins],
      timeoutMs: TIMEOUT_MINUTES * 60_000,
    };
    return workspace.run(gateway?.wrap(command, workspace) ?? command);
  };
  const ticket = { id: 'probe', kind: 'fix' as const, title: PROMPT, text: PROMPT };
  const baseUrl = url + connection.basePath;
  return { ...settings, baseUrl, prompt: PROMPT, ticket, host, inside, env, run, record() {} };
}
