import type { Bug } from '../domain/bench/project.ts';
import type { Side } from '../domain/bench/resolved-bug.ts';
import { type Answers, askQuestion } from '../domain/environment/build-layer.ts';
import { installInputs } from '../domain/environment/install-plan.ts';
import { defineRule, type Task } from '../pipeline/rule.ts';
import { inspect } from './inspect.ts';
import { toolchainGates } from './toolchain.ts';

function requirementsRule(side: Side): (bug: Bug) => Task<Answers, Answers> {
  return defineRule({
    name: 'requirements',
    version: 1,
    quiet: true,
    shared: true,
    id: (bug: Bug) => `${bug.name} (${side})`,
    needs: (bug) => ({ resolved: inspect(bug) }),
    gates: toolchainGates,
    inputs(bug, { resolved }) {
      const { question, toolchain } = resolved.installs[side];
      return question ? installInputs(bug, question, toolchain) : {};
    },
    async run(bug, { resolved }, context): Promise<Answers> {
      const { question } = resolved.installs[side];
      return question ? askQuestion(bug, question, context) : {};
    },
    isFinal: (answers) => !answers.failure,
  });
}

/**
 * What a project requires, where only running its source tells. This is asked of each commit, and
 * all that give the same answer share an install.
 */
export const requirements = {
  baseline: requirementsRule('baseline'),
  fix: requirementsRule('fix'),
};
