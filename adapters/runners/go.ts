import { posix } from 'node:path';
import { go as ecosystem } from '../ecosystems/go/go.ts';
import { parseJsonLine } from '../lines.ts';
import { quote, shellWords } from '../shell.ts';
import { eachReportLine, MAX_LOG_LENGTH } from './report-file.ts';
import {
  operands,
  type Runner,
  type Selection,
  type TestResult,
  type TestStatus,
} from './runner.ts';

interface GoEvent {
  Action: string;
  Package?: string;
  Test?: string;
  Output?: string;
}

const STATUSES: Record<string, TestStatus> = { pass: 'passed', fail: 'failed', skip: 'skipped' };
const CHATTER = /^\s*(=== |--- PASS|PASS$)/m;

export const go: Runner = {
  name: 'go',
  ecosystem,
  staysInModule: true,
  compileError: /\[build failed\]/,
  testFile: /_test\.go$/,

  command(selection) {
    const folders = [...new Set(selection.files.map((file) => `./${posix.dirname(file)}`))];
    const packages = shellWords(folders.length > 0 ? folders : ['./...']);
    return `go test -json -count=1 -vet=off ${selection.args} ${filterOf(selection)} ${packages} > "$BAKEOFF_REPORT"`;
  },

  async read(path) {
    const tests: TestResult[] = [];
    const unfinished = new Set<string>();
    const report = { broken: false, log: '' };
    await eachReportLine(path, (line) => {
      const { Action, Package, Test, Output } = parseJsonLine<GoEvent>(line) ?? {
        Action: 'output',
        Output: `${line}\n`,
      };
      const [id, status] = [`${Package}::${Test}`, STATUSES[Action]];
      if (Output && !CHATTER.test(Output) && report.log.length < MAX_LOG_LENGTH)
        report.log += Output;
      if (Action === 'run') unfinished.add(id);
      if (status && unfinished.delete(id)) tests.push({ id, status });
      // A panic fails its test, and hides all that come after it.
      report.broken ||= /^panic: |\[(build|setup) failed\]/.test(Output ?? '');
    });
    return { tests, log: report.log, broken: report.broken || unfinished.size > 0 };
  },
};

/**
 * go runs packages, so the tests of a few files are picked by the names that those files declare.
 */
function filterOf({ files, match }: Selection): string {
  if (match || files.length === 0) return match ? `-run ${quote(match)}` : '';
  const names = `sed -nE 's/^func ((Test|Example|Fuzz)[^(]*)\\(.*/^\\1$/p' ${shellWords(operands(files))}`;
  return `-run "$(${names} | paste -sd'|' -)"`;
}
