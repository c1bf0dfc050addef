import { existsSync } from 'node:fs';
import { homedir } from 'node:os';
import { basename, join } from 'node:path';
import { listFolder } from '../../cache/files.ts';
import { listCondaPrefixes, readCondaVersion } from './conda.ts';

/** A toolchain of which a machine may have several versions side by side. */
export interface Versioned {
  /** Its key under `toolchain` in a manifest, and its name in mise and asdf. */
  name: string;
  title: string;
  /** The program that tells its version. */
  program: string;
  /** How many numbers of a version name its series: 2 for Python 3.8, and 1 for Node 20. */
  seriesLength: number;
  /** For one whose versions have several spellings: the one that is used here. */
  normalize?(version: string): string;
  /** The oldest series that bakeoff can run tests with. */
  oldest: string;
  /** The files in which a repository pins its version. */
  pinFiles: string[];
  /** The folders in which its own version managers keep one folder for each version. */
  folders(): string[];
  /** For one whose folders are not named by their version. Undefined if `home` is not one of its. */
  readVersion?(home: string): string | undefined;
  /** Its package on conda-forge. */
  condaName: string;
  /** What an installation other than the one on PATH needs to work. */
  variables?(installed: InstalledVersion): Record<string, string>;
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

/** Those that the machine has of its own, newest first. */
export function listInstalledVersions(toolchain: Versioned): InstalledVersion[] {
  const managers = [
    managerFolder('MISE_DATA_DIR', '.local/share/mise'),
    managerFolder('ASDF_DATA_DIR', '.asdf'),
  ];
  const shared = managers.map((folder) => join(folder, 'installs', toolchain.name));
  const found = [...toolchain.folders(), ...shared].flatMap((folder) =>
    listFolder(folder).flatMap((name) => {
      const home = join(folder, name);
      const version = toolchain.readVersion?.(home) ?? name.match(VERSION_FOLDER)?.[1];
      return version && existsSync(join(home, 'bin', toolchain.program)) ? { version, home } : [];
    }),
  );
  return newestFirst(found);
}

/** Those that bakeoff installed, newest first. */
export function listCachedVersions({ condaName }: Versioned, cache: string): InstalledVersion[] {
  // Another program's prefix may hold a toolchain too, as one of its dependencies.
  const own = listCondaPrefixes(cache).filter((home) => basename(home).startsWith(`${condaName}-`));
  const found = own.flatMap((home) => {
    const version = readCondaVersion(home, condaName);
    return version ? { version, home } : [];
  });
  return newestFirst(found);
}

/** The machine's own come first. */
export function listUsableVersions(toolchain: Versioned, cache: string): InstalledVersion[] {
  return [...listInstalledVersions(toolchain), ...listCachedVersions(toolchain, cache)];
}

function newestFirst(installed: InstalledVersion[]): InstalledVersion[] {
  return installed.toSorted((left, right) => compareVersions(right.version, left.version));
}

export function compareVersions(left: string, right: string): number {
  return left.localeCompare(right, 'en', { numeric: true });
}

export function seriesOf({ seriesLength, normalize }: Versioned, version: string): string {
  return (normalize?.(version) ?? version).split('.').slice(0, seriesLength).join('.');
}

/** Whether 3.8.18 is a 3.8, for one. */
export function isVersionOf(wanted: string, version: string): boolean {
  return `${version}.`.startsWith(`${wanted}.`);
}
