import { join } from 'node:path';
import { git, scratch } from './repo.ts';

export function commitAll(bench) {
  git(bench.folder, 'add', '-A');
  git(bench.folder, 'commit', '-q', '--allow-empty', '-m', 'Evidence');
}

/** Makes a repository of a bench, with all that it holds now. */
export function putInGit(bench) {
  bench.save();
  git(bench.folder, 'init', '-q', '-b', 'main');
  commitAll(bench);
  return bench;
}

/** A colleague's clone of a bench. Launches are counted together. */
export function cloneOf(bench, ...flags) {
  const folder = join(scratch(), 'bench');
  git(bench.folder, 'clone', '-q', ...flags, '.', folder);
  return Object.assign(Object.create(bench), { folder, frozen: true });
}

/** Merges another clone's commits. A conflict throws. */
export function pull(bench, other) {
  git(bench.folder, 'pull', '-q', '--no-rebase', '--no-edit', other.folder, 'main');
}
