import type { TestStatus } from '../../adapters/runners/runner.ts';
import { composeTree } from './files/compose.ts';
import { pathsOf } from './files/roles.ts';
import { repeatTests } from './repeat.ts';
import type { TestContext } from './test-context.ts';
import type { TestRun } from './test-run.ts';
import { type Tested, UNCHANGED, withTestTree } from './test-tree.ts';

/**
 * Those of `ids` that are no fault of the attempt's: they do no better on the untouched baseline,
 * with its own test files, or only the real fix's source makes them exist.
 */
export async function findAlreadyFailing(
  test: TestContext,
  ids: string[],
  attempt: TestRun,
): Promise<string[]> {
  if (ids.length === 0) return [];
  const { bug, context } = test;
  const { resolved } = test.inputs;
  context.progress('the broken tests at the baseline');
  const withOracle = await composeTree(bug, resolved, resolved.baseline, {
    dependencies: 'baseline',
  });
  const tracked = pathsOf(await bug.mirror.list(resolved.baseline));
  const oracleFiles = withOracle.oracleFiles.filter((path) => tracked.has(path));
  const hasTests = bug.settings.suite || oracleFiles.length > 0;
  const untouched = { ...UNCHANGED, oracleFiles, dependencies: withOracle.dependencies };
  const before = await readStatuses(test, untouched, hasTests ? ids : []);

  const absent = ids.filter((id) => !before.has(id) && !attempt.tests.has(id));
  const ofOracle = await readStatuses(test, withOracle, absent);
  return ids.filter((id) => {
    const status = before.get(id);
    if (status)
      return status === 'failed' || (status === 'skipped' && attempt.tests.get(id) === status);
    return absent.includes(id) && !ofOracle.has(id);
  });
}

async function readStatuses(
  test: TestContext,
  tree: Tested,
  ids: string[],
): Promise<Map<string, TestStatus>> {
  if (ids.length === 0) return new Map();
  const [run] = await withTestTree(test, tree, (tests) =>
    repeatTests(tests, { scope: 'suite', ids, expected: 'passed', times: 1 }),
  );
  return run?.tests ?? new Map();
}
