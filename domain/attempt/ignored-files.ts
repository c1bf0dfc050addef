// A comparison of a file that the agent never reads would find no difference, at full price.

import { readFileSync, statSync } from 'node:fs';
import { basename, dirname, join } from 'node:path';
import {
  FILES_READ,
  type FilesRead,
  SPECIAL_PATHS,
} from '../../adapters/agents/workspace-files.ts';
import { isInside } from '../../adapters/system/folders.ts';
import { listCopiedFiles, removedPaths } from '../bench/candidate-files.ts';
import type { Candidate } from '../bench/candidates.ts';
import type { Cell } from '../bench/cell.ts';
import { memoize } from '../bench/maps.ts';
import { WORKSPACE_MCP_FILE } from '../bench/mcp.ts';
import { promptOf } from '../bench/prompt.ts';

type Kind = keyof typeof SPECIAL_PATHS;

/** A file of a candidate's that is meant for an agent to read. */
interface SpecialFile {
  kind: Kind;
  /** The entry of `files` that brings it. */
  target: string;
  /** The special file or folder that it is, or lies in. */
  place: string;
}

const IMPORT = /@([\w./-]*\w)/g;

const listSpecialFiles = memoize(({ files }: Candidate): SpecialFile[] =>
  Object.entries(files).flatMap(([target, from]) =>
    [...listCopiedFiles({ files: { [target]: from } }).keys()].flatMap(
      (path) => specialFileOf(path, target) ?? [],
    ),
  ),
);

function specialFileOf(path: string, target: string): SpecialFile | undefined {
  for (const [kind, places] of Object.entries(SPECIAL_PATHS) as [Kind, string[]][]) {
    const place = places.find((one) => isInside(path, one));
    if (place) return { kind, target, place };
  }
  // As in src/CLAUDE.md. One that only comes along in a folder is an ordinary file.
  const name = basename(path);
  const isNested = path === target && SPECIAL_PATHS.instructions.includes(name);
  return isNested ? { kind: 'instructions', target, place: path } : undefined;
}

/** False if it takes no look at a repository to know that the agent reads all of its `files`. */
export function mayIgnoreFiles(candidate: Candidate): boolean {
  const read = FILES_READ.get(candidate.agent);
  if (!read) return false;
  return listSpecialFiles(candidate).some(
    (file) => !isReadBy(candidate, read, file) || read.hiddenBy?.[file.place],
  );
}

function isReadBy(candidate: Candidate, read: FilesRead, { kind, place }: SpecialFile): boolean {
  if (place === WORKSPACE_MCP_FILE) return candidate.hasMcpFromFiles === true;
  if (kind === 'servers') return read.settings.includes(place);
  return read[kind].includes(place) || read[kind].includes(basename(place));
}

/** Why the agent would ignore an entry of `files` in this cell, with the remedy, by the entry. */
export async function findIgnoredFiles(cell: Cell, baseline: string): Promise<Map<string, string>> {
  const { bug, candidate } = cell;
  const read = FILES_READ.get(candidate.agent);
  if (!read) return new Map();
  const tree = await listWorkspace(cell, baseline);
  const hiderOf = (path: string): string | undefined =>
    read.hiddenBy?.[path]?.find((other) => tree.paths.has(other));
  const isRead = (file: SpecialFile): boolean =>
    isReadBy(candidate, read, file) && !hiderOf(file.place);
  const starts = [...read.instructions, ...read.skills, ...read.settings].filter(
    (path) => !hiderOf(path),
  );
  const texts = [promptOf(bug), ...(await readWithImports(tree, starts))];

  const special = listSpecialFiles(candidate);
  // A file that is given under two names, for two agents, is read under one of them.
  const sources = new Set(special.filter(isRead).map(({ target }) => candidate.files[target]));
  const ignored = special.filter(
    ({ target, place, kind }) =>
      !sources.has(candidate.files[target]) &&
      (kind === 'servers' || !texts.some((text) => text.includes(place))),
  );
  const explain = (file: SpecialFile): string => {
    const start = `${candidate.where}: ${candidate.key}: ${candidate.agent} would ignore ${file.place}`;
    const hider = hiderOf(file.place);
    if (!hider) return `${start}. ${remedyFor(file, read)}`;
    const remedy = `Name the file ${hider}, or remove that one with "${hider}: null" in files.`;
    return `${start}, since the workspace of ${bug.label} has ${hider}. ${remedy}`;
  };
  return new Map(ignored.map((file) => [file.target, explain(file)]));
}

function remedyFor({ kind }: SpecialFile, { instructions, skills }: FilesRead): string {
  if (kind === 'servers') return 'Take it out of "files", and give its servers in "mcp".';
  if (kind === 'skills') return `Put the skills in ${skills[0]}.`;
  return `Name the file ${instructions[0]}, or refer to it in that file.`;
}

/** The files that an agent starts with. A tracked link reads as the path that it leads to. */
interface WorkspaceFiles {
  paths: Set<string>;
  read(paths: string[]): Promise<Map<string, string>>;
}

async function listWorkspace({ bug, candidate }: Cell, baseline: string): Promise<WorkspaceFiles> {
  const tracked = (await bug.mirror.list(baseline)).map(({ path }) => path);
  const removed = new Set(removedPaths(candidate, tracked));
  const copied = listCopiedFiles(candidate);
  return {
    paths: new Set([...tracked.filter((path) => !removed.has(path)), ...copied.keys()]),
    async read(paths) {
      const texts = await bug.mirror.texts(baseline, paths);
      for (const path of paths) {
        const from = copied.get(path);
        if (from && statSync(from).isFile()) texts.set(path, readFileSync(from, 'utf8'));
      }
      return texts;
    },
  };
}

/** The texts of the files at these paths, and of all that they import or link to. */
async function readWithImports(tree: WorkspaceFiles, starts: string[]): Promise<string[]> {
  const found = new Map<string, string>();
  const seen = new Set<string>();
  let next = [...tree.paths].filter((path) => starts.some((start) => isInside(path, start)));
  while (next.length > 0) {
    for (const path of next) seen.add(path);
    const texts = [...(await tree.read(next))];
    for (const [path, text] of texts) found.set(path, text);
    const imported = texts.flatMap(([path, text]) =>
      [text, ...[...text.matchAll(IMPORT)].map(([, name = '']) => name)].map((name) =>
        join(dirname(path), name),
      ),
    );
    next = imported.filter((path) => tree.paths.has(path) && !seen.has(path));
  }
  return [...found.values()];
}
