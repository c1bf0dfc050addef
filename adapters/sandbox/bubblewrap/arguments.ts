import { existsSync, lstatSync, readlinkSync } from 'node:fs';
import { listFolder } from '../../../cache/files.ts';
import { ECOSYSTEMS, TOOLCHAINS } from '../../ecosystems/index.ts';
import { GUEST_FOLDER } from '../../guest-folder.ts';
import { installedToolchains } from '../../toolchains/toolchains.ts';
import { isOverlaid, LAYERED, lowersOf, placesIn, SANDBOXED, SANDBOXED_GUEST } from '../layout.ts';
import { accountMounts, findExposed, mountOf, outermostFirst } from '../mounts.ts';
import type { Mount, Places, WorkspaceSpec } from '../sandbox.ts';
import { isSystemPath, SYSTEM_FOLDERS } from '../system-folders.ts';

export const CONFINEMENT = [
  ...[
    '--unshare-user',
    '--unshare-pid',
    '--unshare-ipc',
    '--unshare-uts',
    '--die-with-parent',
    '--new-session',
  ],
  ...['--cap-drop', 'ALL', '--uid', '1000', '--gid', '1000', '--hostname', 'bakeoff'],
];

/**
 * What any program needs of /etc. Ecosystems add their own. ssl/private may hold secrets, and stays
 * out.
 */
const SYSTEM_SETTINGS = [
  'hosts',
  'resolv.conf',
  'nsswitch.conf',
  'alternatives',
  'ld.so.*',
  'os-release',
  'fonts',
  'ssl/certs',
  'ssl/cert.pem',
  'ca-certificates',
  'ssl/openssl.cnf',
  'pki/tls/certs',
  'pki/ca-trust',
];

/** Interpreters that have no ecosystem, and load their extensions by these. A server's stay out. */
const INTERPRETER_SETTINGS = ['php/*/cli', 'php/*/mods-available', 'php.ini', 'php.d'];

/** Any part of the name may end in "*". */
function expandInEtc(name: string): string[] {
  const [, folder = '', start = '', rest] = name.match(/^([^*]*\/)?([^/*]*)\*(.*)$/) ?? [];
  if (rest === undefined) return [name];
  return listFolder(`/etc/${folder}`)
    .filter((entry) => entry.startsWith(start))
    .flatMap((entry) => expandInEtc(folder + entry + rest));
}

function systemArguments(hidden: string[]): string[] {
  const folders = SYSTEM_FOLDERS.filter((path) => existsSync(path));
  const ofEcosystems = ECOSYSTEMS.flatMap(({ etc }) => etc);
  const settings = [...SYSTEM_SETTINGS, ...INTERPRETER_SETTINGS, ...ofEcosystems].flatMap(
    expandInEtc,
  );
  return [
    ...folders.flatMap((path) =>
      lstatSync(path).isSymbolicLink()
        ? ['--symlink', readlinkSync(path), path]
        : ['--ro-bind', path, path],
    ),
    ...folders.flatMap((path) => maskArguments({ from: path }, hidden)),
    ...settings.flatMap((name) => ['--ro-bind-try', `/etc/${name}`, `/etc/${name}`]),
    ...['--proc', '/proc', '--dev', '/dev'],
  ];
}

function mountArguments(mounts: Mount[], hidden: string[]): string[] {
  return outermostFirst(mounts).flatMap((mount) => [
    ...[mount.writable ? '--bind' : '--ro-bind', mount.from, mount.to ?? mount.from],
    ...maskArguments(mount, hidden),
  ]);
}

function maskArguments(mount: Mount, hidden: string[]): string[] {
  return findExposed(mount, hidden).flatMap((path) => ['--tmpfs', path]);
}

/** All that bubblewrap shows a command, which is nothing else of this machine. */
export async function sandboxArguments(
  spec: WorkspaceSpec,
  more: Mount[],
  online: boolean,
): Promise<string[]> {
  const { tools, hidden } = spec;
  const toolchains = [...(await installedToolchains(TOOLCHAINS)).folders, ...tools].filter(
    (path) => !isSystemPath(path),
  );
  const mounts: Mount[] = [
    ...(['home', 'io', 'tmp'] as const).map((place) => mountOf(spec, place)),
    ...accountMounts(spec),
    { from: GUEST_FOLDER, to: SANDBOXED_GUEST },
    ...toolchains.map((from) => ({ from })),
    ...more.filter(({ isOfSystem }) => !isOfSystem),
  ];
  return [
    ...CONFINEMENT,
    ...(online ? [] : ['--unshare-net']),
    ...systemArguments(hidden),
    ...LAYERED.flatMap((place) => layerArguments(spec, place)),
    ...mountArguments(mounts, hidden),
  ];
}

function layerArguments(spec: WorkspaceSpec, place: keyof Places): string[] {
  const lowers = isOverlaid(spec, place) ? lowersOf(spec, place) : [];
  if (lowers.length === 0) return mountArguments([mountOf(spec, place)], []);
  const upper = placesIn(spec.folder)[place];
  const sources = lowers.flatMap((path) => ['--overlay-src', path]);
  return [...sources, '--overlay', upper, `${upper}.work`, SANDBOXED[place]];
}
