import { statSync } from 'node:fs';
import { basename, dirname, join } from 'node:path';
import type { Reply } from '../system/process.ts';
import { fields, tryGit } from './git.ts';

/**
 * The text files at or below `path` that hold any of the needles. git's grep is the fastest that
 * every user has.
 */
export async function filesHolding(path: string, needles: string[]): Promise<string[]> {
  if (needles.length === 0) return [];
  const [cwd, pathspec] = statSync(path).isDirectory()
    ? [path, '.']
    : [dirname(path), `:(literal)${basename(path)}`];
  // Many fixed strings are searched for one by one, and a single PCRE at once. Not every git has
  // PCRE.
  const pattern = needles.map((needle) => needle.replace(/[^\w\s\P{ASCII}]/gu, '\\$&')).join('|');
  const search = (flag: string, input: string): Promise<Reply> =>
    tryGit(['grep', '--no-index', '-I', '-l', '-z', flag, '-f', '-', '--', pathspec], {
      cwd,
      input,
    });
  const quick = await search('-P', pattern);
  const reply = quick.stderr.startsWith('fatal') ? await search('-F', needles.join('\n')) : quick;
  if (reply.stderr.startsWith('fatal'))
    throw new Error(`Could not search ${path}: ${reply.stderr}`);
  return fields(reply.stdout).map((file) => join(cwd, file));
}

/**
 * Whether the repository whose git folder this is has the commit, packed or loose, reachable or
 * not.
 */
export async function hasCommit(gitFolder: string, commit: string): Promise<boolean> {
  return (await tryGit([`--git-dir=${gitFolder}`, 'cat-file', '-e', commit])).ok;
}
