import type { Proof } from '../arm/proof.ts';
import type { Judgement } from '../evidence/documents.ts';
import { maskSecrets } from '../secrets.ts';
import { type Examination, examine } from '../testing/examine.ts';
import type { Lab } from '../testing/site.ts';
import { notPassed, type TestRun } from '../testing/test-run.ts';

const TAIL_LENGTH = 4000;
const DURATION = /\b\d+(\.\d+)? ?m?s\b|(?<=duration_ms:? )[\d.]+|(?<=Start at +)[\d:]+/g;

/**
 * The verdict on a patch. A hang, a missing result or a broken bystander may be the machine's doing, so then the
 * tree is run once more, beside the real fix. If that fails too, there is no verdict.
 */
export async function judgePatch(lab: Lab, proof: Proof, patch: Buffer): Promise<Judgement> {
  const tree = await lab.bug.project.mirror.applyPatch(lab.site.facts.baseline, patch);
  const first = await testOnce(lab, proof, tree);
  if (!isInDoubt(first, proof)) return judgementOf(first, proof);

  lab.context.progress('once more, beside the real fix');
  const second = judgementOf(await testOnce(lab, proof, tree), proof);
  if (second.quality === 'solved') return second;
  const control = judgementOf(await testOnce(lab, proof, lab.site.facts.reference), proof);
  if (control.quality === 'solved') return second;
  const reason = `the real fix fails on this machine too (${control.reason}). Mend that, and score again`;
  return { ...second, quality: null, reason };
}

/** The suite runs only if the oracle passes: it could not change a `failed`. */
export function testOnce(lab: Lab, proof: Proof, tree: string): Promise<Examination> {
  return examine(lab, tree, async (tests) => {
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
    return { quality: 'failed', reason: oracle[0]?.trouble ?? 'oracle-failed', ...rest };
  if (broke.length > 0)
    return { quality: 'partial', reason: suite[0]?.trouble ?? 'broke-other-tests', ...rest };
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
