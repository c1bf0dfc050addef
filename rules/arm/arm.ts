import { digestOf } from '../../cache/digest.ts';
import { type Context, defineRule } from '../../pipeline/rule.ts';
import type { Bug } from '../bench/project.ts';
import { examine } from '../testing/examine.ts';
import { judgingInputs } from '../testing/inputs.ts';
import { type Site, siteGates, siteNeeds } from '../testing/site.ts';
import type { TestRun } from '../testing/test-run.ts';
import { runPlainSuite } from '../testing/test-tree.ts';
import { compareOracle, compareSuite, type Proof, type Reason } from './proof.ts';

/** The output of the oracle on each side. */
export interface Logs {
  baseline: string;
  fix: string;
}

export interface Armed {
  armed: true;
  proof: Proof;
  digest: string;
  logs: Logs;
}

export type Arming = Armed | { armed: false; reason: Reason; logs: Logs };

/** Proves the oracle RED without the real fix and GREEN with it, by the very steps that score an attempt. */
export const arm = defineRule({
  name: 'arm',
  version: 2,
  id: (bug: Bug) => bug.name,
  needs: siteNeeds,
  gates: siteGates,
  inputs: (bug, { facts, layer }) => ({
    baseline: facts.baseline,
    fix: facts.fix,
    ...judgingInputs(bug),
    install: layer.key,
  }),
  run: (bug, site, context) => prove(bug, site, context),
  passes: (arming: Arming): arming is Armed => arming.armed,
  // A slow or busy machine can cause a timeout.
  settled: (arming: Arming) => arming.armed || arming.reason !== 'timeout',
});

export async function prove(bug: Bug, site: Site, context: Context): Promise<Arming> {
  const { facts } = site;
  const lab = { bug, site, context };
  if (bug.oracleText?.trim() === '')
    return { armed: false, reason: 'no-tests', logs: { baseline: '', fix: '' } };

  context.progress('oracle at the baseline');
  const noop = await examine(lab, facts.baseline, async (tests) => ({
    oracle: await repeat(bug, () => tests.oracle()),
    suite: [],
  }));

  context.progress('oracle with the fix');
  const fixed = await examine(lab, facts.reference, async (tests) => {
    const oracle = await repeat(bug, () => tests.oracle());
    if ('reason' in compareOracle(noop.oracle, oracle) || !tests.hasSuite)
      return { oracle, suite: [] };
    context.progress('suite with the fix');
    return { oracle, suite: await repeat(bug, () => tests.suite()) };
  });
  const finding = compareOracle(noop.oracle, fixed.oracle);
  const logs = { baseline: logOf(noop.oracle), fix: logOf(fixed.oracle) };
  if ('reason' in finding) return { armed: false, reason: finding.reason, logs };

  context.progress('suite at the baseline');
  const hasSuite = fixed.suite.length > 0;
  const suite = hasSuite
    ? compareSuite(await runPlainSuite(lab), fixed.suite)
    : { pass_to_pass: [], flaky: [] };
  const proof: Proof = {
    ...finding,
    pass_to_pass: suite.pass_to_pass,
    flaky: [...new Set([...finding.flaky, ...suite.flaky])].sort(),
    evidence: bug.oracle.run && !bug.oracle.report ? 'exit-code' : 'per-test',
  };
  return { armed: true, proof, digest: digestOf(proof), logs };
}

/** Stops at a hang: waiting for it again would tell nothing more. */
async function repeat(bug: Bug, run: () => Promise<TestRun>): Promise<TestRun[]> {
  const runs: TestRun[] = [];
  while (runs.length < bug.settings.repeats && runs.at(-1)?.trouble !== 'timeout')
    runs.push(await run());
  return runs;
}

const LOG_LENGTH = 16_000;

/** The first run that went badly, or else the first. */
function logOf(runs: TestRun[]): string {
  const run = runs.find(({ exitCode }) => exitCode !== 0) ?? runs[0];
  if (!run) return '';
  const ending = [run.exitCode === null ? 'killed' : `exit ${run.exitCode}`, run.trouble]
    .filter(Boolean)
    .join(', ');
  return `$ ${run.command}\n${run.output.slice(-LOG_LENGTH).trimEnd()}\n[${ending}]`;
}
