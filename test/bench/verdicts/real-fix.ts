import { FILE_MODE, PROGRAM_MODE } from '../../../adapters/system/folders.ts';
import type { Bug } from '../../../domain/bench/project.ts';
import { languageOf } from './languages/index.ts';
import type { Language } from './languages/language.ts';
import { changedPaths, ENCODING, edit, type Tree } from './tree.ts';

/** Code that is no part of the product, so that no test could be expected to notice a break. */
const NOT_PRODUCT =
  /(^|\/)(\.|(docs?|examples?|scripts|bench\w*|vendor)\/|setup\.py$|build\.rs$|[^/]*\.config\.)/;

/** A bug's two commits, as git has them. */
export interface RealFix {
  language: Language;
  baseline: Tree;
  fixed: Tree;
  /** The files that are executable. */
  programs: Set<string>;
  isTest(path: string): boolean;
}

/** Undefined if its language is not one of the benchmark's. */
export async function readRealFix(bug: Bug): Promise<RealFix | undefined> {
  const baseline = await readTree(bug, bug.baselineSha ?? `${bug.fixSha}^`);
  const fixed = await readTree(bug, bug.fixSha);
  const language = languageOf(bug.settings.runner, changedPaths(baseline, fixed));
  if (!language) return undefined;
  addStandaloneOracle(bug, fixed);
  const entries = await bug.mirror.list(bug.fixSha);
  const programs = entries.filter(({ mode }) => mode === PROGRAM_MODE).map(({ path }) => path);
  const isTest = (path: string): boolean => language.tests.test(path);
  return { language, baseline, fixed, programs: new Set(programs), isTest };
}

async function readTree({ mirror }: Bug, commit: string): Promise<Tree> {
  const entries = await mirror.list(commit);
  const files = await mirror.files(
    entries.filter(({ mode }) => mode === FILE_MODE || mode === PROGRAM_MODE),
  );
  return new Map([...files].map(([path, { content }]) => [path, content.toString(ENCODING)]));
}

function addStandaloneOracle({ oracle: { file }, oracleText = '' }: Bug, tree: Tree): void {
  if (!file) return;
  const oracle = Buffer.from(oracleText).toString(ENCODING);
  edit(tree, file.target, (text) => (file.inject === 'append' ? `${text}\n${oracle}` : oracle));
}

export function sourceFilesOf({ language, isTest }: RealFix, tree: Tree): string[] {
  return [...tree.keys()].filter(
    (path) => language.code.test(path) && !isTest(path) && !NOT_PRODUCT.test(path),
  );
}

/** A source file as its code, and the tests that it ends with. */
export function splitSource({ language }: RealFix, text: string): { code: string; tests: string } {
  const start = language.inlineTests?.exec(text)?.index ?? text.length;
  return { code: text.slice(0, start), tests: text.slice(start) };
}

/** `tree` with none of its own tests, and all those of `other`. */
export function withTestsOf(fix: RealFix, tree: Tree, other: Tree): Tree {
  const result = new Map([
    ...[...tree].filter(([path]) => !fix.isTest(path)),
    ...[...other].filter(([path]) => fix.isTest(path)),
  ]);
  for (const path of sourceFilesOf(fix, tree)) {
    const { tests } = splitSource(fix, other.get(path) ?? '');
    edit(result, path, (text) => splitSource(fix, text).code + tests);
  }
  return result;
}
