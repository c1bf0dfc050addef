import {
  mkdirSync,
  readdirSync,
  readFileSync,
  rmSync,
  statSync,
  symlinkSync,
  writeFileSync,
} from 'node:fs';
import { dirname, join } from 'node:path';
import type { AgentNeeds } from '../../adapters/agents/agent.ts';
import { findCompanions } from '../../adapters/agents/installation/companions.ts';
import { findInstallation } from '../../adapters/agents/installation/installation.ts';
import { AGENT_LAYER } from '../../adapters/sandbox/container/arguments.ts';
import type { Workspace } from '../../adapters/sandbox/workspace.ts';
import { shellWords } from '../../adapters/text/shell.ts';
import { findProgram } from '../../adapters/toolchains/toolchains.ts';
import { digestOf } from '../../cache/digest.ts';
import { unlessAbsent } from '../../cache/files.ts';
import { stampOf } from '../../cache/path-digest.ts';

/** A CLI may lie in a node_modules of any size. */
const MOST_STAMPED_FOLDERS = 1000;
/** A larger program is a binary. */
const LARGEST_SCRIPT = 2 ** 25;

/** An agent's programs, as they are installed on this machine. */
export interface AgentPrograms {
  /** The real path of each program that the adapter or the agent calls, by name. */
  paths: Record<string, string>;
  /** What the sandbox must show for them to work. */
  folders: string[];
  problems: string[];
}

export function findAgentPrograms(needs: AgentNeeds): AgentPrograms {
  const lookups = needs.programs.map((name) => ({ name, path: findProgram(name) }));
  const companions = needs.programs.flatMap(findCompanions);
  const installed = [...lookups, ...companions].flatMap(({ name, path }) =>
    path ? [{ name, ...findInstallation(path) }] : [],
  );
  const missing = lookups.filter(({ path }) => !path);
  return {
    paths: Object.fromEntries(installed.map(({ name, path }) => [name, path])),
    folders: installed.flatMap(({ folders }) => folders),
    problems: missing.map(({ name }) => `${name} is not on PATH. Install it.`),
  };
}

/** A container gets none of this machine's. Without a package, they must be in its image or a mount. */
export function programsInContainer(needs: AgentNeeds, hasPackage: boolean): AgentPrograms {
  const names = hasPackage ? needs.programs : [];
  const paths = Object.fromEntries(names.map((name) => [name, `${AGENT_LAYER}/bin/${name}`]));
  return { paths, folders: [], problems: [] };
}

/** Mounted programs can be called by name, wherever the bench lies. */
export function binsOf(mount: string): string[] {
  const isFolder = statSync(mount, { throwIfNoEntry: false })?.isDirectory();
  return isFolder ? [join(mount, 'bin'), mount] : [dirname(mount)];
}

/** Changes when a program is installed again, or gains or loses a file. */
export function readInstallStamp({ paths, folders }: AgentPrograms): string {
  const marked = [...Object.values(paths), ...listFoldersIn(folders)];
  return digestOf(marked.map((path) => [path, stampOf(statSync(path, { throwIfNoEntry: false }))]));
}

/** The roots and the folders below them, outermost first. */
function listFoldersIn(roots: string[]): string[] {
  const found = [...roots];
  for (const folder of found) {
    if (found.length >= MOST_STAMPED_FOLDERS) break;
    const entries = unlessAbsent(() => readdirSync(folder, { withFileTypes: true })) ?? [];
    found.push(...entries.filter((one) => one.isDirectory()).map(({ name }) => join(folder, name)));
  }
  return found;
}

/** Makes the programs callable by name, from the `bin` folder that comes first on the PATH. */
export function linkPrograms(programs: AgentPrograms, workspace: Workspace): void {
  mkdirSync(join(workspace.host.io, 'bin'));
  for (const [name, path] of Object.entries(programs.paths))
    symlinkSync(path, join(workspace.host.io, 'bin', name));
}

/** Has the linked programs that are Node scripts run on our own Node, whichever is first on the PATH. */
export function pinNode(programs: AgentPrograms, workspace: Workspace): void {
  for (const [name, path] of Object.entries(programs.paths)) {
    const link = join(workspace.host.io, 'bin', name);
    rmSync(link);
    writeFileSync(link, launcherFor(path, workspace.node), { mode: 0o755 });
  }
}

/** A script that runs a program, on `node` if it is a Node script. `inside` is where the script finds it. */
export function launcherFor(path: string, node: string, inside = path): string {
  const text = statSync(path).size > LARGEST_SCRIPT ? '' : readFileSync(path, 'latin1');
  const flags = text.match(/^#!\/usr\/bin\/env (?:-S )?node\b(.*)/)?.[1];
  const interpreter = flags === undefined ? [] : [node, ...(flags.match(/\S+/g) ?? [])];
  return `#!/bin/sh\nexec ${shellWords([...interpreter, inside])} "$@"\n`;
}
