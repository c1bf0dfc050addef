import type { Judgement, Proof } from '../evidence/documents.ts';
import { findAlreadyFailing } from './already-failing.ts';
import { settleFailures } from './doubt.ts';
import { type Examination, examine, type Runs } from './examine.ts';
import { excerptOf } from './excerpt.ts';
import { type ComposeOptions, composeTree } from './files/compose.ts';
import { followRenames } from './files/follow-renames.ts';
import { findUnrelatedToFix } from './files/test-support.ts';
import { decideQuality, type Findings } from './quality.ts';
import type { TestContext } from './test-context.ts';
import { mergeRuns, notPassed, type TestRun } from './test-run.ts';
import { type TestTree, withTestTree } from './test-tree.ts';

type Attempted = Examination<Runs & { oracle: TestRun }>;

/** The verdict on a patch. */
export async function judgePatch(
  test: TestContext,
  proof: Proof,
  patch: Buffer,
): Promise<Judgement> {
  const tree = await test.bug.mirror.applyPatch(test.inputs.resolved.baseline, patch);
  const { judgement, source } = await judgeTree(test, proof, tree, {});
  if (judgement.quality !== 'solved') return judgement;
  const without = await findUnrelatedToFix(test.bug, test.inputs.resolved, source);
  if (without.length === 0) return judgement;
  const unaided = (await judgeTree(test, proof, tree, { without })).judgement;
  return unaided.quality === 'solved' ? judgement : unaided;
}

async function judgeTree(
  test: TestContext,
  proof: Proof,
  tree: string,
  options: ComposeOptions,
): Promise<{ judgement: Judgement; source: string[] }> {
  const attempted = await runAttempt(test, proof, tree, options);
  const { composition, runs } = attempted;
  const outcome = decideQuality(await settleAll(test, proof, attempted), runs.oracle.problem);
  const { control, ...decided } = outcome;
  const judgement: Judgement = {
    ...decided,
    // With no suite, only the oracle's own files guard. That they pass says nothing of the rest.
    suite_pass: decided.suite_pass && !test.bug.settings.suite ? null : decided.suite_pass,
    ignored_changes: composition.ignored,
    tests_from: composition.testsFrom,
    renames: composition.renames,
    oracle: excerptOf(control ?? runs.oracle),
  };
  return { judgement, source: composition.source };
}

/** Runs the tests as they are and, if some fail, with the patch's renames followed in them. */
async function runAttempt(
  test: TestContext,
  proof: Proof,
  tree: string,
  options: ComposeOptions,
): Promise<Attempted> {
  const firstRuns = (tests: TestTree): Promise<Attempted['runs']> => runOnce(tests, proof);
  const plain = await examine(test, {
    tree,
    options,
    firstRuns,
    finish: async (found) => found,
  });
  if (countMissing(plain.runs, proof) === 0) return plain;
  const {
    bug,
    inputs: { resolved },
  } = test;
  const restored = await composeTree(bug, resolved, tree, options);
  const composition = await followRenames(bug, resolved, tree, restored);
  if (!composition) return plain;
  const runs = await withTestTree(test, composition, firstRuns);
  return countMissing(runs, proof) < countMissing(plain.runs, proof)
    ? { composition, runs }
    : plain;
}

/** The suite runs only if the oracle passes: it could not change a `failed`. */
async function runOnce(tests: TestTree, proof: Proof): Promise<Attempted['runs']> {
  const oracle = await tests.oracle();
  const needsSuite =
    notPassed(proof.fail_to_pass, oracle).length === 0 && proof.pass_to_pass.length > 0;
  if (!needsSuite) return { oracle };
  return { oracle, suite: tests.hasSuite ? await tests.suite() : oracle };
}

function countMissing({ oracle, suite }: Attempted['runs'], proof: Proof): number {
  const others = suite
    ? notPassed(proof.pass_to_pass, mergeRuns(suite, oracle))
    : proof.pass_to_pass;
  return notPassed(proof.fail_to_pass, oracle).length + others.length;
}

async function settleAll(
  test: TestContext,
  proof: Proof,
  { composition, runs }: Attempted,
): Promise<Findings> {
  const failing = notPassed(proof.fail_to_pass, runs.oracle);
  const oracle = await settleFailures(test, proof, composition, { scope: 'oracle', ids: failing });
  const isDecided = decideQuality({ oracle }).quality !== 'solved';
  if (isDecided || proof.pass_to_pass.length === 0) return { oracle };

  const suiteRun = runs.suite ?? (await withTestTree(test, composition, (tests) => tests.suite()));
  const all = mergeRuns(suiteRun, runs.oracle);
  const ids = notPassed(proof.pass_to_pass, all);
  const suite = await settleFailures(test, proof, composition, { scope: 'suite', ids });
  const alreadyFailing = await findAlreadyFailing(test, suite.failed, all);
  return { oracle, suite: { ...suite, alreadyFailing, problem: suiteRun.problem } };
}

/** Whether the oracle passes for a tree, in one run. */
export async function passesOracle(
  test: TestContext,
  proof: Proof,
  tree: string,
): Promise<boolean> {
  const firstRuns = async (tests: TestTree): Promise<Attempted['runs']> => ({
    oracle: await tests.oracle(),
  });
  const { runs } = await examine(test, { tree, firstRuns, finish: async (found) => found });
  return notPassed(proof.fail_to_pass, runs.oracle).length === 0;
}
