import { parseJsonLine } from '../../text/lines.ts';
import { eachReportLine } from '../report-file.ts';
import type { TestReport, TestResult } from '../runner.ts';

interface Mark {
  broken?: boolean;
  unloaded?: string;
  done?: boolean;
}

/**
 * What our own reporters write: {id, status} for each test, {broken: true, unloaded: file} for a
 * load error, and {done: true} last, which a run that exits early never gets to.
 */
export async function readJsonLines(path: string): Promise<TestReport> {
  const tests: TestResult[] = [];
  const unloaded = new Set<string>();
  const marks = { broken: false, done: false };
  await eachReportLine(path, (line) => {
    const result = parseJsonLine<TestResult | Mark>(line) ?? { broken: true };
    if ('id' in result) tests.push(result);
    else Object.assign(marks, result);
    if ('unloaded' in result && result.unloaded) unloaded.add(String(result.unloaded));
  });
  return { tests, unloaded: [...unloaded], broken: marks.broken || !marks.done };
}
