// Whether the tests that an attempt left would have caught the bug. They never judge the attempt.

import type { Edits } from '../../adapters/system/folders.ts';
import type { Proof, RegressionTest } from '../evidence/documents.ts';
import { ownTestsCommand } from '../judge/commands.ts';
import { copyInlineTests, mayHoldTests } from '../judge/files/inline-tests.ts';
import { isRed } from '../judge/proof.ts';
import type { TestContext } from '../judge/test-context.ts';
import { idsWith, type TestRun } from '../judge/test-run.ts';
import { withTestTree } from '../judge/test-tree.ts';

/** The files of the patched `tree` in which an attempt wrote tests. */
export interface OwnTests {
  tree: string;
  paths: string[];
}

export async function checkOwnTests(
  test: TestContext,
  proof: Proof,
  own: OwnTests,
): Promise<RegressionTest> {
  const { baseline, reference } = test.inputs.resolved;
  if (own.paths.length === 0) return 'none';
  if (!ownTestsCommand(test.bug, own.paths, { all: [], tests: [] })) return 'not-run';
  const run = async (code: string, tests: string): Promise<TestRun> =>
    runFiles(test, await layTests(test, code, { ...own, tree: tests }), own.paths);

  test.context.progress("the attempt's own tests");
  const withFix = await run(reference, own.tree);
  const passing = idsWith('passed', withFix);
  if (passing.length === 0) return withFix.exitCode === 0 ? 'not-run' : 'fails-with-real-fix';
  const without = await run(baseline, own.tree);
  const caught = passing.filter((id) => isRed(id, without));
  // A test that caught the bug before the attempt touched its file is not the attempt's.
  const untouched = caught.length > 0 ? await run(baseline, baseline) : undefined;
  if (caught.some((id) => untouched?.tests.get(id) !== 'failed')) return 'works';
  const failing = idsWith('failed', withFix).filter((id) => !proof.failing_with_fix?.includes(id));
  return withFix.problem || failing.length > 0 ? 'fails-with-real-fix' : 'passes-at-baseline';
}

/** The edits that make the source of the tree `code`, with those tests. */
async function layTests(test: TestContext, code: string, own: OwnTests): Promise<Edits> {
  const { bug } = test;
  const { baseline } = test.inputs.resolved;
  const edits = await bug.mirror.edits(baseline, code);
  const mixed = own.paths.filter((path) => mayHoldTests(bug, path));
  for (const [path, file] of await bug.mirror.edits(baseline, own.tree))
    if (own.paths.includes(path) && !mixed.includes(path)) edits.set(path, file);
  await copyInlineTests(bug.mirror, edits, mixed, { baseline, donor: own.tree });
  return edits;
}

function runFiles(test: TestContext, edits: Edits, files: string[]): Promise<TestRun> {
  const composition = { edits, oracleFiles: files, source: [] };
  return withTestTree(test, composition, (tests) => tests.oracle(), ownTestsCommand);
}
