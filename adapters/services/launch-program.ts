import { existsSync, mkdirSync } from 'node:fs';
import { join } from 'node:path';
import { digestOf } from '../../cache/digest.ts';
import { writeAtomic } from '../../cache/files.ts';
import { withLock } from '../../cache/lock.ts';
import type { ServiceSpec } from '../../manifest/types.ts';
import type { Mount } from '../sandbox/sandbox.ts';
import { Workspace } from '../sandbox/workspace.ts';
import { Background } from '../system/background.ts';
import { copyFolder, makeScratch, removeFolder } from '../system/folders.ts';
import { shellWords } from '../text/shell.ts';
import { linkClients, mergeConnections, mountsOf } from './connection.ts';
import { describeFailure } from './failure.ts';
import type { Launched, Site } from './launch.ts';
import type { Instance, Program, Server } from './server.ts';

const SET_UP_TIMEOUT_MS = 300_000;
const STOP_GRACE_MS = 3000;
const NOBODY = '65534';

/** PostgreSQL refuses to run as root. As nobody it must still reach root's folders, such as the cache. */
const AS_NOBODY = [
  ...['setpriv', '--reuid', NOBODY, '--regid', NOBODY, '--clear-groups'],
  ...['--inh-caps', '+dac_override', '--ambient-caps', '+dac_override'],
  ...['--securebits', '+no_setuid_fixup'],
];

/** Starts a server in an empty workspace of its own, so that it sees nothing of the project. */
export async function launchProgram(
  service: ServiceSpec,
  server: Server,
  program: Program,
  site: Site,
): Promise<Launched> {
  const { isSandboxed } = site.workspace;
  const socketMounts = makeSocketFolder(server, site);
  const [first] = socketMounts;
  const sockets = (isSandboxed ? first?.to : first?.from) ?? '';
  const instance = { service, program, sockets, isSandboxed };
  const own = await createOwnWorkspace(site, [...socketMounts, ...mountsOf(program)]);
  const initialize = server.initialize?.(instance);
  if (initialize) await provideData(own, instance, initialize, site);

  const connection = mergeConnections([
    { mounts: socketMounts, env: server.clientEnv?.(instance) },
    linkClients(server, program, own.spec.folder),
  ]);
  const script = asServer(own, stoppable(server.start(instance), server.stopSignal));
  const process = new Background((control) => own.run({ ...control, script }), STOP_GRACE_MS);
  const becomesReady = async (signal: AbortSignal): Promise<boolean> => {
    const isReady = await process.waitUntil(
      () => server.ready(service).test(process.output),
      signal,
    );
    const setUp = server.afterStart?.(service);
    if (isReady && setUp) await runGuest(own, service, setUp, site);
    return isReady;
  };
  return { service, process, connection, becomesReady };
}

/** Services of one kind share it. */
function makeSocketFolder({ title, socketFolders }: Server, { folder }: Site): Mount[] {
  const from = join(folder, title.toLowerCase());
  mkdirSync(from, { recursive: true });
  return socketFolders.map((to) => ({ from, to, writable: true }));
}

/** It has the project's /tmp, where some clients look for a socket. */
async function createOwnWorkspace(site: Site, mounts: Mount[]): Promise<Workspace> {
  const { spec, host, inside } = site.workspace;
  const sandbox = { ...spec.sandbox, overlay: false };
  const folder = makeScratch(site.folder);
  const own = await Workspace.create({
    sandbox,
    folder,
    layers: [],
    tools: [],
    hidden: spec.hidden,
  });
  const tmp = { from: host.tmp, to: inside.tmp, writable: true };
  return own.connected({ network: site.network, online: site.online, mounts: [tmp, ...mounts] });
}

/** Gives the server an empty data folder. That is slow to make, so the cache keeps a copy. */
async function provideData(
  own: Workspace,
  { service, program }: Instance,
  initialize: string,
  { cache, signal }: Site,
): Promise<void> {
  const script = asServer(own, initialize);
  const name = `${service.name}-${digestOf([script, program.version]).slice(0, 16)}`;
  const kept = join(cache, 'services', name);
  const complete = `${kept}.complete`;
  const data = join(own.host.workspace, 'data');
  const makeOnce = async (): Promise<void> => {
    if (existsSync(complete) && existsSync(kept)) return;
    const exit = await own.run({ script, signal, timeoutMs: SET_UP_TIMEOUT_MS });
    signal.throwIfAborted();
    if (exit.code !== 0)
      throw new Error(describeFailure(service, 'could not make its data folder', exit.output));
    await removeFolder(kept);
    await copyFolder(data, kept);
    writeAtomic(complete, '');
  };
  await withLock(join(cache, 'locks', name), makeOnce, signal);
  if (!existsSync(data)) await copyFolder(kept, data);
}

/** The server gets `signal` when its input closes. */
function stoppable(script: string, signal = 'KILL'): string {
  return `exec 3<&0\n(read _ <&3 || kill -s ${signal} $$) >/dev/null 2>&1 &\n${script}`;
}

function asServer(own: Workspace, script: string): string {
  const shell = ['/bin/sh', '-ec', script];
  if (own.isSandboxed || process.getuid?.() !== 0) return `exec ${shellWords(shell)}`;
  return `chown -R ${NOBODY} . && exec ${shellWords([...AS_NOBODY, ...shell])}`;
}

async function runGuest(
  own: Workspace,
  service: ServiceSpec,
  [program, ...args]: string[],
  { signal }: Site,
): Promise<void> {
  const exit = await own.run({
    script: shellWords([own.node, `${own.guest}/${program}`, ...args]),
    mounts: [{ from: own.node }],
    // With no sandbox, the workspace's marker would end the server too.
    marker: undefined,
    timeoutMs: SET_UP_TIMEOUT_MS,
    signal,
  });
  signal.throwIfAborted();
  if (exit.code !== 0)
    throw new Error(describeFailure(service, 'could not be set up', exit.output));
}
