import type { Proof } from '../evidence/documents.ts';
import { runsOnlyRelated } from '../evidence/judging-inputs.ts';
import { composeTree } from './files/compose.ts';
import { findRelatedTests } from './files/related-tests.ts';
import { KnownTests } from './known-tests.ts';
import { findGuards, isSuiteUsable } from './proof.ts';
import type { TestContext } from './test-context.ts';
import { withTestTree } from './test-tree.ts';

/**
 * With `suite: related`, a proof knows only the tests near the real fix. Where an attempt's `tree`
 * changes other files, their tests are run with the real fix, and those that pass then guard too.
 */
export async function widenProof(
  narrow: TestContext,
  proof: Proof,
  tree: string,
): Promise<{ test: TestContext; proof: Proof }> {
  const { bug, context } = narrow;
  const { resolved } = narrow.inputs;
  if (!runsOnlyRelated(bug.settings)) return { test: narrow, proof };
  const ofFix = await findRelatedTests(bug, resolved, resolved.reference);
  const relatedTests = [...new Set([...ofFix, ...(await findRelatedTests(bug, resolved, tree))])];
  if (relatedTests.length === ofFix.length) return { test: narrow, proof };

  context.progress("the tests near the attempt's changes, with the real fix");
  const test = { ...narrow, relatedTests };
  const options = { testsFrom: proof.tests_from };
  const composition = await composeTree(bug, resolved, resolved.reference, options);
  const run = await withTestTree(test, composition, (tests) => tests.suite());
  if (!isSuiteUsable(run)) {
    const problem = run.problem ?? 'none passes';
    throw new Error(
      `The tests near this attempt's changes do not run with the real fix (${problem}). Check timeout, or set suite: false.`,
    );
  }
  const known = new KnownTests(proof);
  const guards = findGuards(
    run,
    [...run.tests.keys()].filter((id) => known.has(id)),
  );
  const pass_to_pass = [...proof.pass_to_pass, ...guards.pass_to_pass];
  const failing_with_fix = [...(proof.failing_with_fix ?? []), ...guards.failing_with_fix];
  return { test, proof: { ...proof, pass_to_pass, failing_with_fix } };
}
