import type { Command, Workspace } from '../../adapters/sandbox/workspace.ts';
import { withServices } from '../environment/services.ts';
import { withWorkspace } from '../environment/workspaces.ts';
import type { TestContext } from '../judge/test-context.ts';
import { joinCommands } from './build-command.ts';

const LEFT_BY_CHECKS = ['.git', '.turbo', '.nx', '*[Cc]ache*', '*.log', '*.tsbuildinfo'];
const PRUNED = LEFT_BY_CHECKS.map((name) => `-name '${name}'`).join(' -o ');
const LIST_PATHS = `find . '(' ${PRUNED} ')' -prune -o -print | LC_ALL=C sort`;
const BEFORE = '"$TMPDIR/before-step"';

/** One command that is named for a check. It would only be found to build nothing, and slowly. */
const PLAIN_CHECK =
  /^[^\n&;]*\b(lint|eslint|prettier|type-?check|mypy|ruff|flake8|clippy)\b[^\n&;]*$/;

/**
 * Runs the steps that a project takes before its tests, and gives those that build something: they
 * make files, or they work only with the services. Lint and type checks do neither.
 */
export function findBuildSteps(test: TestContext, steps: string[]): Promise<string[]> {
  const { bug, inputs, context } = test;
  const contents = { tree: inputs.worktree, layers: [inputs.layer, inputs.buildCache] };
  return withWorkspace(bug, contents, context, async (workspace) => {
    // A step of CI is written for a machine that is thrown away, and may do anything to it.
    if (!workspace.isSandboxed) return [];
    const kept: string[] = [];
    for (const step of steps.filter((one) => !PLAIN_CHECK.test(one.replace(/^\(cd \S+ && /, ''))))
      if (await builds(test, workspace, kept, step)) kept.push(step);
    return kept;
  });
}

async function builds(
  test: TestContext,
  workspace: Workspace,
  earlier: string[],
  step: string,
): Promise<boolean> {
  await workspace.runTrusted(`${LIST_PATHS} > ${BEFORE}`);
  if (await succeeds(test, workspace, { script: step })) {
    const hasNewPaths = `${LIST_PATHS} | LC_ALL=C comm -13 ${BEFORE} - | grep -q .`;
    return succeeds(test, workspace, { script: hasNewPaths, cwd: '.' });
  }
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
