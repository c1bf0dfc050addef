import { accessSync, constants, existsSync, readdirSync, realpathSync, statSync } from 'node:fs';
import { delimiter, dirname, join } from 'node:path';
import { call } from '../system/process.ts';
import { findKeg } from './homebrew.ts';

/** A program that a language needs, such as its compiler. */
export interface Toolchain {
  name: string;
  /** The arguments that make it print its version. */
  version: string[];
  /**
   * Asks the program where it is installed, for one that a version manager may stand in front of.
   */
  home?: string[];
  /**
   * With no version manager in front, its home is the folder above its bin/, and it is not asked.
   */
  livesInHome?: boolean;
  /** The parts of its home that it needs. A home such as ~/.local holds private things too. A name may end in "*". */
  parts: string[];
}

/** Stands in front of the real program, so it stays the same when the version changes. */
const VERSION_MANAGER = /\/shims\/|\/(rustup|volta-shim|mise)$|\/\.cargo\/bin\//;

export function findProgram(name: string, path = process.env.PATH ?? ''): string | undefined {
  const places = name.includes('/')
    ? [name]
    : path.split(delimiter).map((folder) => join(folder, name));
  return places.find((place) => existsSync(place) && isProgram(place));
}

function isProgram(path: string): boolean {
  try {
    accessSync(path, constants.X_OK);
    return statSync(path).isFile();
  } catch {
    return false;
  }
}

/** Changes whenever the program does. Undefined if only running it can tell. */
export function stampOf(name: string): string | undefined {
  const found = findProgram(name);
  if (!found) return `no ${name}`;
  const real = realpathSync(found);
  return VERSION_MANAGER.test(real) ? undefined : `${real} ${statSync(real).ctimeMs}`;
}

export async function readToolVersion({ name, version }: Toolchain): Promise<string> {
  const reply = await call(name, version, { cwd: '/' });
  return (reply.ok && reply.stdout.toString().match(/\d+(\.\d+)*/)?.[0]) || 'missing';
}

/** What a sandbox must show, and have on its PATH, for a program to work. */
export interface Installation {
  folders: string[];
  bins: string[];
}

let installed: Promise<Installation> | undefined;

/** Every toolchain that this machine has. Many live under HOME, which a sandbox otherwise hides. */
export function installedToolchains(toolchains: Toolchain[]): Promise<Installation> {
  installed ??= Promise.all(toolchains.map(locate)).then((found) => ({
    folders: found.flatMap((installation) => installation.folders),
    bins: found.flatMap((installation) => installation.bins),
  }));
  return installed;
}

async function locate(tool: Toolchain): Promise<Installation> {
  const home = await findHome(tool);
  if (!home || !existsSync(home)) return { folders: [], bins: [] };
  return { folders: findFolders(tool, home), bins: [join(home, 'bin')] };
}

function findFolders({ parts }: Toolchain, home: string): string[] {
  const keg = findKeg(realpathSync(home));
  if (keg) {
    // Homebrew keeps npm outside Node's keg, so that it outlasts an upgrade.
    const packages = parts.filter((part) => part.startsWith('lib/node_modules/'));
    return [...keg.folders, ...findExisting(keg.prefix, packages)];
  }
  return findExisting(home, parts.includes('lib') ? parts : [...parts, ...sharedLibraries(home)]);
}

function findExisting(folder: string, parts: string[]): string[] {
  return parts.flatMap((part) => expand(join(folder, part))).filter((path) => existsSync(path));
}

function expand(path: string): string[] {
  const folder = dirname(path);
  if (!path.endsWith('*') || !existsSync(folder)) return [path];
  const all = readdirSync(folder).map((name) => join(folder, name));
  return all.filter((one) => one.startsWith(path.slice(0, -1)));
}

/** A program from conda loads these, and finds its certificates in `ssl`. */
function sharedLibraries(home: string): string[] {
  const names = existsSync(join(home, 'lib')) ? readdirSync(join(home, 'lib')) : [];
  return names.filter((name) => /\.so\.\d+$/.test(name)).map((name) => join('lib', name));
}

async function findHome(tool: Toolchain): Promise<string | undefined> {
  const found = findProgram(tool.name);
  if (!found) return undefined;
  if (!tool.home || (tool.livesInHome && stampOf(tool.name)))
    return dirname(dirname(realpathSync(found)));
  const reply = await call(found, tool.home, { cwd: '/' });
  return reply.ok ? reply.stdout.toString().trim() : undefined;
}
