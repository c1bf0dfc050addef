import { shellWords } from '../../../adapters/text/shell.ts';
import { groupBy } from '../../bench/maps.ts';
import type { Bug } from '../../bench/project.ts';
import { readCause } from './cause.ts';
import type { Cause } from './causes.ts';
import type { Scored } from './stored.ts';

/** A task that every candidate fails on the same hidden test. Its ticket may not ask for that. */
export interface SuspectTask {
  project: string;
  bug: string;
  title: string;
  /** How many tried it. */
  candidates: number;
  /** The hidden tests that every attempt fails. */
  tests: string[];
  /** Opens its ticket beside those tests. */
  command: string;
}

const FEWEST_CANDIDATES = 2;

/** Such an attempt fails every test, however fair. */
const UNTRIED: (Cause | null)[] = ['environment', 'cap', 'no-change'];

export function findSuspectTasks(scored: Scored[]): SuspectTask[] {
  return [...groupBy(scored, ({ cell }) => cell.bug)].flatMap(([bug, own]) => suspectOf(bug, own));
}

function suspectOf({ project, id, title }: Bug, attempts: Scored[]): SuspectTask[] {
  const tests = (attempts[0]?.verdict.failed ?? []).filter((test) =>
    attempts.every(
      ({ verdict }) => verdict.evidence === 'per-test' && verdict.failed.includes(test),
    ),
  );
  if (tests.length === 0) return [];
  const tried = attempts.filter((one) => !UNTRIED.includes(readCause(one)));
  if (countCandidates(tried) < FEWEST_CANDIDATES) return [];
  const command = shellWords(['bakeoff', 'review', '--project', project.id, '--bug', id]);
  const candidates = countCandidates(attempts);
  return [{ project: project.id, bug: id, title, candidates, tests, command }];
}

function countCandidates(attempts: Scored[]): number {
  return new Set(attempts.map(({ cell }) => cell.candidate)).size;
}
