import { posix } from 'node:path';
import { go as ecosystem } from '../ecosystems/go/go.ts';
import { parseJsonLine } from '../text/lines.ts';
import { quote, shellWords } from '../text/shell.ts';
import { MAX_FAILURE_LENGTH } from './failure.ts';
import { literal, namesOf, ownersOf } from './ids.ts';
import { joinWords } from './plain.ts';
import { eachReportLine, MAX_LOG_LENGTH } from './report-file.ts';
import {
  after,
  operands,
  type Runner,
  type Selection,
  type TestFailure,
  type TestResult,
  type TestStatus,
} from './runner.ts';

interface GoEvent {
  Action: string;
  Package?: string;
  Test?: string;
  Output?: string;
  FailedBuild?: string;
}

const STATUSES: Record<string, TestStatus> = { pass: 'passed', fail: 'failed', skip: 'skipped' };
const CHATTER = /^\s*(=== |--- PASS|PASS$)/m;

/** Before 1.24, go writes this as plain text. All that a test prints is wrapped in an event. */
const FAILED_BUILD = /^FAIL\s+(\S+) \[(?:build|setup) failed\]$/;

export const go: Runner = {
  name: 'go',
  ecosystem,
  staysInModule: true,
  observed: {
    argumentsOf: after('go test', 'gotestsum', 'gotest', 'richgo test'),
    decidedFlags: /^--(?!tags|race)|^-(count|run|bench.*|shuffle|vet|timeout|f|.*profile)$/,
    wideningFlags: /^--?tags/,
    folder: 'build',
  },
  testFile: /_test\.go$/,

  command(selection) {
    const chosen = `${filterOf(selection)} ${shellWords(packagesOf(selection))}`;
    return `go test -json -count=1 -vet=off ${selection.args} ${chosen} > "$BAKEOFF_REPORT"`;
  },

  plain: {
    write: ({ args }) => joinWords('go test', args, './...'),
    narrow: (command, file) =>
      /\bgo test .*\.\/\.\.\.$/.test(command)
        ? command.slice(0, -'...'.length) + quote(posix.dirname(file))
        : undefined,
  },

  async read(path) {
    const reading = new Reading();
    await eachReportLine(path, (line) => reading.take(eventOf(line)));
    const { tests, log, compileFailed } = reading;
    const unloaded = reading.unloaded();
    return { tests, log, compileFailed, unloaded, broken: compileFailed || unloaded.length > 0 };
  },
};

function eventOf(line: string): GoEvent {
  const event = parseJsonLine<GoEvent>(line);
  if (event) return event;
  const failed = line.match(FAILED_BUILD)?.[1];
  const Output = `${line}\n`;
  if (!failed) return { Action: 'output', Output };
  return { Action: 'fail', Package: failed, FailedBuild: failed, Output };
}

class Reading {
  readonly tests: TestResult[] = [];
  log = '';
  compileFailed = false;
  private readonly unfinished = new Set<string>();
  private readonly outputs = new Map<string, string>();
  private readonly started = new Set<string>();
  private readonly stopped = new Set<string>();

  take(event: GoEvent): void {
    const { Action, Output, FailedBuild } = event;
    if (Output && !CHATTER.test(Output) && this.log.length < MAX_LOG_LENGTH) this.log += Output;
    this.compileFailed ||= Action === 'build-fail' || FailedBuild !== undefined;
    if (event.Package) this.follow(event.Package, event);
  }

  unloaded(): string[] {
    return [...new Set([...this.stopped, ...ownersOf([...this.unfinished])])];
  }

  private follow(name: string, { Action, Test, Output = '' }: GoEvent): void {
    const [id, status] = [`${name}::${Test}`, STATUSES[Action]];
    if (Action === 'run') {
      this.unfinished.add(id);
      this.started.add(name);
    }
    const output = this.outputs.get(id) ?? '';
    if (Test && output.length < MAX_FAILURE_LENGTH) this.outputs.set(id, output + Output);
    if (status && this.unfinished.delete(id))
      this.tests.push({ id, status, failure: status === 'failed' ? failureOf(output) : undefined });
    if (status) this.outputs.delete(id);
    const failedBeforeTests = Action === 'fail' && !this.started.has(name);
    // A panic fails its test, and hides all that come after it.
    if (failedBeforeTests || Output.startsWith('panic: ')) this.stopped.add(name);
  }
}

/** A test's first message starts with its file and line, and goes on in lines that are indented more. */
function failureOf(output: string): TestFailure {
  const [trace, message = ''] = output.match(/^ +\S+\.go:\d+: (.*(?:\n {8}.*)*)/m) ?? [];
  if (trace) return { message: message.replace(/^ {8}/gm, ''), trace };
  return { message: output.match(/^panic: .*?(?= \[recovered|$)/m)?.[0] ?? '', trace: output };
}

function packagesOf({ files, ids }: Selection): string[] {
  if (ids?.length) return ownersOf(ids);
  if (files.length === 0) return ['./...'];
  return [...new Set(files.map((file) => `./${posix.dirname(file)}`))];
}

/**
 * go runs packages, so the tests of a few files are picked by the names that those files declare.
 */
function filterOf({ files, match, ids }: Selection): string {
  if (ids?.length) return `-run ${quote(namesOf(ids).map(patternFor).join('|'))}`;
  if (match || files.length === 0) return match ? `-run ${quote(match)}` : '';
  const names = `sed -nE 's/^func ((Test|Example|Fuzz)[^(]*)\\(.*/^\\1$/p' ${shellWords(operands(files))}`;
  return `-run "$(${names} | paste -sd'|' -)"`;
}

/** go matches each level of a subtest's name by itself. */
function patternFor(name: string): string {
  const levels = name.split('/').map((level) => `^${literal(level)}$`);
  return levels.join('/');
}
