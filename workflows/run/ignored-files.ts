import { findIgnoredFiles, mayIgnoreFiles } from '../../domain/attempt/ignored-files.ts';
import { missingPaths } from '../../domain/bench/candidates.ts';
import type { Cell } from '../../domain/bench/cell.ts';
import { getOrAdd, groupBy } from '../../domain/bench/maps.ts';
import { readCellState } from '../../domain/evidence/cell-state.ts';
import type { Build } from '../../pipeline/build.ts';
import { outputOf } from '../../pipeline/outcome.ts';
import { inspect } from '../../rules/inspect.ts';

/**
 * A line for each entry of `files` that an agent would ignore. Only cells that are still to be
 * driven count, so that stored attempts can always be scored and reported.
 */
export async function findFileProblems(cells: Cell[], build: Build): Promise<string[]> {
  const problems = new Map<string, string>();
  for (const [candidate, own] of groupBy(cells, (cell) => cell.candidate)) {
    if (missingPaths(candidate).length > 0) continue;
    if (!candidate.mcpProblem && !mayIgnoreFiles(candidate)) continue;
    const toDrive = own.filter((cell) => readCellState(cell).needsDrive);
    for (const cell of new Map(toDrive.map((one) => [one.bug, one])).values()) {
      if (candidate.mcpProblem) problems.set(candidate.key, candidate.mcpProblem);
      const resolved = outputOf(await build.resolve(inspect(cell.bug)));
      const ignored = resolved?.found ? await findIgnoredFiles(cell, resolved.baseline) : [];
      for (const [target, problem] of ignored)
        getOrAdd(problems, `${candidate.key} ${target}`, () => problem);
    }
  }
  return [...new Set(problems.values())];
}
