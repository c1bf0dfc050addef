import type { Bug } from '../../domain/bench/project.ts';
import type { ResolvedBug } from '../../domain/bench/resolved-bug.ts';
import type { TestInputs } from '../../domain/judge/test-context.ts';
import type { Build, BuildOptions } from '../../pipeline/build.ts';
import { type Outcome, rootOf } from '../../pipeline/outcome.ts';
import type { Context, Task } from '../../pipeline/rule.ts';
import { testGates, testNeeds } from '../../rules/prove.ts';

// For work that is done outside any rule, as by a worker or an exported verifier.

export async function makeTestInputs(
  build: Build,
  bug: Bug,
  resolved: ResolvedBug,
): Promise<TestInputs> {
  const tasks = { ...testNeeds(bug), ...testGates(bug) };
  return {
    resolved,
    layer: await make(build, tasks.layer),
    worktree: await make(build, tasks.worktree),
    givenLayer: await make(build, tasks.givenLayer),
    buildCache: await make(build, tasks.buildCache),
  };
}

async function make<Passed>(build: Build, task: Task<unknown, Passed>): Promise<Passed> {
  const outcome = await build.resolve(task);
  if (outcome.status === 'done' && outcome.passed) return outcome.output as Passed;
  throw failureOf(task, outcome);
}

export function failureOf(task: Task, outcome: Outcome | undefined): Error {
  const root = rootOf(outcome);
  const { name } = outcome?.status === 'unmet' ? outcome.cause : task;
  return root?.status === 'failed' ? root.error : new Error(`${name} failed.`);
}

export function contextOf({
  signal,
  listener,
}: Pick<BuildOptions, 'signal' | 'listener'>): Context {
  return {
    key: { rule: 'order', version: 1, inputs: {} },
    signal,
    progress() {},
    notice: (text) => listener({ type: 'notice', text }),
  };
}
