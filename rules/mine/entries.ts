import { type Dependencies, findUp } from '../../adapters/ecosystems/ecosystem.ts';
import { quote } from '../../adapters/shell.ts';
import { canonical } from '../../cache/digest.ts';
import type { BugEntry } from '../../manifest/edit.ts';
import type { Project } from '../bench/project.ts';
import { dependenciesAt } from '../install/plan.ts';
import { mayHoldTests } from '../testing/inline-tests.ts';
import { testMatcher } from '../testing/layout.ts';
import { testsIn } from '../testing/rust-tests.ts';
import { detect } from './detect.ts';
import type { Guess } from './guess.ts';
import type { Lead } from './rank.ts';
import type { Head } from './survey-head.ts';

/** What an absent setting is written as, to override the project's. */
const UNSET = { cwd: '.', runner_args: '', build: '' };

export interface Proposal {
  entry: BugEntry;
  /** What it was made from. */
  tree: Dependencies;
  guess?: Guess;
}

/** The manifest entry that a commit would have, less its id and ticket. Undefined if it changes no test. */
export async function propose(
  project: Project,
  lead: Lead,
  head: Head,
): Promise<Proposal | undefined> {
  const oracle = await changedTests(project, lead);
  if (oracle.size === 0) return undefined;
  const tree = await dependenciesAt(project.mirror, lead.id, '.');
  const guess = [...oracle].map(([path, text]) => detect(tree, path, text)).find(Boolean);
  const overrides = guess ? overridesOf(project, guess, head.guess) : {};
  const here = { ...tree, cwd: guess?.cwd ?? '.' };
  const entry = {
    fix_sha: lead.id,
    oracle_from_fix: [...oracle.keys()],
    ...overrides,
    ...moduleFor(guess, here, head),
  };
  return { entry, tree: here, guess };
}

async function changedTests(project: Project, lead: Lead): Promise<Map<string, string>> {
  const paths = lead.paths.filter(
    (path) => testMatcher(project.settings)(path) || mayHoldTests(project, path),
  );
  const before = await project.mirror.texts(lead.parents[0] ?? '', paths);
  const hasNewTests = (path: string, text: string): boolean =>
    !mayHoldTests(project, path) || testsIn(text).join() !== testsIn(before.get(path) ?? '').join();
  return new Map(
    [...(await project.mirror.texts(lead.id, paths))].filter(([path, text]) =>
      hasNewTests(path, text),
    ),
  );
}

/** Only what differs from today's tree is overridden, so the user's own settings hold wherever they can. */
function overridesOf(project: Project, guess: Guess, today: Guess | undefined): BugEntry {
  const usual: Partial<Guess> = project.settings.runner ? (today ?? {}) : {};
  const keys = (['runner', 'cwd', 'runner_args', 'build', 'env'] as const).filter(
    (key) => canonical(guess[key]) !== canonical(usual[key]),
  );
  const unset: BugEntry = UNSET;
  return Object.fromEntries(keys.map((key) => [key, guess[key] ?? unset[key]]));
}

/** Go from before modules gets the name that the module has today. */
function moduleFor(guess: Guess | undefined, here: Dependencies, head: Head): BugEntry {
  if (guess?.runner !== 'go' || findUp(here, ['go.mod'])) return {};
  const name = head.tree.files.get('go.mod')?.match(/^module (\S+)/m)?.[1] ?? 'project';
  return { install: `go mod init ${quote(name)} && go mod tidy` };
}
