import type { Script, TestJob } from '../../adapters/ci/job.ts';
import { type Call, scriptOf } from '../../adapters/ecosystems/calls.ts';
import { runnerNamed } from '../../adapters/runners/index.ts';
import type { TestCall } from '../../adapters/runners/observed.ts';
import { type Followed, flatten, isInstall } from './follow-scripts.ts';

/** A run of tests by the project's own CI or scripts, and what led up to it. */
export interface ObservedRun extends TestCall {
  /** Undefined if it was a script outside CI. */
  job?: Omit<TestJob, 'steps'>;
  /** Every call before it, and those that started it. */
  calls: Call[];
  /** What ran before it and installs nothing: builds, migrations, and gates such as lint. */
  steps: Script[];
}

/** A step of a job, or a script, with the calls that it made. */
export interface Step {
  script: Script;
  calls: Followed[];
}

export function runsOf(steps: Step[]): ObservedRun[] {
  const all = flatten(steps.flatMap(({ calls }) => calls));
  return all.flatMap((call, index) => {
    const test = testAt(all, index);
    if (!test) return [];
    const own = steps.findIndex(({ calls }) => flatten(calls).includes(call));
    const earlier = steps.slice(0, own).flatMap(stepsOf);
    const inOwn = callsBefore(steps[own]?.calls ?? [], call)
      .filter(isPlain)
      .map(scriptOf);
    const calls = all.slice(0, index + 1).map(({ argv, cwd, env }) => ({ argv, cwd, env }));
    return { ...test, calls, steps: [...earlier, ...inOwn] };
  });
}

function testAt(calls: Followed[], index: number): TestCall | undefined {
  const test = calls[index]?.test;
  const inJob = runnerNamed(test?.runner)?.observed.inJob;
  if (!test || !inJob) return test;
  const settings = inJob(calls, index);
  return settings && { ...test, ...settings, targets: [] };
}

/** A whole step keeps its pipes and redirections, so it is taken apart only if it must be. */
function stepsOf({ script, calls }: Step): Script[] {
  const isWhole = calls.every((call) => isPlain(call) && call.argv[0] !== 'sudo');
  return isWhole ? [script] : calls.filter(isPlain).map(scriptOf);
}

function callsBefore(calls: Followed[], last: Followed): Followed[] {
  const index = calls.findIndex((call) => flatten([call]).includes(last));
  const holder = calls[index];
  return holder ? [...calls.slice(0, index), ...callsBefore(holder.inner, last)] : [];
}

function isPlain(call: Followed): boolean {
  return flatten([call]).every((one) => !one.test && !isInstall(one));
}
