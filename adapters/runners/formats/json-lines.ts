import { parseJsonLine } from '../../lines.ts';
import { eachReportLine } from '../report-file.ts';
import type { TestReport, TestResult } from '../runner.ts';

/**
 * What our own reporters write: {id, status} for each test, {broken: true} for a load error, and
 * {done: true} last, which a run that exits early never gets to.
 */
export async function readJsonLines(path: string): Promise<TestReport> {
  const tests: TestResult[] = [];
  const marks = { broken: false, done: false };
  await eachReportLine(path, (line) => {
    const result = parseJsonLine<TestResult | Partial<typeof marks>>(line) ?? { broken: true };
    if ('id' in result) tests.push(result);
    else Object.assign(marks, result);
  });
  return { tests, broken: marks.broken || !marks.done };
}
