import { shellWords } from '../../adapters/text/shell.ts';
import type { Cell } from '../../domain/bench/cell.ts';
import type { Matrix } from '../../domain/bench/matrix.ts';

/**
 * A command line that can be pasted anywhere: for one cell, or else for the same choice of cells.
 */
export function commandFor(matrix: Matrix, name: string, cell?: Cell, ...more: string[]): string {
  const { bench, projects, choice } = matrix;
  const flags = {
    '--project': choice.project,
    '--bug': cell?.bug.label ?? choice.bug?.join(','),
    '--candidate': cell?.candidate.key ?? choice.candidate?.join(','),
    '--trial': cell ? (cell.trial > 1 ? cell.trial : undefined) : choice.trial,
    '--trials': cell ? undefined : choice.trials,
    '--round': cell?.round ?? choice.round,
    '--candidates': choice.candidates,
    '--repo-dir': projects[0]?.repoDir,
    '--results': bench.options.results,
    '--sandbox': bench.options.sandbox,
  };
  const given = Object.entries(flags).flatMap(([flag, value]) =>
    value === undefined ? [] : [flag, String(value)],
  );
  return shellWords(['bakeoff', '-C', bench.root, name, ...given, ...more]);
}
