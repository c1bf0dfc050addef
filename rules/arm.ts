import type { Workers } from '../domain/attempt/workers.ts';
import type { Bug } from '../domain/bench/project.ts';
import { judgingInputs } from '../domain/evidence/judging-inputs.ts';
import { addSuite } from '../domain/judge/add-suite.ts';
import { type Armed, type Arming, describeArming } from '../domain/judge/arming.ts';
import { defineRule } from '../pipeline/rule.ts';
import { ARMING_RULE, prove, testedInputs, testNeeds } from './prove.ts';

/**
 * The second step of arming, which a drive waits for. It runs the suite once with the real fix, and
 * repeats the fail-to-pass tests.
 */
export const arm = defineRule({
  name: 'arm',
  version: 9,
  ...ARMING_RULE,
  needs: (bug: Bug) => ({ ...testNeeds(bug), proved: prove(bug) }),
  inputs: (bug, needs) => ({
    ...testedInputs(bug, needs),
    ...judgingInputs(bug),
    proof: needs.proved.digest,
  }),
  run: (bug, inputs, context) => addSuite({ bug, inputs, context }, inputs.proved),
  runOnWorker: (bug, inputs, context, workers: Workers) =>
    workers.addSuite({ bug, inputs, context }, inputs.proved),
  passes: (arming: Arming): arming is Armed => arming.armed,
  // A fault of the machine may have made the first step's run RED.
  expires: (bug, arming) => (!arming.armed && arming.reason === 'flaky' ? [prove(bug)] : []),
  describe: describeArming,
});
