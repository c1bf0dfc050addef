import { quickHash } from '../cache/digest.ts';
import { type Cell, resultPath } from '../domain/bench/cell.ts';
import { RESULT_FILE } from '../domain/evidence/cell-state.ts';
import { readResultText, writeResult } from '../domain/report/results.ts';
import { defineRule } from '../pipeline/rule.ts';

/** Writes a cell's result file from its stored evidence. Ask for it once that is complete. */
export const result = defineRule({
  name: 'result',
  version: 1,
  quiet: true,
  overwrites: true,
  id: (cell: Cell) => cell.name,
  inputs: (cell) => ({
    evidence: quickHash(readResultText(cell) ?? ''),
    location: quickHash(resultPath(cell)),
  }),
  run: async (cell) => writeResult(cell),
  outputs: (cell) => ({ [RESULT_FILE]: resultPath(cell) }),
});
