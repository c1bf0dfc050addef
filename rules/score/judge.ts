import type { Context } from '../../pipeline/rule.ts';
import type { Proof } from '../arm/proof.ts';
import type { Bug } from '../bench/project.ts';
import type { Judgement } from '../evidence/documents.ts';
import { maskSecrets } from '../secrets.ts';
import { composeTree } from '../testing/compose.ts';
import type { Site } from '../testing/site.ts';
import { notPassed, type TestRun } from '../testing/test-run.ts';
import { withTestTree } from '../testing/test-tree.ts';

const TAIL_LENGTH = 4000;
const DURATION = /\b\d+(\.\d+)? ?m?s\b|(?<=duration_ms:? )[\d.]+|(?<=Start at +)[\d:]+/g;

export interface Court {
  bug: Bug;
  site: Site;
  proof: Proof;
  context: Context;
}

/** The verdict on a tree. */
export async function judge(court: Court, tree: string): Promise<Judgement> {
  const { bug, site, proof } = court;
  const composition = await composeTree(bug, site.facts, tree);
  return withTestTree(court, composition, async (tests) => {
    const oracle = await tests.oracle();
    const failed = notPassed(proof.fail_to_pass, oracle);
    const suite = failed.length === 0 && proof.pass_to_pass.length > 0 ? await tests.suite() : undefined;
    const broke = suite ? notPassed(proof.pass_to_pass, suite) : [];
    return {
      ...qualityOf(failed, broke, oracle),
      failed,
      broke,
      suite_pass: suite ? broke.length === 0 : null,
      ignored_changes: composition.ignored,
      tests_from: 'baseline',
      oracle: excerptOf(oracle),
    };
  });
}

function qualityOf(failed: string[], broke: string[], oracle: TestRun): Pick<Judgement, 'quality' | 'reason'> {
  if (failed.length > 0) return { quality: 'failed', reason: oracle.trouble ?? 'oracle-failed' };
  return broke.length > 0
    ? { quality: 'partial', reason: 'broke-other-tests' }
    : { quality: 'solved', reason: 'passed' };
}

/** Without durations, so that the same tests leave the same evidence. */
function excerptOf({ command, exitCode, output }: TestRun): Judgement['oracle'] {
  const steady = maskSecrets(output).replace(DURATION, '…');
  return {
    command,
    exit_code: exitCode,
    output_tail: steady.slice(-TAIL_LENGTH),
    truncated: steady.length > TAIL_LENGTH,
  };
}
