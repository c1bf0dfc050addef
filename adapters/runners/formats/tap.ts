import { stripVTControlCharacters } from 'node:util';
import type { Parser, Result } from 'tap-parser';
import { MAX_LOG_LENGTH, reportText } from '../report-file.ts';
import type { TestFailure, TestReport, TestResult } from '../runner.ts';

export async function readTap(path: string): Promise<TestReport> {
  const tap = await import('tap-parser');
  const report: TestReport = { tests: [], broken: false };
  const parser = new tap.Parser();
  collect(parser, [], report.tests);
  const text = reportText(path);
  parser.end(text);
  report.log = text.replace(/^ *ok .*\n/gm, '').slice(-MAX_LOG_LENGTH);
  report.broken = parser.bailedOut !== false || parser.planEnd === -1;
  return report;
}

function collect(parser: Parser, parents: string[], tests: TestResult[]): void {
  parser.on('child', (child: Parser) => collect(child, [...parents, child.name], tests));
  let expected = 1;
  parser.on('assert', (result: Result) => {
    // A point out of sequence is something that a test printed.
    if (result.id && result.id !== expected) return;
    expected += 1;
    const outcome = result.ok ? 'passed' : 'failed';
    tests.push({
      id: [...parents, result.name].join(' > '),
      status: result.skip || result.todo ? 'skipped' : outcome,
      failure: result.ok ? undefined : failureOf(result.diag ?? {}),
    });
  });
}

/** TAP leaves these keys to each producer. ava has the difference under "details" or "values". */
function failureOf(diagnostics: Record<string, unknown>): TestFailure {
  const { message, details, values, at, stack, expected, actual } = diagnostics;
  const parts = Object.entries(details ?? values ?? {}).flat();
  const [wanted, got] = [expected, actual].map((value) => JSON.stringify(value));
  return {
    message: stripVTControlCharacters(parts.length > 0 ? parts.join('\n') : String(message ?? '')),
    trace: [at, stack].join('\n'),
    expected: wanted,
    actual: got,
  };
}
