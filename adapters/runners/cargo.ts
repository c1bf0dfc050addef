import { posix } from 'node:path';
import { packageOf, rust } from '../ecosystems/rust/rust.ts';
import { shellWords } from '../shell.ts';
import { eachReportLine, MAX_LOG_LENGTH } from './report-file.ts';
import type { Runner, Selection, TestResult, TestStatus } from './runner.ts';

const STATUSES: Record<string, TestStatus> = { ok: 'passed', FAILED: 'failed', ignored: 'skipped' };

const TARGET = /^\s+(?:Running (?:unittests )?(\S+) \(.*\/([^/]+)-[0-9a-f]+\)|Doc-tests (\S+))$/;
const CRASH = /^error: could not compile|process didn't exit successfully/;
const LISTED = /^(.+): test$/;
const RESULT =
  /^test (.+?)(?: - (?:should panic|compile fail|compile))? \.\.\. (ok|FAILED|ignored)/;

export const cargo: Runner = {
  name: 'cargo',
  ecosystem: rust,
  compileError: /error: could not compile/,
  testFile: /\.rs$/,

  /**
   * The tests are listed first, so that a line which a test prints cannot pass for another test.
   */
  command(selection) {
    const filter = selection.match ? shellWords([selection.match]) : '';
    const runs = targetsOf(selection).map((target) => {
      const test = `cargo test --no-fail-fast ${shellWords(target)} ${selection.args} --`;
      return `${test} --list && ${test} ${filter} || code=1`;
    });
    // The line that names a target is on stderr, and its results are on stdout.
    return `code=0; { ${runs.join('; ')}; } > "$BAKEOFF_REPORT" 2>&1; exit $code`;
  },

  async read(path) {
    const reading = new Reading();
    await eachReportLine(path, (line) => reading.take(line));
    return {
      tests: reading.tests,
      broken: reading.crashed || reading.part !== 'between',
      log: reading.log,
    };
  },
};

/**
 * Follows cargo's text. Only a line in a target's results, about a test that was listed, counts.
 */
class Reading {
  readonly tests: TestResult[] = [];
  part: 'between' | 'results' | 'failures' = 'between';
  crashed = false;
  log = '';
  private readonly listed = new Set<string>();
  private target = '';

  take(line: string): void {
    const [, name = '', result = ''] = line.match(RESULT) ?? [];
    const status = STATUSES[result];
    if (status && this.part === 'results' && this.listed.has(name))
      this.tests.push({ id: idOf(this.target, name), status });
    if (this.part === 'between') this.takeHeading(line);
    this.followParts(line);
    if (result !== 'ok' && !LISTED.test(line))
      this.log = `${this.log}${line}\n`.slice(-MAX_LOG_LENGTH);
  }

  private takeHeading(line: string): void {
    const [heading, source, crate, documented] = line.match(TARGET) ?? [];
    if (heading) this.target = documented ? `${documented} doc` : `${crate} ${source}`;
    if (LISTED.test(line)) this.listed.add(line.replace(LISTED, '$1'));
  }

  private followParts(line: string): void {
    const isCrash = CRASH.test(line);
    this.crashed ||= isCrash;
    if (/^running \d+ tests?$/.test(line)) this.part = 'results';
    else if (line === 'failures:' && this.part === 'results') this.part = 'failures';
    else if (isCrash || line.startsWith('test result: ')) this.part = 'between';
  }
}

/** A doctest's name holds its line, which any fix above it moves. */
function idOf(target: string, name: string): string {
  return `${target}::${name.replace(/ ?\(line \d+\)$/, '')}`;
}

/** The arguments that choose the test targets which hold the files, one list for each package. */
function targetsOf({ files, paths }: Selection): string[][] {
  if (files.length === 0) return [['--workspace']];
  const packages = [...new Set(files.map((file) => packageOf(file, paths)))];
  return packages.map((folder) => {
    const own = files
      .filter((file) => packageOf(file, paths) === folder)
      .map((file) => posix.relative(folder, file));
    const flags = own.map((file) =>
      targetOf(file, (path) => paths.includes(posix.join(folder, path))),
    );
    const chosen = flags.includes('--tests') ? ['--tests'] : [...new Set(flags)];
    return [`--manifest-path=${posix.join(folder, 'Cargo.toml')}`, ...chosen];
  });
}

function targetOf(file: string, exists: (path: string) => boolean): string {
  const name = file.match(/^tests\/([^/]+)\.rs$/)?.[1];
  if (name && !exists('tests/tests.rs') && !exists('tests/main.rs')) return `--test=${name}`;
  return file.startsWith('src/') && exists('src/lib.rs') && !exists('src/main.rs')
    ? '--lib'
    : '--tests';
}
