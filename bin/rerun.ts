import { isUntouched, type Watchlist } from '../cache/watchlist.ts';
import type { Matrix } from '../rules/bench/matrix.ts';
import { stampOfInputs, watchCells } from '../rules/unchanged.ts';
import type { Finish, Request } from './execute.ts';
import { EXIT } from './exit.ts';
import { STARTED_IN } from './views/paths.ts';

/** What a command prints at its end, and its exit code. */
export interface Answer {
  text: string;
  exitCode: number;
}

interface Kept {
  inputs: string;
  watchlist: Watchlist;
  text: string;
}

/** Repeats what this very command said when it last had nothing to do, if nothing has changed since. */
export async function unlessUnchanged(
  matrix: Matrix,
  request: Request,
  work: () => Promise<{ finish: Finish; text: string }>,
): Promise<Answer> {
  const { memo } = matrix.bench.records;
  const question = JSON.stringify(['rerun', STARTED_IN, process.argv.slice(2)]);
  const inputs = mayRepeat(request) ? await stampOfInputs(matrix) : undefined;
  const kept = inputs ? memo.get<Kept>(question) : undefined;
  if (kept && kept.inputs === inputs && isUntouched(kept.watchlist))
    return { text: kept.text, exitCode: EXIT.done };

  // Taken before the work, so that a change made while it goes on is never taken as seen.
  const before = inputs && { inputs, watchlist: watchCells(matrix) };
  const { finish, text } = await work();
  if (before && isSettled(finish)) memo.set<Kept>(question, { ...before, text });
  return { text, exitCode: finish.exitCode };
}

/** Not if it hears from workers, or writes outside the bench. */
function mayRepeat({ target, flags, copies = {} }: Request): boolean {
  return target === 'summarize' && !flags.queue && !Object.values(copies).some(Boolean);
}

function isSettled({ run, survey, exitCode }: Finish): boolean {
  return (
    exitCode === EXIT.done && run.isIdle && survey.cells.every(({ state }) => state === 'scored')
  );
}
