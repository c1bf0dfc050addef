import { type Dependencies, findUp } from '../../adapters/ecosystems/ecosystem.ts';
import { nearestPackage } from '../../adapters/ecosystems/package-json.ts';
import { managerOf } from '../../adapters/ecosystems/package-manager.ts';
import { runnerNamed } from '../../adapters/runners/index.ts';
import { quote } from '../../adapters/shell.ts';
import { canonical } from '../../cache/digest.ts';
import type { BugEntry } from '../../manifest/edit.ts';
import type { Reason } from '../arm/proof.ts';
import type { Project } from '../bench/project.ts';
import { dependenciesAt } from '../install/plan.ts';
import { mayHoldTests } from '../testing/inline-tests.ts';
import { testMatcher } from '../testing/layout.ts';
import { testsIn } from '../testing/rust-tests.ts';
import { detect, type Guess } from './detect.ts';
import type { Lead } from './rank.ts';
import type { Head } from './survey-head.ts';

/** What an absent setting is written as, to override the project's. */
const UNSET = { cwd: '.', runner_args: '', build: '' };

export interface Proposal {
  entry: BugEntry;
  /** Other settings to try, each if arming failed for one of its reasons. */
  remedies: { reasons: Reason[]; settings: BugEntry }[];
}

/** The manifest entry that a commit would have, less its id and ticket. Undefined if it changes no test. */
export async function propose(project: Project, lead: Lead, head: Head): Promise<Proposal | undefined> {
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
  return { entry, remedies: await remediesFor(project, lead, here, guess) };
}

async function changedTests(project: Project, lead: Lead): Promise<Map<string, string>> {
  const paths = lead.paths.filter((path) => testMatcher(project.settings)(path) || mayHoldTests(project, path));
  const before = await project.mirror.texts(lead.parents[0] ?? '', paths);
  const hasNewTests = (path: string, text: string): boolean =>
    !mayHoldTests(project, path) || testsIn(text).join() !== testsIn(before.get(path) ?? '').join();
  return new Map([...(await project.mirror.texts(lead.id, paths))].filter(([path, text]) => hasNewTests(path, text)));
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

async function remediesFor(
  project: Project,
  lead: Lead,
  here: Dependencies,
  guess: Guess | undefined,
): Promise<Proposal['remedies']> {
  const remedies: Proposal['remedies'] = [];
  if (/time ?zone|\bDST\b|daylight|\bUTC\b/i.test(lead.message)) {
    remedies.push({ reasons: ['green-at-baseline', 'red-at-fix'], settings: { env: { TZ: 'America/New_York' } } });
  }
  if (runnerNamed(guess?.runner)?.ecosystem.name !== 'node') return remedies;
  const scripts = nearestPackage(here)?.scripts;
  if (scripts?.build && !guess?.build) remedies.push({ reasons: ['red-at-fix'], settings: { build: 'npm run build' } });
  if (managerOf(here) === 'npm') {
    const install = `npm install --legacy-peer-deps --ignore-scripts --before=${await dayAfter(project, lead)}`;
    remedies.push({ reasons: ['install-failed', 'red-at-fix'], settings: { install } });
  }
  return remedies;
}

/** Commit dates can run backwards, so this takes the newest among recent ancestors. */
async function dayAfter(project: Project, lead: Lead): Promise<string> {
  const times = (await project.mirror.run(['log', '-200', '--format=%ct', lead.id])).toString().split('\n').map(Number);
  return new Date((Math.max(...times) + 86_400) * 1000).toISOString().slice(0, 10);
}
