import { type AgentTests, tryAgentTests } from '../domain/attempt/agent-tests.ts';
import { findSandbox } from '../domain/bench/bench.ts';
import type { Bug } from '../domain/bench/project.ts';
import { testCommandIn } from '../domain/bench/prompt.ts';
import { digestTools } from '../domain/environment/tool-versions.ts';
import { judgingInputs } from '../domain/evidence/judging-inputs.ts';
import { defineRule } from '../pipeline/rule.ts';
import { inspect } from './inspect.ts';
import { install } from './install.ts';
import { snapshot } from './snapshot.ts';
import { warm } from './warm.ts';

/** Runs the test command of a bug's notes in an agent's sandbox, with no agent. */
export const agentTests = defineRule({
  name: 'agent-tests',
  version: 1,
  quiet: true,
  id: (bug: Bug) => bug.name,
  needs: (bug) => ({ resolved: inspect(bug), layer: install.baseline(bug) }),
  gates: (bug) => ({ worktree: snapshot(bug), buildCache: warm.baseline(bug) }),
  inputs: async (bug, { resolved, layer }) => ({
    command: testCommandIn(bug.notes),
    baseline: resolved.baseline,
    ...judgingInputs(bug),
    install: layer.key,
    tools: digestTools(bug.project),
    sandbox: (await findSandbox(bug.bench)).isolation,
  }),
  run: (bug, inputs, context) =>
    tryAgentTests({ bug, inputs: { ...inputs, givenLayer: inputs.layer }, context }),
  isFinal: ({ status }: AgentTests) => status !== 'broken',
  describe: ({ status }: AgentTests) => status,
});
