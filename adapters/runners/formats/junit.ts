import { MAX_FAILURE_LENGTH } from '../failure.ts';
import { NoReport, reportText } from '../report-file.ts';
import type { TestFailure, TestReport, TestResult } from '../runner.ts';

interface Element {
  '@name'?: string;
  '@classname'?: string;
  testsuites?: Element[];
  testsuite?: Element[];
  testcase?: Element[];
  failure?: Problem | Problem[];
  error?: Problem | Problem[];
  skipped?: unknown;
}

type Problem = string | { '@message'?: string; '@type'?: string; '#text'?: string };

const LISTS = ['testsuites', 'testsuite', 'testcase'];

/** Reads one JUnit XML document, or several in a row. */
export async function readJunit(path: string): Promise<TestReport> {
  const { XMLParser } = await import('fast-xml-parser');
  const parser = new XMLParser({
    ignoreAttributes: false,
    attributeNamePrefix: '@',
    trimValues: false,
    htmlEntities: true,
    stopNodes: ['*.system-out', '*.system-err', '*.failure', '*.error', '*.properties'],
    isArray: (name) => LISTS.includes(name),
  });
  const text = reportText(path);
  try {
    const root = parser.parse(text) as Element;
    return { tests: testsIn(root), broken: !root.testsuite && !root.testsuites };
  } catch {
    throw new NoReport('no-report');
  }
}

function testsIn(element: Element): TestResult[] {
  const suites = [...(element.testsuites ?? []), ...(element.testsuite ?? [])];
  return [...(element.testcase ?? []).map(resultOf), ...suites.flatMap(testsIn)];
}

function resultOf(testcase: Element): TestResult {
  const id = [testcase['@classname'], testcase['@name']].filter(Boolean).join('::');
  const [problem] = [testcase.failure ?? testcase.error].flat();
  if (problem !== undefined) return { id, status: 'failed', failure: failureOf(problem) };
  return { id, status: testcase.skipped === undefined ? 'passed' : 'skipped' };
}

/** The text inside is left as it is written, for speed, so the message comes from the attributes. */
function failureOf(problem: Problem): TestFailure {
  if (typeof problem === 'string')
    return { message: '', trace: problem.slice(0, MAX_FAILURE_LENGTH) };
  const message = [problem['@type'], problem['@message']].filter(Boolean).join(': ');
  const [, expected, actual] = message.match(/expected: ?<(.*)> but was: ?<(.*)>$/s) ?? [];
  return {
    message,
    trace: String(problem['#text']).slice(0, MAX_FAILURE_LENGTH),
    expected,
    actual,
  };
}
