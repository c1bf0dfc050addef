import { parseJsonLine } from '../../lines.ts';
import { eachReportLine } from '../report-file.ts';
import type { TestReport, TestResult } from '../runner.ts';

/** What our own reporters write: a line of {id, status} for each test, and {broken: true} for a load error. */
export async function readJsonLines(path: string): Promise<TestReport> {
  const report: TestReport = { tests: [], broken: false };
  await eachReportLine(path, (line) => {
    const result = parseJsonLine<TestResult | { broken: true }>(line);
    if (result && 'id' in result) report.tests.push(result);
    else report.broken = true;
  });
  return report;
}
