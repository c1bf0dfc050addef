import { posix } from 'node:path';
import type { ReadTexts } from '../../adapters/ecosystems/ecosystem.ts';
import { syntaxFor } from '../../adapters/ecosystems/index.ts';
import { runnerNamed } from '../../adapters/runners/index.ts';
import type { Runner } from '../../adapters/runners/runner.ts';
import type { BugEntry } from '../../manifest/edit.ts';
import type { Project } from '../bench/project.ts';
import { mayHoldTests, readInlineTests } from '../judge/files/inline-tests.ts';
import { testMatcher } from '../judge/files/names.ts';
import { FileRoles } from '../judge/files/roles.ts';
import { ecosystemOf, type Head, readSetup, type Setup } from './detect.ts';
import { overridesOf } from './overrides.ts';
import type { FixCommit } from './rank.ts';

export interface Proposal extends Setup {
  entry: BugEntry;
}

/** The manifest entry that a commit would have, less its id and ticket. */
export async function propose(
  project: Project,
  commit: FixCommit,
  oracle: Map<string, string>,
  head: Head,
): Promise<Proposal> {
  const found = await readSetup(project, commit.id, oracle);
  const isOwn = usesOwnCommand(project, found, head);
  const setup = isOwn ? { ...found, guess: undefined, steps: [] } : found;
  const read: ReadTexts = (paths) => project.mirror.texts(commit.id, paths);
  const install = await ecosystemOf(setup.guess)?.legacyInstall(setup.tree, head.tree, read);
  const runner = runnerNamed(setup.guess?.runner ?? project.settings.runner);
  const readers = runner ? await findReaders(project, commit, [...oracle.keys()], runner) : [];
  const entry = {
    fix_sha: commit.id,
    oracle_from_fix: [...oracle.keys(), ...readers],
    ...overridesOf(project.settings, setup, head),
    ...(install && { install }),
  };
  return { ...setup, entry };
}

/**
 * A command that the user gave in place of a runner stands. But beside the language that it is for,
 * a repository may have tests that its own scripts were seen to give to a runner.
 */
function usesOwnCommand({ settings }: Project, commit: Setup, head: Head): boolean {
  if (settings.runner || !settings.suiteCommand) return false;
  return !commit.observedIn || commit.unknown > 0 || head.unknown < head.known;
}

/**
 * For an oracle that is only data, the test files that name that data. If some of it is named by
 * none, there are none, and the whole suite is the oracle.
 */
async function findReaders(
  { mirror, settings }: Project,
  commit: FixCommit,
  oracle: string[],
  { testFile }: Runner,
): Promise<string[]> {
  if (oracle.some((path) => syntaxFor(path) || testFile.test(path))) return [];
  const isTest = (path: string): boolean => testMatcher(settings)(path) && testFile.test(path);
  const readers: string[] = [];
  for (const { base, name } of oracle.map((path) => posix.parse(path))) {
    const found = await mirror.findFiles(commit.id, [base, `"${name}"`, `'${name}'`]);
    if (!found.some(isTest)) return [];
    readers.push(...found.filter(isTest));
  }
  return [...new Set(readers)];
}

/** The text of each test file that a commit adds or changes. */
export async function readChangedTests(
  { mirror, settings }: Project,
  commit: FixCommit,
): Promise<Map<string, string>> {
  const trees = { baseline: commit.parents[0] ?? '', fix: commit.id };
  const paths = commit.paths.filter(
    (path) => testMatcher(settings)(path) || mayHoldTests({ settings }, path),
  );
  const before = await mirror.texts(trees.baseline, paths);
  const roles = await FileRoles.open(mirror, settings, trees);
  const tests = new Map<string, string>();
  for (const [path, text] of await mirror.texts(trees.fix, paths)) {
    const isChangedTest = mayHoldTests({ settings }, path)
      ? (await readInlineTests(path, text)) !== (await readInlineTests(path, before.get(path)))
      : await roles.judges(path);
    if (isChangedTest) tests.set(path, text);
  }
  return tests;
}
