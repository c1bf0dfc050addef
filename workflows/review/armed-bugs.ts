import { readSolution, type Solution } from '../../domain/audit/solution.ts';
import type { Matrix } from '../../domain/bench/matrix.ts';
import type { Bug } from '../../domain/bench/project.ts';
import type { ResolvedBug } from '../../domain/bench/resolved-bug.ts';
import type { Armed } from '../../domain/judge/arming.ts';
import { withoutLeftOut } from '../../domain/judge/left-out.ts';
import { outputOf } from '../../pipeline/outcome.ts';
import { inspect } from '../../rules/inspect.ts';
import { prove } from '../../rules/prove.ts';
import { Run, type RunOptions } from '../run/run.ts';
import { type Goal, goalOf } from '../run/targets.ts';
import type { Peek } from '../status/bug.ts';

/** A bug with all that its ticket is made from, and audited against. */
export interface ArmedBug {
  bug: Bug;
  resolved: ResolvedBug;
  arming: Armed;
  solution: Solution;
}

const FIRST_STEP: Goal = { ...goalOf('arm'), bugTasks: (bug) => [prove(bug)] };

/** Undefined if the build has not proved its oracle, or if all that it proved is left out. */
export async function readArmedBug(bug: Bug, peek: Peek): Promise<ArmedBug | undefined> {
  const [resolved, proved] = [outputOf(peek(inspect(bug))), outputOf(peek(prove(bug)))];
  if (!resolved?.found || !proved?.armed) return undefined;
  const arming = withoutLeftOut(proved, bug);
  if (arming.proof.fail_to_pass.length === 0) return undefined;
  return { bug, resolved, arming, solution: await readSolution(bug, resolved, arming.proof) };
}

/** Takes the first step of arming where it is missing, and gives notice of each bug that fails it. */
export async function armBugs(
  matrix: Matrix,
  bugs: Bug[],
  options: RunOptions,
): Promise<ArmedBug[]> {
  const run = new Run({ ...matrix, bugs, cells: [] }, 'arm', options, FIRST_STEP);
  await run.doFreeWork();
  options.signal.throwIfAborted();
  const armed: ArmedBug[] = [];
  for (const bug of bugs) {
    const one = await readArmedBug(bug, run.peek);
    if (one) armed.push(one);
    else
      options.listener({
        type: 'notice',
        text: `${bug.label} is left out, since it does not arm. "bakeoff arm" says why.`,
      });
  }
  return armed;
}
