import { lstatSync } from 'node:fs';
import { posix, resolve } from 'node:path';
import { type Edits, FILE_MODE, withScratch, writeFiles } from '../../system/folders.ts';
import { fields, joinFields, tryGit } from '../git.ts';
import type { TreeEntry } from '../repository.ts';
import { findNamed } from './named.ts';
import { readText, sortOf, type Work } from './work.ts';

/**
 * Those of `paths` that the baseline's rules ignore and that the agent did not ask for: by changing
 * the rules, by adding them to its index, or by naming them in its source. A rule that the
 * project itself overrides for files of the same sort says nothing of them.
 */
export async function findIgnored(work: Work, paths: string[]): Promise<string[]> {
  if (paths.length === 0) return [];
  const before = await work.repository.files(work.entries.filter(isIgnoreFile));
  const ignoredBefore = await ignoredBy(work, before, paths);
  if (ignoredBefore.length === 0) return [];
  const stillIgnored = await ignoredBy(work, await rulesAfter(work, before), ignoredBefore);
  const added = await readIndex(work);
  const overridden = await findOverriddenSorts(work, before, stillIgnored);
  const unasked = new Set(
    stillIgnored.filter((path) => !added.has(path) && !overridden.has(sortOf(path))),
  );
  const kept = paths.filter((path) => !unasked.has(path));
  const named = await findNamed(work, kept, [...unasked]);
  return [...unasked].filter((path) => !named.has(path));
}

/** The sorts, among those of `paths`, of which the baseline tracks a file that its rules ignore. */
async function findOverriddenSorts(
  work: Work,
  rules: Edits,
  paths: string[],
): Promise<Set<string>> {
  const sorts = new Set(paths.map(sortOf));
  const alike = work.entries.map(({ path }) => path).filter((path) => sorts.has(sortOf(path)));
  return new Set(alike.length > 0 ? (await ignoredBy(work, rules, alike)).map(sortOf) : []);
}

function isIgnoreFile({ path }: Pick<TreeEntry, 'path'>): boolean {
  return posix.basename(path) === '.gitignore';
}

/** The rules of a deleted file still hold, since deleting it asks for no file in particular. */
async function rulesAfter(work: Work, before: Edits): Promise<Edits> {
  const newRules = work.newFiles.filter((path) => isIgnoreFile({ path }));
  const tracked = (await work.repository.list(work.trackedTree)).filter(isIgnoreFile);
  const rules: Edits = new Map([...before, ...(await work.repository.files(tracked))]);
  for (const path of newRules)
    rules.set(path, { mode: FILE_MODE, content: Buffer.from(readText(work, path)) });
  return rules;
}

async function ignoredBy({ repository }: Work, rules: Edits, paths: string[]): Promise<string[]> {
  return withScratch(async (folder) => {
    writeFiles(folder, rules);
    const place = [`--git-dir=${repository.folder}`, '--work-tree=.'];
    // The "./" keeps a name that starts with ":" from being read as a pathspec.
    const reply = await tryGit([...place, 'check-ignore', '--no-index', '-z', '--stdin'], {
      cwd: folder,
      input: joinFields(paths.map((path) => `./${path}`)),
    });
    return fields(reply.stdout).map((path) => path.slice(2));
  });
}

/** Only the index is read, and with our own repository's settings. A damaged one lists nothing. */
async function readIndex({ repository, folder }: Work): Promise<Set<string>> {
  const gitFolder = resolve(folder, '.git');
  const index = resolve(gitFolder, 'index');
  if (!lstatSync(gitFolder, { throwIfNoEntry: false })?.isDirectory()) return new Set();
  if (!lstatSync(index, { throwIfNoEntry: false })?.isFile()) return new Set();
  const reply = await tryGit([`--git-dir=${repository.folder}`, 'ls-files', '-z'], {
    env: { GIT_INDEX_FILE: index },
  });
  return new Set(reply.ok ? fields(reply.stdout) : []);
}
