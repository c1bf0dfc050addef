import { dirname, join, resolve } from 'node:path';
import { digestOf } from '../../cache/digest.ts';
import { digestPath } from '../../cache/path-digest.ts';
import { readContents } from './candidates.ts';
import type { Matrix } from './matrix.ts';

/** Changes when a file that the matrix was loaded from does. Cheap enough to ask every second. */
export function inputStamp({ bench, project, choice, bugs, candidates }: Matrix): string {
  const oracles = bugs.flatMap(({ oracle }) =>
    oracle.file ? join(dirname(project.manifestPath), oracle.file.path) : [],
  );
  const files = [
    project.manifestPath,
    resolve(bench.root, choice.candidates ?? 'candidates.yaml'),
    ...oracles,
  ];
  return digestOf([
    files.map((path) => digestPath(path, bench.records.memo)),
    candidates.map(readContents),
  ]);
}
