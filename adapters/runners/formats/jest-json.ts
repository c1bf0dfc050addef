import { posix } from 'node:path';
import { parseJsonLine } from '../../lines.ts';
import { NoReport, reportText } from '../report-file.ts';
import type { TestReport, TestResult } from '../runner.ts';

interface FileResult {
  name: string;
  status: string;
  assertionResults: { ancestorTitles: string[]; title: string; status: string }[];
}

/** The JSON that jest writes, and vitest after it. */
export async function readJestJson(path: string, { root }: { root: string }): Promise<TestReport> {
  const files = parseJsonLine<{ testResults?: FileResult[] }>(reportText(path))?.testResults;
  if (!Array.isArray(files)) throw new NoReport('no-report');
  // A file that could not be imported has failed, though none of its tests has.
  const failedToLoad = ({ status, assertionResults }: FileResult): boolean =>
    status === 'failed' && !assertionResults.some((test) => test.status === 'failed');
  const unloaded = files.filter(failedToLoad).map((file) => posix.relative(root, file.name));
  const tests = files.flatMap((file) => testsIn(file, root));
  return { tests, unloaded, broken: unloaded.length > 0 };
}

function testsIn(file: FileResult, root: string): TestResult[] {
  return file.assertionResults.map(({ ancestorTitles, title, status }) => ({
    id: `${posix.relative(root, file.name)}::${[...ancestorTitles.filter(Boolean), title].join(' > ')}`,
    status: status === 'passed' || status === 'failed' ? status : 'skipped',
  }));
}
