import { posix } from 'node:path';
import picomatch from 'picomatch';
import type { Script } from '../../ci/job.ts';
import { shellWords } from '../../text/shell.ts';
import { type Call, programOf, scriptOf, valuesOf } from '../calls.ts';
import { type Dependencies, findUp } from '../dependencies.ts';
import { findMembers, packagesOf, readPackage, TEST_SCRIPT } from './package-json.ts';

const MANAGER = /^(npm|pnpm|yarn|bun)$/;
const WORKSPACE_TOOL = /^(turbo|lerna|nx)$/;
const SCRIPT_LIST_TOOL = /^(npm-run-all2?|run-[sp])$/;

const FOLDER_FLAG = /^(--prefix|--cwd|--dir|-C)$/;
const MEMBER_FLAG = /^(--filter|-F|--workspace|-w|--scope|workspace)$/;
const ALL_MEMBERS = /^(-r|--recursive|--workspaces|-ws|workspaces|recursive)$/;

/** What a developer would type in each package: its test script, or else those named like one. */
export function testScripts(tree: Dependencies): Script[] {
  return packagesOf(tree).flatMap(({ path, json: { scripts = {} } }) => {
    const names = scripts.test
      ? ['test']
      : Object.keys(scripts).filter((name) => TEST_SCRIPT.test(name));
    const cwd = posix.dirname(path);
    return names.map((name) => scriptOf({ argv: ['npm', 'run', name], cwd, env: {} }));
  });
}

/** The scripts that a package manager, or a tool that runs its scripts, would start. */
export async function followCall(call: Call, tree: Dependencies): Promise<Script[]> {
  const program = programOf(call.argv[0]);
  if (MANAGER.test(program) || WORKSPACE_TOOL.test(program)) return followRun(call, tree);
  if (SCRIPT_LIST_TOOL.test(program)) return followList(call, tree);
  if (program === 'concurrently') return followCommands(call);
  return program === 'node' ? followNode(call) : [];
}

async function followRun(call: Call, tree: Dependencies): Promise<Script[]> {
  const { argv, env } = call;
  const folders = await foldersOf(call, tree);
  const isFlagValue = (index: number): boolean =>
    [FOLDER_FLAG, MEMBER_FLAG].some((flag) => flag.test(argv[index - 1] ?? ''));
  const start = argv.findIndex(
    (word, index) =>
      index > 0 &&
      !isFlagValue(index) &&
      folders.some((cwd) => Object.hasOwn(scriptsIn(tree, cwd), word)),
  );
  if (start < 0 || argv.slice(0, start).some((word) => /^(exec|dlx|x)$/.test(word))) return [];
  const [name = '', ...rest] = argv.slice(start);
  return folders.flatMap((cwd) => {
    const { [`pre${name}`]: before, [name]: own } = scriptsIn(tree, cwd);
    const texts = own ? [before ?? [], `${own} ${shellWords(passedOn(argv, rest))}`].flat() : [];
    return texts.map((text) => ({ text, cwd, env }));
  });
}

/** npm and the workspace tools keep the flags before "--" for themselves. */
function passedOn([program]: string[], rest: string[]): string[] {
  const dashes = rest.indexOf('--');
  if (dashes >= 0) return rest.slice(dashes + 1);
  return /^(pnpm|yarn|bun)$/.test(programOf(program)) ? rest : [];
}

/** The packages that a call runs its script in. A filter that is no package's name stands for all. */
async function foldersOf({ argv, cwd }: Call, tree: Dependencies): Promise<string[]> {
  const from = posix.join(cwd, valuesOf(argv, FOLDER_FLAG)[0] ?? '.');
  const own = posix.dirname(findUp({ ...tree, cwd: from }, ['package.json']) ?? '.');
  const filters = valuesOf(argv, MEMBER_FLAG);
  const isForAll =
    WORKSPACE_TOOL.test(programOf(argv[0])) || argv.some((word) => ALL_MEMBERS.test(word));
  if (filters.length === 0 && !isForAll) return [own];
  const members = (await findMembers({ ...tree, cwd: own })).filter((folder) => folder !== own);
  const named = members.filter((folder) => {
    const { name } = readPackage(tree.files.get(`${folder}/package.json`)) ?? {};
    return filters.some((filter) => filter === name || posix.join(own, filter) === folder);
  });
  return named.length > 0 ? named : members;
}

function scriptsIn({ files }: Dependencies, folder: string): Record<string, string> {
  return readPackage(files.get(posix.join(folder, 'package.json')))?.scripts ?? {};
}

function followList({ argv, cwd, env }: Call, tree: Dependencies): Script[] {
  const names = Object.keys(scriptsIn(tree, cwd));
  const asPath = (name: string): string => name.replaceAll(':', '/');
  return argv.slice(1).flatMap((word) => {
    const [pattern = '', ...rest] = word.split(' ');
    const chosen = names.filter(
      (name) => pattern && picomatch.isMatch(asPath(name), asPath(pattern)),
    );
    return chosen.map((name) => scriptOf({ argv: ['npm', 'run', name, ...rest], cwd, env }));
  });
}

function followCommands({ argv, cwd, env }: Call): Script[] {
  const commands = argv.slice(1).filter((word) => !word.startsWith('-'));
  return commands.map((text) => ({
    text: text.replace(/^(p?npm|yarn):(\S+)/, "run-s '$2'"),
    cwd,
    env,
  }));
}

/** Node's flags before a program of node_modules become a variable, which that program's own launcher obeys. */
function followNode({ argv, cwd, env }: Call): Script[] {
  const start = argv.findIndex((word) => word.includes('node_modules/'));
  if (start < 0) return [];
  const flags = argv
    .slice(1, start)
    .filter((word) => process.allowedNodeEnvironmentFlags.has(word));
  const options = [env.NODE_OPTIONS ?? [], ...flags].flat().join(' ');
  const rest = [programOf(argv[start]), ...argv.slice(start + 1)];
  return [scriptOf({ argv: rest, cwd, env: options ? { ...env, NODE_OPTIONS: options } : env })];
}
