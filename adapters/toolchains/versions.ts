import { existsSync } from 'node:fs';
import { homedir } from 'node:os';
import { join } from 'node:path';
import { listFolder } from '../../cache/files.ts';

/** A toolchain of which a machine may have several versions side by side. */
export interface Versioned {
  /** Its key under `toolchain` in a manifest, and its name in mise and asdf. */
  name: string;
  title: string;
  /** The program that tells its version. */
  program: string;
  /** How many numbers of a version name its series: 2 for Python 3.8, and 1 for Node 20. */
  seriesLength: number;
  /** The oldest series that bakeoff can run tests with. */
  oldest: string;
  /** The files in which a repository pins its version. */
  pinFiles: string[];
  /** The folders in which its own version managers keep one folder for each version. */
  folders(): string[];
  /** The newest series at that time. */
  seriesAt(date: Date): string;
}

export interface InstalledVersion {
  version: string;
  home: string;
}

const VERSION_FOLDER = /^(?:v|cpython-)?(\d+\.\d+\.\d+)(?:-(?:linux|macos|x86_64|aarch64).*)?$/;

/** The folder that a variable names, or else the usual one below the home folder. */
export function managerFolder(variable: string, usual: string): string {
  return process.env[variable] || join(homedir(), usual);
}

/** Newest first. */
export function listInstalledVersions(toolchain: Versioned): InstalledVersion[] {
  const managers = [
    managerFolder('MISE_DATA_DIR', '.local/share/mise'),
    managerFolder('ASDF_DATA_DIR', '.asdf'),
  ];
  const shared = managers.map((folder) => join(folder, 'installs', toolchain.name));
  const found = [...toolchain.folders(), ...shared].flatMap((folder) =>
    listFolder(folder).flatMap((name) => {
      const [version, home] = [name.match(VERSION_FOLDER)?.[1], join(folder, name)];
      return version && existsSync(join(home, 'bin', toolchain.program)) ? { version, home } : [];
    }),
  );
  return found.sort((left, right) => compareVersions(right.version, left.version));
}

export function compareVersions(left: string, right: string): number {
  return left.localeCompare(right, 'en', { numeric: true });
}

export function seriesOf({ seriesLength }: Versioned, version: string): string {
  return version.split('.').slice(0, seriesLength).join('.');
}

/** Whether 3.8.18 is a 3.8, for one. */
export function isVersionOf(wanted: string, version: string): boolean {
  return `${version}.`.startsWith(`${wanted}.`);
}
