import { realpathSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join, relative } from 'node:path';
import { isInside } from '../../adapters/folders.ts';
import { detectSandbox, NO_SANDBOX, type Sandbox } from '../../adapters/sandbox/sandbox.ts';
import { Ledger } from '../../cache/ledger.ts';
import { Records } from '../../cache/records.ts';
import { remember } from './remember.ts';

export interface BenchOptions {
  readOnly?: boolean;
  /** "none" is the operator's word that agents may run unconfined. */
  sandbox?: 'auto' | 'bubblewrap' | 'none';
  /** Where the cell files go, in place of the usual folder. */
  results?: string;
  /** Keeps attempts and generated files here and not in .artifacts/: for rehearsals. The cache is still shared. */
  store?: string;
}

/** A folder with projects, candidates and what bakeoff has stored about them. */
export interface Bench {
  root: string;
  options: BenchOptions;
  artifacts: string;
  cache: string;
  /** Files for people and gates. */
  output: string;
  results: string;
  records: Records;
  ledger: Ledger;
}

export function openBench(folder: string, options: BenchOptions = {}): Bench {
  const root = realpathSync(folder);
  const artifacts = options.store ?? join(root, '.artifacts');
  const cache = join(root, '.artifacts/cache');
  const output = join(artifacts, 'external-bakeoff');
  return {
    root,
    options,
    artifacts,
    cache,
    output,
    results: options.results ?? join(output, 'results'),
    records: new Records(cache, options.readOnly ?? false, options.store !== undefined),
    ledger: new Ledger(join(artifacts, 'attempts'), join(artifacts, 'running')),
  };
}

export const sandboxOf = remember(async (bench: Bench): Promise<Sandbox> => {
  if (bench.options.sandbox === 'none') return NO_SANDBOX;
  const sandbox = await detectSandbox(bench.options.readOnly ? tmpdir() : join(bench.cache, 'tmp'));
  if (sandbox.lack && bench.options.sandbox === 'bubblewrap') throw new Error(sandbox.lack);
  return sandbox;
});

/** A path as messages and reports give it: from the bench, if it is inside. */
export function shownPath(bench: Bench, path: string): string {
  return isInside(path, bench.root) ? relative(bench.root, path) || '.' : path;
}
