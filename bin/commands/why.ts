import type { Command } from 'commander';
import { idOf } from '../../domain/bench/projects.ts';
import { roundsSentence } from '../../domain/bench/rounds.ts';
import { readEvidence } from '../../domain/evidence/cell-state.ts';
import { recordedCells, scopeOf } from '../../domain/report/scope.ts';
import { readWhy } from '../../domain/report/why/why.ts';
import { matrixCommand, matrixFrom, type SharedFlags } from '../flags.ts';
import { print, printJson } from '../views/print.ts';
import { paragraphs } from '../views/text.ts';
import { whyText } from '../views/why.ts';

export function whyCommand(): Command {
  return matrixCommand('why', 'say why attempts failed, and what to try; only reads').action(why);
}

async function why(flags: SharedFlags): Promise<void> {
  const matrix = await matrixFrom(flags, { readOnly: true });
  const cells = recordedCells({ ...scopeOf(matrix, true), candidates: matrix.known });
  const evidence = cells
    .filter(({ trial }) => trial === (flags.trial ?? trial) && trial <= (flags.trials ?? trial))
    .flatMap((cell) => readEvidence(cell) ?? []);
  const found = readWhy(evidence, flags.candidate && matrix.candidates);
  if (flags.json) printJson({ ok: true, project: idOf(matrix.projects), ...found });
  else print(paragraphs([roundsSentence(cells), whyText(found, matrix.projects, flags.round)]));
}
