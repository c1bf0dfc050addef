import { posix } from 'node:path';
import { parseJsonLine } from '../../text/lines.ts';
import { failureFromStack } from '../failure.ts';
import { NoReport, reportText } from '../report-file.ts';
import type { TestFailure, TestReport, TestResult } from '../runner.ts';

interface FileResult {
  name: string;
  status: string;
  assertionResults: {
    ancestorTitles: string[];
    title: string;
    status: string;
    failureMessages?: string[];
  }[];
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
  return file.assertionResults.map(({ ancestorTitles, title, status, failureMessages }) => ({
    id: `${posix.relative(root, file.name)}::${[...ancestorTitles.filter(Boolean), title].join(' > ')}`,
    status: status === 'passed' || status === 'failed' ? status : 'skipped',
    failure: failureMessages?.[0] ? failureOf(failureMessages[0]) : undefined,
  }));
}

/** jest's message starts with the matcher's name, and gives two short values a line each. */
function failureOf(text: string): TestFailure {
  const { message, trace } = failureFromStack(text);
  const [, expected, actual] = message.match(/^Expected: (?!not )(.*)\nReceived: (.*)$/m) ?? [];
  return { message: message.replace(/^Error: expect\(.*\n+/, ''), trace, expected, actual };
}
