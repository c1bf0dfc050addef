import { randomUUID } from 'node:crypto';
import { appendFileSync, cpSync, realpathSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { GUEST_FOLDER } from '../../guest-folder.ts';
import type { Control } from '../../system/background.ts';
import { isInside, makeScratch, withScratch } from '../../system/folders.ts';
import { type Exit, supervise } from '../../system/process.ts';
import { lastLines } from '../../text/excerpt.ts';
import { placesIn, SANDBOXED, SANDBOXED_GUEST, writeAccounts } from '../layout.ts';
import { accountMounts, findExposed, mountOf, outermostFirst } from '../mounts.ts';
import { holdNetwork } from '../network.ts';
import type { Engine, Mount, Sandbox, SandboxedProcess, WorkspaceSpec } from '../sandbox.ts';
import {
  AGENT_LAYER,
  type Container,
  ENGINE_FAILED,
  exportScript,
  type ImageRun,
  imageArguments,
  LAYER_NODE,
  labelOf,
  runArguments,
} from './arguments.ts';
import { probeEngine, removeLabelled } from './engine.ts';

/** Engines tell of some failures to start by the shell's codes, 126 and 127. */
const RUNTIME_FAILED = /^(WARNING.*\n)*(Error|docker): .*\bOCI\b/;

/**
 * Its stdin closes when we say so or die, however we die. It removes twice, since the engine may
 * still be making the container.
 */
const REMOVER = 'read _; "$1" rm --force --volumes "$2"; sleep 1; "$1" rm --force --volumes "$2"';

/** Not /tmp: programs make Unix sockets there, which a folder shared with a virtual machine cannot hold. */
const SHARED_PLACES = ['workspace', 'deps', 'home', 'io'] as const;
const LARGEST_COPY = 2 ** 20;

/** Docker Desktop may show a mounted folder as root's, and git refuses another user's repository. */
const TRUST_ALL_FOLDERS = '[safe]\ndirectory = *\n';

/** Runs each command in a container of its own, on a copy of the workspace. */
export function containerSandbox(engine: Engine): Sandbox {
  return {
    name: engine,
    confines: true,
    probe: async () => probeEngine(engine),
    placesFor: () => ({ ...SANDBOXED, guest: SANDBOXED_GUEST, node: LAYER_NODE }),
    systemPath: async () => [`${AGENT_LAYER}/bin`],
    prepare,
    endLeftovers: (spec) => removeLabelled(engine, labelOf(spec)),

    run: (spec, command) => runCommand(newContainer(engine), spec, command),

    async openNetwork(spec) {
      const container = newContainer(engine);
      const { close } = await holdNetwork((argv, control) =>
        runCommand(container, spec, { ...control, argv, env: {}, mounts: [], online: false }),
      );
      return { id: container.name, close };
    },
  };
}

function prepare(spec: WorkspaceSpec): void {
  writeAccounts(spec, spec.sandbox.user?.uid ?? 0, spec.sandbox.user?.gid ?? 0);
  appendFileSync(join(placesIn(spec.folder).home, '.gitconfig'), TRUST_ALL_FOLDERS);
}

/** Runs another image beside a workspace's commands. It sees nothing of the workspace. */
export function runImage(
  engine: Engine,
  spec: WorkspaceSpec,
  run: ImageRun & Control,
): Promise<Exit> {
  const container = newContainer(engine);
  const argv = [engine, ...imageArguments(container, spec, run)];
  const env = { ...process.env, ...run.env };
  return withRemoval(container, () => supervise(argv, { ...run, cwd: '/', env }));
}

function newContainer(engine: Engine): Container {
  return { engine, name: `bakeoff-${randomUUID()}` };
}

function runCommand(
  container: Container,
  spec: WorkspaceSpec,
  command: SandboxedProcess,
): Promise<Exit> {
  return withScratch((scratch) => {
    const mounts = prepareMounts(spec, command.mounts, scratch);
    return withRemoval(container, () => runContainer(container, spec, { ...command, mounts }));
  }, spec.folder);
}

async function runContainer(
  container: Container,
  spec: WorkspaceSpec,
  command: SandboxedProcess,
): Promise<Exit> {
  const ended = new AbortController();
  const tunnel = command.gateway && openTunnel(container, command.gateway, ended.signal);
  const env = { ...process.env, BAKEOFF_ENV: exportScript(command.env) };
  try {
    const argv = [container.engine, ...runArguments(container, spec, command)];
    const exit = await supervise(argv, { ...command, cwd: '/', env, container });
    const hasFailed =
      exit.code === ENGINE_FAILED || (exit.code !== 0 && RUNTIME_FAILED.test(exit.output));
    if (hasFailed) throw new Error(`The sandbox failed. ${lastLines(exit.output, 3)}`);
    return exit;
  } finally {
    ended.abort();
    await tunnel;
  }
}

async function openTunnel(
  container: Container,
  socket: string,
  signal: AbortSignal,
): Promise<void> {
  const { keepTunnel } = await import('./tunnel.ts');
  await keepTunnel(container, socket, signal);
}

/** A container outlives the engine's client, so killing that is not enough to end it. */
async function withRemoval({ engine, name }: Container, run: () => Promise<Exit>): Promise<Exit> {
  const { execa } = await import('execa');
  const remover = execa('/bin/sh', ['-c', REMOVER, 'sh', engine, name], {
    stdio: ['pipe', 'ignore', 'ignore'],
    detached: true,
    reject: false,
  });
  try {
    const exit = await run();
    if (exit.code !== null) remover.kill('SIGKILL');
    return exit;
  } finally {
    remover.stdin.end();
    await remover;
  }
}

/**
 * All that a container sees of this machine. What a virtual machine may not share, such as
 * bakeoff's own files or a CA bundle, is copied to `scratch` first.
 */
export function prepareMounts(spec: WorkspaceSpec, more: Mount[], scratch: string): Mount[] {
  const copy = ({ from, to = from }: Mount): Mount => {
    const copied = join(makeScratch(scratch), 'copy');
    cpSync(realpathSync(from), copied, { recursive: true, dereference: true });
    return { from: copied, to };
  };
  const mounts = [
    ...SHARED_PLACES.map((place) => mountOf(spec, place)),
    ...accountMounts(spec),
    copy({ from: GUEST_FOLDER, to: SANDBOXED_GUEST }),
    ...(spec.agentLayer ? [{ from: spec.agentLayer, to: AGENT_LAYER }] : []),
    ...spec.tools.map((from) => ({ from })),
    ...onePerTarget(more).map((mount) => (isCopied(mount) ? copy(mount) : mount)),
  ];
  const covers = mounts
    .flatMap((mount) => findExposed(mount, spec.hidden))
    .map((to) => ({ from: makeScratch(scratch), to, writable: true }));
  return outermostFirst(onePerTarget([...mounts, ...covers]));
}

function isCopied({ from, writable }: Mount): boolean {
  const stats = statSync(from);
  return !writable && (isInside(from, '/etc') || (stats.isFile() && stats.size < LARGEST_COPY));
}

/** An engine refuses two mounts at one path. The later one stays. */
function onePerTarget(mounts: Mount[]): Mount[] {
  return [...new Map(mounts.map((mount) => [mount.to ?? mount.from, mount])).values()];
}
