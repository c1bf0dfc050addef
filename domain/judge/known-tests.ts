// A test's id may hold a module's path, a function's name or an entry of a table in the source.
// So an honest attempt can change it, and the test is the same.

import { distance } from 'fastest-levenshtein';
import type { Proof } from '../evidence/documents.ts';
import { isLeftOut } from './left-out.ts';
import type { TestRun } from './test-run.ts';

/** The tests that a proof knows, and how a run's tests stand to them. */
export class KnownTests {
  private readonly ids: Set<string>;

  constructor(private readonly proof: Proof) {
    const { fail_to_pass, pass_to_pass, flaky, failing_with_fix = [] } = proof;
    this.ids = new Set([...fail_to_pass, ...pass_to_pass, ...flaky, ...failing_with_fix]);
  }

  has(id: string): boolean {
    return this.ids.has(id) || isLeftOut(id, this.proof.left_out);
  }

  /** A known test must be reported as passed. Any other must only not fail. */
  fails(id: string, { tests }: TestRun): boolean {
    return this.has(id) ? tests.get(id) !== 'passed' : tests.get(id) === 'failed';
  }

  /** The run, with each test that took the place of a known one under that one's id. */
  follow(run: TestRun): TestRun {
    const gone = [...this.ids].filter((id) => !run.tests.has(id));
    const added = [...run.tests].filter(([id, status]) => !this.has(id) && status !== 'skipped');
    const newIds = pairUp(
      gone,
      added.map(([id]) => id),
    );
    const oldIds = new Map([...newIds].map(([old, id]) => [id, old]));
    const tests = new Map([...run.tests].map(([id, status]) => [oldIds.get(id) ?? id, status]));
    return { ...run, tests, newIds };
  }
}

/** Each new id stands for at most one that is gone: the nearest with the same owner or name. */
function pairUp(gone: string[], added: string[]): Map<string, string> {
  const pairs = added.flatMap((id) =>
    gone.filter((old) => isRelated(old, id)).map((old) => ({ old, id, apart: distance(old, id) })),
  );
  const newIds = new Map<string, string>();
  const taken = new Set<string>();
  for (const { old, id } of pairs.sort((left, right) => left.apart - right.apart)) {
    if (newIds.has(old) || taken.has(id)) continue;
    newIds.set(old, id);
    taken.add(id);
  }
  return newIds;
}

function isRelated(old: string, id: string): boolean {
  const lastWord = (text: string): string =>
    text.slice(Math.max(text.lastIndexOf('.'), text.lastIndexOf(':')));
  return ownerOf(old) === ownerOf(id) || lastWord(old) === lastWord(id);
}

/** The file, package or class that comes before "::", or nothing. */
export function ownerOf(id: string): string {
  return id.slice(0, Math.max(0, id.indexOf('::')));
}
