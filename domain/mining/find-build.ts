import { withServices } from '../environment/services.ts';
import { withWorkspace } from '../environment/workspaces.ts';
import type { TestContext } from '../judge/test-context.ts';

/** How a step ends that succeeds and leaves nothing behind. */
const WROTE_NOTHING = 96;

const STAMP = '"$TMPDIR/before-step"';
const NEW_FILES = `find "$BAKEOFF_ROOT" '(' -name .git -o -iname '*cache*' -o -name '*.tsbuildinfo' ')' -prune -o -type f -newer ${STAMP} -print`;

/**
 * Runs the steps that a project takes before its tests, and gives those that build something: they
 * write files, or they work only with the services. Lint and type checks do neither.
 */
export function findBuildSteps(
  { bug, inputs, context }: TestContext,
  steps: string[],
): Promise<string[]> {
  const { cwd, env, services, timeoutMs } = bug.settings;
  const contents = { tree: inputs.worktree, layers: [inputs.layer, inputs.buildCache] };
  return withWorkspace(bug, contents, context, async (workspace) => {
    const variables = { CI: 'true', BAKEOFF_ROOT: workspace.inside.workspace, ...env };
    const usual = { cwd, env: variables, timeoutMs, signal: context.signal };
    const kept: string[] = [];
    for (const step of steps) {
      const script = `touch ${STAMP}; sleep 0.1; ${step} || exit 1; test -n "$(${NEW_FILES})" || exit ${WROTE_NOTHING}`;
      const { code } = await workspace.run({ ...usual, script });
      const served =
        code === 1 &&
        services &&
        (await withServices(bug, workspace, context, (running) =>
          running.workspace.run({ ...usual, script: [...kept, step].join(' && ') }),
        ));
      if (code === 0 || (served && served.code === 0)) kept.push(step);
      context.signal.throwIfAborted();
    }
    return kept;
  });
}
