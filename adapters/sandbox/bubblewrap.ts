import { existsSync, lstatSync, readdirSync, readlinkSync, realpathSync } from 'node:fs';
import { isInside } from '../folders.ts';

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

const SYSTEM_FOLDERS = ['/usr', '/bin', '/sbin', '/lib', '/lib32', '/lib64', '/nix/store'];

/** What toolchains need of /etc. Maven's settings.xml and ssl/private may hold secrets, and stay out. */
const SYSTEM_SETTINGS =
  /^(hosts|resolv\.conf|nsswitch\.conf|alternatives|ld\.so\..*|os-release|java.*|python.*|fonts)$/;
const NESTED_SETTINGS = [
  'ssl/certs',
  'ssl/openssl.cnf',
  'pki/tls/certs',
  'pki/ca-trust',
  'maven/m2.conf',
  'maven/logging',
];

/** A host path as the sandbox shows it. */
export interface Mount {
  from: string;
  /** Its own host path, if not given. */
  to?: string;
  writable?: boolean;
}

export function systemArguments(hidden: string[]): string[] {
  const folders = SYSTEM_FOLDERS.filter((path) => existsSync(path));
  const settings = [
    ...readdirSync('/etc').filter((name) => SYSTEM_SETTINGS.test(name)),
    ...NESTED_SETTINGS,
  ];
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
export function mountArguments(mounts: Mount[], hidden: string[]): string[] {
  const depth = (mount: Mount): number => (mount.to ?? mount.from).split('/').length;
  return mounts
    .toSorted((left, right) => depth(left) - depth(right))
    .flatMap((mount) => [
      ...[mount.writable ? '--bind' : '--ro-bind', mount.from, mount.to ?? mount.from],
      ...maskArguments(mount, hidden),
    ]);
}

export function isSystemPath(path: string): boolean {
  return SYSTEM_FOLDERS.some((folder) => isInside(path, folder));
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
