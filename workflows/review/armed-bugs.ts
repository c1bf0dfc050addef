import { readSolution, type Solution } from '../../domain/audit/solution.ts';
import type { Matrix } from '../../domain/bench/matrix.ts';
import type { Bug } from '../../domain/bench/project.ts';
import type { ResolvedBug } from '../../domain/bench/resolved-bug.ts';
import type { Armed } from '../../domain/judge/arming.ts';
import { outputOf } from '../../pipeline/outcome.ts';
import { arm } from '../../rules/arm.ts';
import { inspect } from '../../rules/inspect.ts';
import { Run, type RunOptions } from '../run/run.ts';
import type { Peek } from '../status/bug.ts';

/** A bug with all that its ticket is made from, and audited against. */
export interface ArmedBug {
  bug: Bug;
  resolved: ResolvedBug;
  arming: Armed;
  solution: Solution;
}

/** Undefined if the build has not armed it. */
export async function readArmedBug(bug: Bug, peek: Peek): Promise<ArmedBug | undefined> {
  const [resolved, arming] = [outputOf(peek(inspect(bug))), outputOf(peek(arm(bug)))];
  if (!resolved?.found || !arming?.armed) return undefined;
  return { bug, resolved, arming, solution: await readSolution(bug, resolved, arming.proof) };
}

/** Arms what is not armed yet, and gives notice of each bug that does not arm. */
export async function armBugs(
  matrix: Matrix,
  bugs: Bug[],
  options: RunOptions,
): Promise<ArmedBug[]> {
  const run = new Run({ ...matrix, bugs, cells: [] }, 'arm', options);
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
