import { cpSync, rmSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { listFiles } from '../../adapters/folders.ts';
import type { Candidate } from './candidates.ts';

/** Copies a candidate's `files`, such as its AGENTS.md, into a workspace. */
export function copyCandidateFiles(candidate: Candidate, root: string): void {
  for (const [target, from] of Object.entries(candidate.files)) {
    if (statSync(from).isFile()) rmSync(join(root, target), { force: true });
    cpSync(from, join(root, target), { recursive: true, dereference: true });
  }
}

/** Where those files lie in the workspace. They are no part of a patch. */
export function candidateFilePaths(candidate: Candidate): string[] {
  return Object.entries(candidate.files).flatMap(([target, from]) =>
    statSync(from).isDirectory() ? listFiles(from).map((path) => join(target, path)) : [target],
  );
}
