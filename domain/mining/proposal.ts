import type { Dependencies, DetectedSettings } from '../../adapters/ecosystems/ecosystem.ts';
import { inlineTestsFor } from '../../adapters/ecosystems/index.ts';
import { canonical } from '../../cache/digest.ts';
import type { BugEntry } from '../../manifest/edit.ts';
import type { Project } from '../bench/project.ts';
import { readDependencies } from '../environment/install-plan.ts';
import { mayHoldTests } from '../judge/inline-tests.ts';
import { testMatcher } from '../judge/test-files.ts';
import { detect, ecosystemOf, type Head } from './detect.ts';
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
  const install = ecosystemOf(guess)?.legacyInstall?.(here, head.tree);
  const entry = {
    fix_sha: commit.id,
    oracle_from_fix: [...oracle.keys()],
    ...overrides,
    ...(install && { install }),
  };
  return { entry, tree: here, guess };
}

async function changedTests(project: Project, commit: FixCommit): Promise<Map<string, string>> {
  const paths = commit.paths.filter(
    (path) => testMatcher(project.settings)(path) || mayHoldTests(project, path),
  );
  const before = await project.mirror.texts(commit.parents[0] ?? '', paths);
  const hasNewTests = (path: string, text: string): boolean => {
    const inline = mayHoldTests(project, path) ? inlineTestsFor(path) : undefined;
    return !inline || inline.testsIn(text).join() !== inline.testsIn(before.get(path) ?? '').join();
  };
  return new Map(
    [...(await project.mirror.texts(commit.id, paths))].filter(([path, text]) =>
      hasNewTests(path, text),
    ),
  );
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
