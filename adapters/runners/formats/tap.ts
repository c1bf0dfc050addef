import { stripVTControlCharacters } from 'node:util';
import type { Parser, Result } from 'tap-parser';
import { MAX_LOG_LENGTH, reportText } from '../report-file.ts';
import type { TestFailure, TestReport, TestResult } from '../runner.ts';
import { splitStreams } from './tap-streams.ts';

export async function readTap(path: string): Promise<TestReport> {
  const text = reportText(path);
  return readStreams([text], text);
}

/** For a command of the user's own, which may write several streams in a row. */
export async function readTapStreams(path: string): Promise<TestReport> {
  const text = reportText(path);
  return readStreams(splitStreams(text), text);
}

async function readStreams(streams: string[], text: string): Promise<TestReport> {
  const tap = await import('tap-parser');
  const log = text.replace(/^ *ok .*\n/gm, '').slice(-MAX_LOG_LENGTH);
  const report: TestReport = { tests: [], broken: false, log };
  for (const stream of streams) {
    const parser = new tap.Parser();
    collect(parser, [], report.tests);
    parser.end(stream);
    // The parser makes up a plan for a stream that has nothing.
    const isCutShort = !/^1\.\.\d/m.test(stream) || parser.count < parser.planEnd;
    report.broken ||= parser.bailedOut !== false || isCutShort;
  }
  return report;
}

function collect(parser: Parser, parents: string[], tests: TestResult[]): void {
  parser.on('child', (child: Parser) => collect(child, [...parents, child.name], tests));
  let expected = 1;
  parser.on('assert', (result: Result) => {
    // A point out of sequence is something that a test printed.
    if (result.id && result.id !== expected) return;
    const name = result.name || `test ${expected}`;
    expected += 1;
    const outcome = result.ok ? 'passed' : 'failed';
    tests.push({
      id: [...parents, name].join(' > '),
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
