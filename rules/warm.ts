import { digestOf } from '../cache/digest.ts';
import type { Bug } from '../domain/bench/project.ts';
import type { Side } from '../domain/bench/resolved-bug.ts';
import { compileDependencies, emptyLayer } from '../domain/environment/build-layer.ts';
import type { Layer } from '../domain/environment/layer.ts';
import { defineRule, type Task } from '../pipeline/rule.ts';
import { inspect } from './inspect.ts';
import { install, LAYER_RULE } from './install.ts';
import { snapshot } from './snapshot.ts';

function warmRule(side: Side): (bug: Bug) => Task<Layer, Layer> {
  return defineRule({
    name: 'warm',
    version: 1,
    quiet: true,
    describe: () => 'dependencies compiled',
    id: (bug: Bug) => `${bug.name} (${side})`,
    needs: (bug) => ({ resolved: inspect(bug), installed: install[side](bug) }),
    gates: (bug) => ({ worktree: snapshot(bug) }),
    inputs: (bug, { resolved, installed }) => {
      const { warm: command, warmsOwnCode } = resolved.installs[side];
      if (!command) return {};
      const { cwd, env } = bug.settings;
      return {
        warm: digestOf({ project: bug.project.id, command, cwd, env }),
        install: installed.key,
        ...(warmsOwnCode && { baseline: resolved.baseline }),
      };
    },
    async run(bug, { resolved, installed, worktree }, context) {
      const { warm: command, warmsOwnCode } = resolved.installs[side];
      return command
        ? compileDependencies(bug, { command, warmsOwnCode, installed, worktree }, context)
        : emptyLayer(context);
    },
    ...LAYER_RULE,
  });
}

/**
 * A build cache of the compiled dependencies. It holds none of the project's code, so bugs can
 * share it and agents may see it. One that holds a baseline's code is that baseline's alone.
 * It changes only how long a run takes, and so is in no key.
 */
export const warm = { baseline: warmRule('baseline'), fix: warmRule('fix') };
