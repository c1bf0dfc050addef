import { existsSync, mkdirSync, realpathSync, renameSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { basename, join, relative } from 'node:path';
import { chooseEngine, probeAuto } from '../../adapters/sandbox/auto.ts';
import { ENGINES } from '../../adapters/sandbox/container/engine.ts';
import { SANDBOXES } from '../../adapters/sandbox/index.ts';
import type { Engine, Isolation, SandboxSupport } from '../../adapters/sandbox/sandbox.ts';
import { isInside } from '../../adapters/system/folders.ts';
import { writeOnce } from '../../cache/files.ts';
import { Ledger } from '../../cache/ledger.ts';
import { Records } from '../../cache/records.ts';
import { memoize } from './maps.ts';

export interface BenchOptions {
  readOnly?: boolean;
  /** "none" means that the operator lets agents run unconfined. */
  sandbox?: 'auto' | Isolation;
  /** Where the cell files go, in place of the usual folder. */
  results?: string;
  /**
   * Keeps attempts and generated files here and not in .artifacts/: for rehearsals. The cache is
   * still shared.
   */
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

export const findSandbox = memoize(async (bench: Bench): Promise<SandboxSupport> => {
  const { sandbox: wanted = 'auto', readOnly } = bench.options;
  const scratch = readOnly ? tmpdir() : join(bench.cache, 'tmp');
  if (wanted === 'auto') return probeAuto(bench.records.memo, scratch);
  const support = await SANDBOXES[wanted].probe(scratch);
  if (support.unavailableReason) throw new Error(`${support.unavailableReason}.`);
  return support;
});

/** The container engine, if the operator or "auto" chose one. */
export function engineOf({ options: { sandbox = 'auto' }, records }: Bench): Engine | undefined {
  const chosen = sandbox === 'auto' ? chooseEngine(records.memo)?.isolation : sandbox;
  return ENGINES.find((name) => name === chosen);
}

/** A path as messages and reports give it: from the bench, if it is inside. */
export function shownPath(bench: Bench, path: string): string {
  return isInside(path, bench.root) ? relative(bench.root, path) || '.' : path;
}

/** Moves something that a person may have written out of the way, and says where it went. */
export function setAside(bench: Bench, path: string): string {
  const folder = join(bench.artifacts, 'set-aside');
  let number = 1;
  while (existsSync(join(folder, `${number}-${basename(path)}`))) number += 1;
  const target = join(folder, `${number}-${basename(path)}`);
  mkdirSync(folder, { recursive: true });
  renameSync(path, target);
  return shownPath(bench, target);
}

export const IGNORE_RULES = `# attempts/ is paid evidence: commit it. The rest can be made again.
/*
!/attempts/
!/.gitignore
`;

/** Keeps all but the evidence out of git, unless the bench has rules of its own. */
export function writeIgnoreRules({ root, options }: Bench): void {
  const path = join(root, '.artifacts/.gitignore');
  if (!options.readOnly && !existsSync(path)) writeOnce(path, IGNORE_RULES, { flush: false });
}
