import { cpSync, rmSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { listFiles } from '../../adapters/system/folders.ts';
import { shellWords } from '../../adapters/text/shell.ts';
import type { Candidate } from './candidates.ts';

/** Copies a candidate's `files`, such as its AGENTS.md, into a workspace. */
export function copyCandidateFiles(candidate: Candidate, root: string): void {
  for (const [target, from] of Object.entries(candidate.files)) {
    if (statSync(from).isFile()) rmSync(join(root, target), { force: true });
    cpSync(from, join(root, target), { recursive: true, dereference: true });
  }
}

/** Where those files lie in the workspace, and the removed ones did. They are no part of a patch. */
export function candidateFilePaths(candidate: Candidate, tracked: string[]): string[] {
  return [...listCopiedFiles(candidate).keys(), ...removedPaths(candidate, tracked)];
}

/** The source of each file that is copied, by its path in the workspace. */
export function listCopiedFiles({ files }: Pick<Candidate, 'files'>): Map<string, string> {
  const pairs = Object.entries(files).flatMap(([target, from]) => {
    const inner = statSync(from).isDirectory() ? listFiles(from) : [''];
    return inner.map((path) => [join(target, path), join(from, path)] as const);
  });
  return new Map(pairs);
}

/** The tracked files that the candidate's workspace is without. */
export function removedPaths({ removedFiles }: Candidate, tracked: string[]): string[] {
  return tracked.filter((path) =>
    removedFiles.some((removed) => path === removed || path.startsWith(`${removed}/`)),
  );
}

/** Removes tracked files so that "git status" does not list them, nor "git checkout ." restore them. */
export function removalScript(paths: string[]): string {
  const words = shellWords(paths);
  return `git update-index --skip-worktree -- ${words} && rm -f -- ${words}`;
}
