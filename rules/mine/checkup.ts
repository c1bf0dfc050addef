import { lastLines } from '../../adapters/excerpt.ts';
import type { TestStatus } from '../../adapters/runners/runner.ts';
import { Build } from '../../pipeline/build.ts';
import { outputOf } from '../../pipeline/outcome.ts';
import { defineRule } from '../../pipeline/rule.ts';
import { type Bug, bugOf, type Project } from '../bench/project.ts';
import type { RunOptions } from '../run.ts';
import { judgingInputs } from '../testing/inputs.ts';
import { siteGates, siteNeeds } from '../testing/site.ts';
import type { TestRun } from '../testing/test-run.ts';
import { runPlainSuite } from '../testing/test-tree.ts';
import { viewBug } from '../view/bug.ts';

export interface Checkup {
  passed: number;
  failed: number;
  /** What to mend, if no test passed. */
  problem?: string;
  /** What may keep bugs from arming, though init can go on. */
  warnings: string[];
}

const SETTINGS = 'install, build, cwd or runner_args';

const checkup = defineRule({
  name: 'test',
  version: 2,
  id: (bug: Bug) => bug.name,
  needs: siteNeeds,
  gates: siteGates,
  inputs: (bug, { facts, layer }) => ({
    tree: facts.baseline,
    ...judgingInputs(bug),
    install: layer.key,
  }),
  run: async (bug, site, context) => checkupOf(await runPlainSuite({ bug, site, context })),
});

/** Runs a commit's tests through the graph, so that mining finds its dependencies installed. */
export async function runTestsOnce(
  project: Project,
  commit: string,
  options: RunOptions,
): Promise<Checkup> {
  const bug = standInFor(project, commit);
  const build = new Build({ ...options, records: project.bench.records });
  const outcome = await build.resolve(checkup(bug));
  if (outcome.status === 'failed') return notRun(outcome.error.message);
  return (
    outputOf(outcome) ??
    notRun(viewBug(bug, (task) => build.peek(task)).detail || 'The tests were not run.')
  );
}

export function notRun(problem: string): Checkup {
  return { passed: 0, failed: 0, problem, warnings: [] };
}

export function isClean({ failed, problem, warnings }: Checkup): boolean {
  return failed === 0 && !problem && warnings.length === 0;
}

function checkupOf({ tests, command, output, trouble }: TestRun): Checkup {
  const count = (wanted: TestStatus): number =>
    [...tests.values()].filter((status) => status === wanted).length;
  const counts = { passed: count('passed'), failed: count('failed') };
  const log = `$ ${command}\n${lastLines(output, 15)}`;
  if (counts.passed === 0)
    return { ...notRun(`No test passed. Set ${SETTINGS}.\n${log}`), ...counts };
  const warning = `Some tests did not load, and bugs that they cover will not arm. Set ${SETTINGS}.\n${log}`;
  return { ...counts, warnings: trouble ? [warning] : [] };
}

/** The rules work on bugs, so this is one whose baseline and fix are the same commit. */
function standInFor(project: Project, commit: string): Bug {
  return bugOf(project, {
    id: 'HEAD',
    where: 'HEAD',
    fixSha: commit,
    baselineSha: commit,
    settings: project.settings,
    oracle: { fromFix: [] },
    title: '',
    ticket: '',
    ticketSource: 'manual',
    needsReview: false,
    fixSource: [],
    auditAllow: [],
    referenceOnly: false,
  });
}
