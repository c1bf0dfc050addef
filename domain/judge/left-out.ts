// The tests that `oracle_leave_out` names. They judge nothing.

import type { Bug } from '../bench/project.ts';
import { type Armed, armedWith } from './arming.ts';
import { withoutNumber } from './test-run.ts';

/** What follows a test's id in the ids of its subtests and parameters. */
const PART = /^(\/| > |\[|\()/;

/** Whether a test is one of those named, or a part of one. A parent fails with its part, so it goes too. */
export function isLeftOut(id: string, named: string[] = []): boolean {
  const own = withoutNumber(id);
  return named
    .map(withoutNumber)
    .some((other) => own === other || isPartOf(own, other) || isPartOf(other, own));
}

function isPartOf(id: string, parent: string): boolean {
  return id.startsWith(parent) && PART.test(id.slice(parent.length));
}

/** The same proof without the tests that the bug leaves out. It may have no fail-to-pass test left. */
export function withoutLeftOut(armed: Armed, { oracle }: Pick<Bug, 'oracle'>): Armed {
  if (!oracle.leaveOut) return armed;
  const judges = (id: string): boolean => !isLeftOut(id, oracle.leaveOut);
  const { fail_to_pass, pass_to_pass, failing_with_fix, flaky } = armed.proof;
  const proof = {
    ...armed.proof,
    fail_to_pass: fail_to_pass.filter(judges),
    pass_to_pass: pass_to_pass.filter(judges),
    failing_with_fix: failing_with_fix?.filter(judges),
    flaky: flaky.filter(judges),
    left_out: oracle.leaveOut.toSorted(),
  };
  return armedWith(proof, armed);
}
