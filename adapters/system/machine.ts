import { existsSync } from 'node:fs';
import { release } from 'node:os';
import { readText } from '../../cache/files.ts';

/** What decides which remedy can work for the user. */
export interface Machine {
  platform: NodeJS.Platform;
  /** The ids of its Linux distribution and of those that it is like, such as "ubuntu", "debian". */
  distributions: string[];
  isWsl: boolean;
  isContainer: boolean;
  isRoot: boolean;
}

const INSTALLERS = new Map([
  ['debian', 'apt-get install'],
  ['fedora', 'dnf install'],
  ['arch', 'pacman -S'],
  ['suse', 'zypper install'],
  ['alpine', 'apk add'],
]);

export function readMachine(): Machine {
  const { platform, env } = process;
  const isLinux = platform === 'linux';
  const description = (isLinux && readText('/etc/os-release')) || '';
  const ids = description.match(/(?<=^ID(_LIKE)?=).*/gm) ?? [];
  const isMarked = ['/.dockerenv', '/run/.containerenv'].some((path) => existsSync(path));
  return {
    platform,
    distributions: ids.join(' ').match(/[\w-]+/g) ?? [],
    isWsl: isLinux && /microsoft/i.test(release()),
    isContainer: isLinux && (isMarked || env.KUBERNETES_SERVICE_HOST !== undefined),
    isRoot: process.getuid?.() === 0,
  };
}

export function asRoot(command: string, { isRoot }: Machine): string {
  return isRoot ? command : `sudo ${command}`;
}

/** A sentence without its full stop. The package must have that name on every system. */
export function howToInstall(name: string, machine = readMachine()): string {
  if (machine.platform === 'darwin') return `Install it with "brew install ${name}"`;
  const installer = machine.distributions.map((id) => INSTALLERS.get(id)).find(Boolean);
  if (!installer) return `Install the package ${name}`;
  return `Install it with "${asRoot(`${installer} ${name}`, machine)}"`;
}
