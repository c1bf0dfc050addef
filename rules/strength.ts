import type { Bug } from '../domain/bench/project.ts';
import { judgingInputs } from '../domain/evidence/judging-inputs.ts';
import { strengthFile } from '../domain/evidence/verdicts.ts';
import { proofName } from '../domain/judge/scoring.ts';
import { measureStrength } from '../domain/judge/strength.ts';
import { defineRule } from '../pipeline/rule.ts';
import { arm } from './arm.ts';
import { testGates, testNeeds } from './prove.ts';

/**
 * Scores the real fix with each hunk left out in turn. An oracle that does not miss one would
 * accept half a fix.
 */
export const strength = defineRule({
  name: 'strength',
  version: 2,
  id: (bug: Bug) => bug.name,
  needs: (bug) => ({ arming: arm(bug), ...testNeeds(bug) }),
  gates: testGates,
  inputs: (bug, { arming, resolved, layer }) => ({
    bug: bug.name,
    proof: proofName(resolved, arming),
    ...judgingInputs(bug),
    install: layer.key,
  }),
  async run(bug, inputs, context) {
    const measured = await measureStrength({ bug, inputs, context }, inputs.arming);
    bug.proofs.addDocument(strengthFile(proofName(inputs.resolved, inputs.arming)), measured);
    return measured;
  },
});
