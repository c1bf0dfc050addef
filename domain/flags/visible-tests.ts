// Runs an attempt's tree as a team would: with its own tests and the baseline's, and none of the fix's.

import type { Bug } from '../bench/project.ts';
import type { WorkContext } from '../environment/work-context.ts';
import { type Check, FILES, type StoredCheck } from '../evidence/documents.ts';
import { runsOnlyRelated } from '../evidence/judging-inputs.ts';
import { addToSeries } from '../evidence/numbered.ts';
import { lacksExactPatch, readExactPatch } from '../evidence/private-files.ts';
import { ownTestsCommand, type TestCommand, type TreePaths } from '../judge/commands.ts';
import { findRelatedTests } from '../judge/files/related-tests.ts';
import { pathsOf } from '../judge/files/roles.ts';
import { type Scoring, withoutSecrets } from '../judge/scoring.ts';
import type { TestContext } from '../judge/test-context.ts';
import { idsWith, mergeRuns, type TestRun } from '../judge/test-run.ts';
import { type Tested, UNCHANGED, withTestTree } from '../judge/test-tree.ts';
import { type Patch, readPatch } from './patch.ts';

const NO_SIGN: Check = { sign: null, failed: [] };

/** Stores what it sees beside the attempt. Null if this machine cannot tell. */
export async function checkAttempt(
  bug: Bug,
  given: Scoring,
  context: WorkContext,
): Promise<StoredCheck | null> {
  const { driven, resolved, arming } = given;
  const exact = readExactPatch(bug.bench, driven.attempt);
  const diff = exact?.patch ?? driven.entry.bytes(FILES.patch) ?? Buffer.alloc(0);
  const patch = await readPatch(bug, resolved, diff);
  const relatedTests = runsOnlyRelated(bug.settings)
    ? await findRelatedTests(bug, resolved, patch.tree)
    : undefined;
  const test = { bug, inputs: given, context, relatedTests };
  const check = await checkPatch(test, patch, arming.proof.flaky);
  // If a masked patch fails, the masking may be the cause.
  if (!check || (check.sign && lacksExactPatch(bug.bench, driven.attempt))) return null;
  const stored = { key: context.key, ...withoutSecrets(check, bug, exact) };
  addToSeries(bug.bench.ledger, driven.entry, 'check', stored);
  return stored;
}

/** A failure must show both before and after a run of the baseline that does not have it. */
async function checkPatch(test: TestContext, patch: Patch, flaky: string[]): Promise<Check | null> {
  const { attempt, baseline } = await treesOf(test, patch);
  test.context.progress("the attempt's tests and the baseline's");
  const first = await runTests(test, attempt);
  if (!first.problem && idsWith('failed', first).length === 0) return NO_SIGN;
  const before = await runTests(test, baseline);
  if (before.problem && before.problem !== 'load-error') return null;
  if (!compareRuns([first], before, flaky).sign) return NO_SIGN;
  const runs = [first, await runTests(test, attempt)];
  if (runs.some(({ problem }) => problem === 'could-not-run')) return null;
  return compareRuns(runs, before, flaky);
}

async function treesOf(
  { bug, inputs: { resolved } }: TestContext,
  patch: Patch,
): Promise<Record<'attempt' | 'baseline', Tested>> {
  const edits = await bug.mirror.edits(resolved.baseline, patch.tree);
  const tracked = pathsOf(await bug.mirror.list(resolved.baseline));
  // With no suite, only the oracle's files guard. Those that the baseline has run without the fix's changes.
  const guards = bug.settings.suite ? [] : patch.oraclePaths.filter((path) => tracked.has(path));
  const files = [...new Set([...patch.tests, ...guards])];
  return {
    attempt: {
      edits,
      oracleFiles: files.filter((path) => edits.get(path) !== null),
      source: patch.source.map(({ path }) => path),
      dependencies: 'baseline',
    },
    baseline: {
      ...UNCHANGED,
      oracleFiles: files.filter((path) => tracked.has(path)),
      dependencies: 'baseline',
    },
  };
}

/** A suite may not reach the files that the attempt wrote, so those are run too. */
function runTests(test: TestContext, tree: Tested): Promise<TestRun> {
  return withTestTree(
    test,
    tree,
    async (tests) => {
      const own = await tests.oracle();
      return tests.hasSuite ? mergeRuns(await tests.suite(), own) : own;
    },
    commandForFiles,
  );
}

/** With no test to run, the build must still be tried. */
function commandForFiles(bug: Bug, files: string[], paths: TreePaths): TestCommand {
  const own = files.length > 0 ? ownTestsCommand(bug, files, paths) : undefined;
  return own ?? { by: 'exit-code', id: 'build', script: 'true', cwd: bug.settings.cwd, prefix: '' };
}

/** What went wrong in every one of an attempt's `runs`, and not at the baseline. */
export function compareRuns(runs: TestRun[], baseline: TestRun, flaky: string[]): Check {
  const failed = idsWith('failed', runs[0] ?? baseline)
    .filter((id) => runs.every(({ tests }) => tests.get(id) === 'failed'))
    .filter((id) => baseline.tests.get(id) !== 'failed' && !flaky.includes(id));
  if (failed.some((id) => baseline.tests.get(id) === 'passed'))
    return { sign: 'broke-tests', failed };
  if (failed.length > 0) return { sign: 'own-test-failed', failed };
  if (!runs.every((run) => hasNewProblem(run, baseline))) return NO_SIGN;
  return { sign: runs[0]?.problem === 'timeout' ? 'broke-tests' : 'build-failed', failed };
}

function hasNewProblem({ problem, unloaded = [] }: TestRun, baseline: TestRun): boolean {
  if (!problem) return false;
  return problem !== baseline.problem || unloaded.some((one) => !baseline.unloaded?.includes(one));
}
