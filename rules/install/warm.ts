import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { digestOf } from '../../cache/digest.ts';
import { type Context, defineRule, type Task } from '../../pipeline/rule.ts';
import type { Bug } from '../bench/project.ts';
import { withWorkspace } from '../bench/workspaces.ts';
import { inspect } from '../inspect.ts';
import { snapshot, snapshotPath } from '../snapshot.ts';
import { install } from './install.ts';
import {
  emptyLayer,
  INSTALL_TIMEOUT_MS,
  keepLayer,
  LAYER_RULE,
  type Layer,
  layerPaths,
} from './layer.ts';
import type { Side } from './plan.ts';

function warmRule(side: Side): (bug: Bug) => Task<Layer, Layer> {
  return defineRule({
    name: 'warm',
    version: 1,
    id: (bug: Bug) => `${bug.name} (${side})`,
    needs: (bug) => ({ facts: inspect(bug), installed: install[side](bug) }),
    gates: (bug) => ({ worktree: snapshot(bug) }),
    inputs: (bug, { facts, installed }) => {
      const { warm: command } = facts.installs[side];
      const { cwd, env } = bug.settings;
      return command
        ? { warm: digestOf({ project: bug.project.id, command, cwd, env }), install: installed.key }
        : {};
    },
    async run(bug, { facts, installed, worktree }, context) {
      const { warm: command } = facts.installs[side];
      return command
        ? compileDependencies(bug, { command, installed, worktree }, context)
        : emptyLayer(context);
    },
    ...LAYER_RULE,
  });
}

/**
 * A build cache of the compiled dependencies. It holds none of the project's code, so bugs can share it and agents
 * may see it. It changes only how long a run takes, and so is in no key.
 */
export const warm = { baseline: warmRule('baseline'), fix: warmRule('fix') };

function compileDependencies(
  { project, settings }: Bug,
  { command, installed, worktree }: { command: string; installed: Layer; worktree: string },
  context: Context,
): Promise<Layer> {
  const contents = {
    snapshot: snapshotPath(project, worktree),
    layers: layerPaths(project, [installed]),
  };
  return withWorkspace(project, contents, context, async (workspace) => {
    const { cwd, env } = settings;
    const exit = await workspace.run({
      script: command,
      cwd,
      env,
      timeoutMs: INSTALL_TIMEOUT_MS,
      signal: context.signal,
    });
    context.signal.throwIfAborted();
    const isUsable = exit.code === 0 && existsSync(join(workspace.host.deps, 'build'));
    return isUsable ? keepLayer(project, workspace, ['deps/build'], context) : emptyLayer(context);
  });
}
