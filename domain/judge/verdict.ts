import type { Judgement, Proof } from '../evidence/documents.ts';
import { maskSecrets } from '../evidence/secrets.ts';
import { type Examination, examine } from './examine.ts';
import type { TestContext } from './test-context.ts';
import { notPassed, type TestRun } from './test-run.ts';

const TAIL_LENGTH = 4000;
const DURATION = /\b\d+(\.\d+)? ?m?s\b|(?<=duration_ms:? )[\d.]+|(?<=Start at +)[\d:]+/g;

/**
 * The verdict on a patch. A hang, a missing result or a broken bystander may be the machine's
 * doing, so then the tree is run once more, beside the real fix. If that fails too, there is no
 * verdict.
 */
export async function judgePatch(
  test: TestContext,
  proof: Proof,
  patch: Buffer,
): Promise<Judgement> {
  const tree = await test.bug.mirror.applyPatch(test.inputs.resolved.baseline, patch);
  const first = await testOnce(test, proof, tree);
  if (!isInDoubt(first, proof)) return judgementOf(first, proof);

  test.context.progress('once more, beside the real fix');
  const second = judgementOf(await testOnce(test, proof, tree), proof);
  if (second.quality === 'solved') return second;
  const control = judgementOf(await testOnce(test, proof, test.inputs.resolved.reference), proof);
  if (control.quality === 'solved') return second;
  const reason = `the real fix fails on this machine too (${control.reason}). Fix that, and score again`;
  return { ...second, quality: null, reason };
}

/** The suite runs only if the oracle passes: it could not change a `failed`. */
export function testOnce(test: TestContext, proof: Proof, tree: string): Promise<Examination> {
  return examine(test, tree, async (tests) => {
    const oracle = await tests.oracle();
    const needsSuite =
      notPassed(proof.fail_to_pass, oracle).length === 0 && proof.pass_to_pass.length > 0;
    return { oracle: [oracle], suite: needsSuite ? [await tests.suite()] : [] };
  });
}

function isInDoubt({ oracle, suite }: Examination, proof: Proof): boolean {
  const isUnreported = oracle.some((run) => proof.fail_to_pass.some((id) => !run.tests.has(id)));
  return isUnreported || suite.some((run) => notPassed(proof.pass_to_pass, run).length > 0);
}

export function judgementOf(
  { oracle, suite, ignored, testsFrom }: Examination,
  proof: Proof,
): Judgement {
  const failed = oracle.flatMap((run) => notPassed(proof.fail_to_pass, run));
  const broke = suite.flatMap((run) => notPassed(proof.pass_to_pass, run));
  const rest = {
    failed,
    broke,
    suite_pass: suite.length > 0 ? broke.length === 0 : null,
    ignored_changes: ignored,
    tests_from: testsFrom,
    oracle: oracle.map(excerptOf)[0] ?? null,
  };
  if (failed.length > 0)
    return { quality: 'failed', reason: oracle[0]?.problem ?? 'oracle-failed', ...rest };
  if (broke.length > 0)
    return { quality: 'partial', reason: suite[0]?.problem ?? 'broke-other-tests', ...rest };
  return { quality: 'solved', reason: 'passed', ...rest };
}

/** Without durations, so that the same tests leave the same evidence. */
function excerptOf({ command, exitCode, output }: TestRun): Judgement['oracle'] {
  const tail = maskSecrets(output.slice(-2 * TAIL_LENGTH)).replace(DURATION, '…');
  return {
    command,
    exit_code: exitCode,
    output_tail: tail.slice(-TAIL_LENGTH),
    truncated: tail.length > TAIL_LENGTH,
  };
}
