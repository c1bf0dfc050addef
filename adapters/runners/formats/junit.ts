import { NoReport, reportText } from '../report-file.ts';
import type { TestReport, TestResult } from '../runner.ts';

interface Element {
  '@name'?: string;
  '@classname'?: string;
  testsuites?: Element[];
  testsuite?: Element[];
  testcase?: Element[];
  failure?: unknown;
  error?: unknown;
  skipped?: unknown;
}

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
  if (testcase.failure !== undefined || testcase.error !== undefined)
    return { id, status: 'failed' };
  return { id, status: testcase.skipped === undefined ? 'passed' : 'skipped' };
}
