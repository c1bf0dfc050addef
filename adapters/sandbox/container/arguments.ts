import { basename, dirname } from 'node:path';
import type { Environment } from '../../system/process.ts';
import { quote } from '../../text/shell.ts';
import { GATEWAY_SOCKET } from '../layout.ts';
import type { Engine, Mount, WorkspaceSpec } from '../sandbox.ts';
import { limitArguments } from './limits.ts';

export const AGENT_LAYER = '/opt/agent';
export const LAYER_NODE = `${AGENT_LAYER}/node`;

/** How both engines exit when they cannot start a container. */
export const ENGINE_FAILED = 125;

export interface Container {
  engine: Engine;
  name: string;
}

export interface ContainerRun {
  argv: string[];
  mounts: Mount[];
  online: boolean;
  /** The container whose network it shares. */
  network?: string;
}

/** An image that is run as its makers meant: with its own entry point, user and files. */
export interface ImageRun extends Pick<ContainerRun, 'online' | 'network'> {
  image: string;
  args: string[];
  env: Record<string, string>;
}

const CONFINEMENT = [
  ...['--cap-drop', 'ALL', '--security-opt', 'no-new-privileges'],
  // SELinux would otherwise keep a container from every mounted folder.
  ...['--security-opt', 'label=disable'],
];

const LIFETIME = [
  ...['--rm', '--interactive', '--pull', 'never', '--stop-signal', 'SIGKILL'],
  ...['--log-driver', 'none', '--no-healthcheck'],
];

/** An engine adds these, from its settings or our environment. */
const PROXY_VARIABLES = ['http', 'https', 'ftp', 'all', 'no'].flatMap((name) => [
  `${name}_proxy`,
  `${name.toUpperCase()}_PROXY`,
]);

/** The shell stays as the first process: it collects orphans, and all others end with it. */
const ENTRY = `unset ${PROXY_VARIABLES.join(' ')}
eval "$BAKEOFF_ENV"; unset BAKEOFF_ENV
"$@"; code=$?
[ $code = ${ENGINE_FAILED} ] && exit 1; exit $code`;

/** The label of all the containers of one workspace. */
export function labelOf({ folder }: WorkspaceSpec): string {
  return `bakeoff.workspace=${basename(folder)}`;
}

export function runArguments(
  { engine, name }: Container,
  spec: WorkspaceSpec,
  run: ContainerRun,
): string[] {
  const {
    image,
    sandbox: { user },
  } = spec;
  if (!image || !user) throw new Error('A container needs an image and a user.');
  return [
    ...['run', '--name', name, '--label', labelOf(spec), ...LIFETIME],
    ...[
      ...CONFINEMENT,

      ...limitArguments(engine),
      '--user',
      `${user.uid}:${user.gid}`,
    ],
    ...networkArguments(run),
    ...['--tmpfs', `${dirname(GATEWAY_SOCKET)}:mode=1777`],
    ...run.mounts.flatMap((mount) => ['--mount', describeMount(mount)]),
    ...['--env', 'BAKEOFF_ENV', '--workdir', '/', '--entrypoint', '/bin/sh'],
    ...[image, '-c', ENTRY, 'sh', ...run.argv],
  ];
}

/** The values of its variables are taken from the engine's own. */
export function imageArguments(
  { engine, name }: Container,
  spec: WorkspaceSpec,
  run: ImageRun,
): string[] {
  return [
    ...['run', '--name', name, '--label', labelOf(spec), ...LIFETIME],
    ...['--security-opt', 'no-new-privileges', ...limitArguments(engine)],
    ...networkArguments(run),
    ...Object.keys(run.env).flatMap((variable) => ['--env', variable]),
    ...[run.image, ...run.args],
  ];
}

function networkArguments({ online, network }: Pick<ContainerRun, 'online' | 'network'>): string[] {
  if (network) return ['--network', `container:${network}`];
  return ['--hostname', 'localhost', '--network', online ? 'host' : 'none'];
}

/**
 * A command's variables, as a script for the value of BAKEOFF_ENV. As arguments anybody could list
 * them, and as the engine's own variables, HOME and PATH would mislead it. The image's PATH stays.
 */
export function exportScript(env: Environment): string {
  const lines = Object.entries(env).map(([name, value]) => {
    if (value === undefined) return `unset ${quote(name)}`;
    return `export ${quote(`${name}=${value}`)}${name === 'PATH' ? '":$PATH"' : ''}`;
  });
  return lines.join('\n');
}

/** Both engines read this as a line of CSV. */
function describeMount({ from, to = from, writable }: Mount): string {
  const fields = ['type=bind', `source=${from}`, `target=${to}`, ...(writable ? [] : ['readonly'])];
  return fields
    .map((field) => (/[",\n]/.test(field) ? `"${field.replaceAll('"', '""')}"` : field))
    .join(',');
}
