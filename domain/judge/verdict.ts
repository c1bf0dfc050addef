import { endsWithPath } from '../../adapters/syntax/syntax.ts';
import { changesDependencies } from '../bench/resolved-bug.ts';
import type { Judgement, Proof } from '../evidence/documents.ts';
import { maskSecrets } from '../evidence/secrets.ts';
import { findAlreadyFailing } from './already-failing.ts';
import { type Settled, settleFailures } from './doubt.ts';
import { type Examination, examine, type Runs } from './examine.ts';
import { type ComposeOptions, type Composition, composeTree } from './files/compose.ts';
import { findTestedDocuments } from './files/doctests.ts';
import { followRenames } from './files/follow-renames.ts';
import { findUnrelatedToFix } from './files/test-support.ts';
import { KnownTests, ownerOf } from './known-tests.ts';
import { decideQuality, type Findings } from './quality.ts';
import type { TestContext } from './test-context.ts';
import { idsWith, mergeRuns, notPassed, type TestRun } from './test-run.ts';
import { type TestScope, type TestTree, withTestTree } from './test-tree.ts';
import { widenProof } from './widen-proof.ts';

type Attempted = Examination<Runs & { oracle: TestRun }>;

interface Judged {
  judgement: Judgement;
  /** The paths whose changes were used. */
  source: string[];
}

const TAIL_LENGTH = 4000;

const DURATION = /\b\d+(\.\d+)? ?m?s\b|(?<=duration_ms:? )[\d.]+|(?<=Start at +)[\d:]+/g;

/** The verdict on a patch. */
export async function judgePatch(
  given: TestContext,
  armed: Proof,
  patch: Buffer,
): Promise<Judgement> {
  const { bug } = given;
  const { resolved } = given.inputs;
  const tree = await bug.mirror.applyPatch(resolved.baseline, patch);
  const { test, proof } = await widenProof(given, armed, tree);
  const documents = await findTestedDocuments(bug, resolved, tree, proof);
  const { judgement, source } = await judgeWithEitherDependencies(test, proof, tree, documents);
  if (judgement.quality !== 'solved') return judgement;

  const unrelated = await findUnrelatedToFix(bug, resolved, source);
  if (unrelated.length === 0) return judgement;
  const unaided = await judgeWithEitherDependencies(test, proof, tree, [
    ...documents,
    ...unrelated,
  ]);
  return unaided.judgement.quality === 'solved' ? judgement : unaided.judgement;
}

/** The real fix may have changed the dependencies. The agent had only the baseline's to work with. */
async function judgeWithEitherDependencies(
  test: TestContext,
  proof: Proof,
  tree: string,
  without: string[],
): Promise<Judged> {
  const withNew = await judgeTree(test, proof, tree, { without, dependencies: 'fix' });
  const { quality } = withNew.judgement;
  if (quality === 'solved' || quality === null || !changesDependencies(test.inputs.resolved))
    return withNew;
  const withGiven = await judgeTree(test, proof, tree, { without, dependencies: 'baseline' });
  return withGiven.judgement.quality === 'failed' ? withNew : withGiven;
}

async function judgeTree(
  test: TestContext,
  proof: Proof,
  tree: string,
  options: ComposeOptions,
): Promise<Judged> {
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
  const oracle = new KnownTests(proof).follow(await tests.oracle());
  if (notPassed(proof.fail_to_pass, oracle).length > 0) return { oracle };
  return { oracle, suite: await runOthers(tests, proof, oracle) };
}

/** The oracle's run, with the suite's if there is one that guards anything. */
async function runOthers(tests: TestTree, proof: Proof, oracle: TestRun): Promise<TestRun> {
  if (!tests.hasSuite || proof.pass_to_pass.length === 0) return oracle;
  return mergeRuns(new KnownTests(proof).follow(await tests.suite()), oracle);
}

function countMissing({ oracle, suite }: Attempted['runs'], proof: Proof): number {
  const others = suite ? notPassed(proof.pass_to_pass, suite) : proof.pass_to_pass;
  return notPassed(proof.fail_to_pass, oracle).length + others.length;
}

async function settleAll(
  test: TestContext,
  proof: Proof,
  { composition, runs }: Attempted,
): Promise<Findings> {
  const settle = (scope: TestScope, run: TestRun, ids: string[]): Promise<Settled> =>
    settleFailures(test, proof, composition, { scope, run, ids });
  const oracle = await settle('oracle', runs.oracle, notPassed(proof.fail_to_pass, runs.oracle));
  if (decideQuality({ oracle }).quality !== 'solved') return { oracle };

  const run =
    runs.suite ??
    (await withTestTree(test, composition, (tests) => runOthers(tests, proof, runs.oracle)));
  const ids = [...notPassed(proof.pass_to_pass, run), ...findNewFailures(run, proof, composition)];
  if (ids.length === 0 && proof.pass_to_pass.length === 0) return { oracle };
  const suite = await settle('suite', run, ids);
  const alreadyFailing = await findAlreadyFailing(test, suite.failed, run);
  const failed = suite.failed.filter((id) => !alreadyFailing.includes(id));
  const shown = failed.map((id) => run.newIds?.get(id) ?? id);
  return { oracle, suite: { ...suite, failed: shown, alreadyFailing, problem: run.problem } };
}

/** The failing tests that the proof does not know, less those in a file that the attempt wrote. */
function findNewFailures(run: TestRun, proof: Proof, { source }: Composition): string[] {
  const known = new KnownTests(proof);
  const isOwn = (id: string): boolean => source.some((path) => endsWithPath(path, ownerOf(id)));
  return idsWith('failed', run).filter((id) => !known.has(id) && !isOwn(id));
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
