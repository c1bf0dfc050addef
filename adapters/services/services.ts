import type { ServiceSpec } from '../../manifest/types.ts';
import { SANDBOXES } from '../sandbox/index.ts';
import type { Engine } from '../sandbox/sandbox.ts';
import type { Command, Connection, Workspace } from '../sandbox/workspace.ts';
import { makeScratch, removeFolder } from '../system/folders.ts';
import { mergeConnections, nameHosts, requireHosts } from './connection.ts';
import { describeFailure } from './failure.ts';
import { labelOf } from './known.ts';
import { type Launched, launchCommand, launchImage, type Site } from './launch.ts';
import { launchProgram } from './launch-program.ts';
import { takePort } from './ports.ts';
import type { Program, Server } from './server.ts';

/** A service, with what runs it: a program, an image, or else its own command. */
export type ReadyToStart = { service: ServiceSpec } & (
  | { server: Server; program: Program }
  | { server: Server; engine: Engine; image: string }
  | { server?: undefined }
);

export interface StartOptions extends Pick<Command, 'cwd' | 'env'> {
  cache: string;
  /** The commands that use the services need this machine's network. */
  online: boolean;
  signal: AbortSignal;
}

export interface RunningServices {
  /** Its commands reach the services. */
  workspace: Workspace;
  /** The end of each one's log. */
  readLogs(): string;
}

/** Undoes one step of a start. */
type Undo = () => Promise<void> | void;

const START_TIMEOUT_MS = 120_000;
const LOG_LINES = 40;
const LOG_LINE_LENGTH = 300;

/**
 * Starts fresh, empty services beside a workspace, and ends them after `work`. They start in
 * order, so that one may use those before it. It throws if one does not start.
 */
export async function runServices<Value>(
  list: ReadyToStart[],
  workspace: Workspace,
  options: StartOptions,
  work: (running: RunningServices) => Promise<Value>,
): Promise<Value> {
  const undos: Undo[] = [];
  const all: Launched[] = [];
  try {
    const folder = makeScratch(workspace.spec.folder);
    undos.push(() => removeFolder(folder));
    const services = list.map(({ service }) => service);
    const shared = await prepareNetwork(services, workspace, { ...options, folder }, undos);
    const connect = (): Workspace =>
      workspace.connected(mergeConnections([shared, ...all.map(({ connection }) => connection)]));
    for (const one of list) {
      const site = { ...options, folder, network: shared.network, workspace: connect() };
      const launched = await launch(one, site, options);
      all.push(launched);
      await waitUntilReady(launched, options.signal);
    }
    return await work({ workspace: connect(), readLogs: () => all.map(logOf).join('\n\n') });
  } finally {
    await Promise.all(all.map(({ process }) => process.stop()));
    for (const undo of undos.reverse()) await undo();
  }
}

/** A network of their own where the sandbox has one to give, and else their ports on this machine. */
async function prepareNetwork(
  services: ServiceSpec[],
  { spec, isSandboxed }: Workspace,
  { folder, online, signal }: StartOptions & { folder: string },
  undos: Undo[],
): Promise<Connection> {
  if (!isSandboxed) requireHosts(services);
  const hosts = isSandboxed ? nameHosts(services, folder, online) : {};
  const network = online ? undefined : await SANDBOXES[spec.sandbox.isolation].openNetwork?.(spec);
  if (network) {
    undos.push(network.close);
    return { ...hosts, network: network.id };
  }
  // In one order, so that no two runs wait for each other.
  const byPort = services.toSorted((left, right) => left.port - right.port);
  for (const service of byPort) undos.push(await takePort(service, signal));
  return { ...hosts, online };
}

async function launch(one: ReadyToStart, site: Site, options: StartOptions): Promise<Launched> {
  if (!one.server) return launchCommand(one.service, site, options);
  if ('image' in one) return launchImage(one.service, one.server, one, site);
  return launchProgram(one.service, one.server, one.program, site);
}

async function waitUntilReady(launched: Launched, signal: AbortSignal): Promise<void> {
  const { service, process } = launched;
  const deadline = AbortSignal.timeout(START_TIMEOUT_MS);
  if (await launched.becomesReady(AbortSignal.any([signal, deadline]))) return;
  signal.throwIfAborted();
  const what = deadline.aborted
    ? `was not ready after ${START_TIMEOUT_MS / 1000}s`
    : 'did not start';
  throw new Error(describeFailure(service, what, process.output));
}

function logOf({ service, process }: Launched): string {
  const lines = process.output.trimEnd().split('\n').slice(-LOG_LINES);
  const heading = `[${labelOf(service)}${process.hasEnded ? ', which ended early' : ''}]`;
  return [heading, ...lines.map((line) => line.slice(0, LOG_LINE_LENGTH))].join('\n');
}
