import { existsSync, lstatSync, readdirSync, readlinkSync, realpathSync } from 'node:fs';
import { join } from 'node:path';
import { ECOSYSTEMS, TOOLCHAINS } from '../../ecosystems/index.ts';
import { isInside } from '../../folders.ts';
import { GUEST_FOLDER } from '../../guest-folder.ts';
import { installedToolchains } from '../../toolchains.ts';
import { LAYERED, lowersOf, placesIn, SANDBOXED } from '../layout.ts';
import type { Mount, Places, WorkspaceSpec } from '../sandbox.ts';
import { isSystemPath, SYSTEM_FOLDERS } from '../system-folders.ts';

export const SANDBOXED_GUEST = '/opt/bakeoff';

/** Files of the sandbox's /etc. */
export const ACCOUNTS = {
  passwd: `agent:x:1000:1000::${SANDBOXED.home}:/bin/bash\n`,
  group: 'agent:x:1000:\n',
};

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

function expandInEtc(name: string): string[] {
  if (!name.endsWith('*')) return [name];
  return readdirSync('/etc').filter((entry) => entry.startsWith(name.slice(0, -1)));
}

function systemArguments(hidden: string[]): string[] {
  const folders = SYSTEM_FOLDERS.filter((path) => existsSync(path));
  const settings = [...SYSTEM_SETTINGS, ...ECOSYSTEMS.flatMap(({ etc = [] }) => etc)].flatMap(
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

/** Outer paths go first, so that none covers another. */
function mountArguments(mounts: Mount[], hidden: string[]): string[] {
  const depth = (mount: Mount): number => (mount.to ?? mount.from).split('/').length;
  return mounts
    .toSorted((left, right) => depth(left) - depth(right))
    .flatMap((mount) => [
      ...[mount.writable ? '--bind' : '--ro-bind', mount.from, mount.to ?? mount.from],
      ...maskArguments(mount, hidden),
    ]);
}

/** A bench in /usr/src must not come along with /usr. */
function maskArguments(mount: Mount, hidden: string[]): string[] {
  const shown = realpathSync(mount.from);
  return hidden
    .filter((path) => existsSync(path))
    .map((path) => realpathSync(path))
    .filter((path) => path !== shown && isInside(path, shown))
    .flatMap((path) => ['--tmpfs', (mount.to ?? mount.from) + path.slice(shown.length)]);
}

/** All that bubblewrap shows a command, which is nothing else of this machine. */
export async function sandboxArguments(
  spec: WorkspaceSpec,
  more: Mount[],
  online: boolean,
): Promise<string[]> {
  const { folder, tools, hidden } = spec;
  const toolchains = [...(await installedToolchains(TOOLCHAINS)).folders, ...tools].filter(
    (path) => !isSystemPath(path),
  );
  const mounts: Mount[] = [
    ...(['home', 'io', 'tmp'] as const).map((place) => mountOf(spec, place)),
    ...Object.keys(ACCOUNTS).map((name) => ({ from: join(folder, name), to: `/etc/${name}` })),
    { from: GUEST_FOLDER, to: SANDBOXED_GUEST },
    ...toolchains.map((from) => ({ from })),
    ...more,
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
  const lowers = spec.sandbox.overlay ? lowersOf(spec, place) : [];
  if (lowers.length === 0) return mountArguments([mountOf(spec, place)], []);
  const upper = placesIn(spec.folder)[place];
  const sources = lowers.flatMap((path) => ['--overlay-src', path]);
  return [...sources, '--overlay', upper, `${upper}.work`, SANDBOXED[place]];
}

function mountOf(spec: WorkspaceSpec, place: keyof Places): Mount {
  return { from: placesIn(spec.folder)[place], to: SANDBOXED[place], writable: true };
}
