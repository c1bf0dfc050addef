import type { Dependencies } from '../../adapters/ecosystems/dependencies.ts';
import type { DetectedSettings, ReadTexts } from '../../adapters/ecosystems/ecosystem.ts';
import { detect } from '../../adapters/runners/detect.ts';
import { canonical } from '../../cache/digest.ts';
import type { BugEntry } from '../../manifest/edit.ts';
import type { Project } from '../bench/project.ts';
import { readDependencies } from '../environment/install-plan.ts';
import { mayHoldTests, readInlineTests } from '../judge/files/inline-tests.ts';
import { testMatcher } from '../judge/files/names.ts';
import { FileRoles } from '../judge/files/roles.ts';
import { ecosystemOf, type Head } from './detect.ts';
import type { FixCommit } from './rank.ts';

/** What an absent setting is written as, to override the project's. */
const UNSET = { cwd: '.', runner_args: '', build: '' };

export interface Proposal {
  entry: BugEntry;
  /** What it was made from. */
  tree: Dependencies;
  guess?: DetectedSettings;
}

/**
 * The manifest entry that a commit would have, less its id and ticket. Undefined if it changes no
 * test.
 */
export async function propose(
  project: Project,
  commit: FixCommit,
  head: Head,
): Promise<Proposal | undefined> {
  const oracle = await changedTests(project, commit);
  if (oracle.size === 0) return undefined;
  const tree = await readDependencies(project.mirror, commit.id, '.');
  const guess = [...oracle].map(([path, text]) => detect(tree, path, text)).find(Boolean);
  const overrides = guess ? overridesOf(project, guess, head.guess) : {};
  const here = { ...tree, cwd: guess?.cwd ?? '.' };
  const read: ReadTexts = (paths) => project.mirror.texts(commit.id, paths);
  const install = await ecosystemOf(guess)?.legacyInstall(here, head.tree, read);
  const entry = {
    fix_sha: commit.id,
    oracle_from_fix: [...oracle.keys()],
    ...overrides,
    ...(install && { install }),
  };
  return { entry, tree: here, guess };
}

async function changedTests(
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

/**
 * Only what differs from today's tree is overridden, so the user's own settings hold wherever they
 * can.
 */
function overridesOf(
  project: Project,
  guess: DetectedSettings,
  today: DetectedSettings | undefined,
): BugEntry {
  const usual: Partial<DetectedSettings> = project.settings.runner ? (today ?? {}) : {};
  const keys = (['runner', 'cwd', 'runner_args', 'build', 'env'] as const).filter(
    (key) => canonical(guess[key]) !== canonical(usual[key]),
  );
  const unset: BugEntry = UNSET;
  return Object.fromEntries(keys.map((key) => [key, guess[key] ?? unset[key]]));
}
