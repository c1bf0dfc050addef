import type { Command, Workspace } from '../../adapters/sandbox/workspace.ts';
import { withServices } from '../environment/services.ts';
import { withWorkspace } from '../environment/workspaces.ts';
import type { TestContext } from '../judge/test-context.ts';
import { joinCommands } from './build-command.ts';

const STAMP = '"$TMPDIR/before-step"';
const LEFT_BY_CHECKS = "-name .git -o -iname '*cache*' -o -name '*.tsbuildinfo'";
const NEW_FILES = `find . '(' ${LEFT_BY_CHECKS} ')' -prune -o '(' -type f -o -empty ')' -newer ${STAMP} -print`;

/**
 * Runs the steps that a project takes before its tests, and gives those that build something: they
 * write files, or they work only with the services. Lint and type checks do neither.
 */
export function findBuildSteps(test: TestContext, steps: string[]): Promise<string[]> {
  const { bug, inputs, context } = test;
  const contents = { tree: inputs.worktree, layers: [inputs.layer, inputs.buildCache] };
  return withWorkspace(bug, contents, context, async (workspace) => {
    // A step of CI is written for a machine that is thrown away, and may do anything to it.
    if (!workspace.isSandboxed) return [];
    const kept: string[] = [];
    for (const step of steps) if (await builds(test, workspace, kept, step)) kept.push(step);
    return kept;
  });
}

async function builds(
  test: TestContext,
  workspace: Workspace,
  earlier: string[],
  step: string,
): Promise<boolean> {
  // The pause lets the file system's clock move on.
  await workspace.runTrusted(`touch ${STAMP} && sleep 0.1`);
  if (await succeeds(test, workspace, { script: step }))
    return succeeds(test, workspace, { script: `test -n "$(${NEW_FILES})"`, cwd: '.' });
  if (!test.bug.settings.services) return false;
  return withServices(test.bug, workspace, test.context, (running) =>
    succeeds(test, running.workspace, { script: joinCommands([...earlier, step]) }),
  );
}

async function succeeds(
  { bug, context: { signal } }: TestContext,
  workspace: Workspace,
  command: Pick<Command, 'script' | 'cwd'>,
): Promise<boolean> {
  const { cwd, env, timeoutMs } = bug.settings;
  const exit = await workspace.run({
    cwd,
    env: { CI: 'true', ...env },
    timeoutMs,
    signal,
    ...command,
  });
  signal.throwIfAborted();
  return exit.code === 0;
}
