import { PROGRAM_STAMP } from '../cache/memo.ts';
import { idOf } from '../domain/bench/projects.ts';
import { awaitsImport } from '../domain/evidence/cell-state.ts';
import { wantsCheck } from '../domain/evidence/signs.ts';
import {
  digestOfReport,
  type ReportRequest,
  reportFor,
  reportOutputs,
  writeReports,
} from '../domain/report/files.ts';
import { defineRule } from '../pipeline/rule.ts';
import { check } from './check.ts';
import { flag } from './flag.ts';

/** Renders every report from the stored evidence. */
export const summarize = defineRule({
  name: 'summarize',
  version: 8,
  quiet: true,
  overwrites: true,
  id: (request: ReportRequest) => idOf(request.projects),
  // A cell that cannot be scored is reported as such, and must not hold back the report.
  optionalNeeds: ({ matrix }) => [
    ...matrix.cells.filter((cell) => !awaitsImport(cell)).map(flag),
    ...matrix.cells.filter((cell) => wantsCheck(cell, matrix.decision.ladders)).map(check),
  ],
  inputs: (request) => ({ evidence: digestOfReport(reportFor(request)), bakeoff: PROGRAM_STAMP }),
  run: writeReports,
  outputs: reportOutputs,
});
