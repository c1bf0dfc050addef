import { posix } from 'node:path';
import { packageOf, rust } from '../ecosystems/rust/rust.ts';
import { shellWords } from '../text/shell.ts';
import { MAX_FAILURE_LENGTH } from './failure.ts';
import { namesOf, ownersOf } from './ids.ts';
import { byAdding, joinWords } from './plain.ts';
import { eachReportLine, MAX_LOG_LENGTH } from './report-file.ts';
import {
  after,
  COMPILE_FAILED,
  type Runner,
  type Selection,
  type TestFailure,
  type TestResult,
  type TestStatus,
} from './runner.ts';

const STATUSES: Record<string, TestStatus> = { ok: 'passed', FAILED: 'failed', ignored: 'skipped' };

const TARGET = /^\s+(?:Running (?:unittests )?(\S+) \(.*\/([^/]+)-[0-9a-f]+\)|Doc-tests (\S+))$/;
const CRASH = /^error: could not compile|process didn't exit successfully/;
const UNCOMPILED = /^error: could not compile `([^`]+)`/;
const LISTED = /^(.+): test$/;
const RESULT =
  /^test (.+?)(?: - (?:should panic|compile fail|compile))? \.\.\. (ok|FAILED|ignored)/;

const AFTER_CARGO = after('cargo test', 'cargo nextest run', 'cargo llvm-cov', 'cargo tarpaulin');

const MEMBERS = "cargo tree --workspace --depth 0 --prefix none | cut -d' ' -f1";

/** One `cargo test`: the flag that chooses its packages, those for its targets, and its filter. */
interface Step {
  scope: string;
  targets: string[];
  filter: string[];
}

export const cargo: Runner = {
  name: 'cargo',
  ecosystem: rust,
  observed: {
    argumentsOf: (argv) => AFTER_CARGO(argv.filter((word) => !word.startsWith('+'))),
    decidedFlags: /^(?!(--(all-|no-default-)?features|-F)$)/,
    wideningFlags: /^--(all-)?features|^-F/,
    folder: 'build',
  },
  testFile: /\.rs$/,

  command(selection) {
    const steps = stepsOf(selection).map((step) => scriptFor(step, selection.args));
    // The line that names a target is on stderr, and its results are on stdout.
    const run = `{ ${steps.join('; ')}; } > "$BAKEOFF_REPORT" 2>&1`;
    const verdict = `test $compiled = yes || exit ${COMPILE_FAILED}; exit $code`;
    return `code=0; compiled=yes; ${run}; ${verdict}`;
  },

  plain: {
    write: ({ args }) => joinWords('cargo test --workspace', args),
    // A filter on names: every target is built, and the tests of a module with the file's name run.
    narrow: byAdding('cargo test', (file) => [`${posix.parse(file).name}::`]),
  },

  async read(path, { exitCode }) {
    const reading = new Reading();
    await eachReportLine(path, (line) => reading.take(line));
    reading.end();
    const { tests, crashed, log } = reading;
    const compileFailed = exitCode === COMPILE_FAILED;
    const unloaded = [...reading.unloaded];
    return { tests, log, compileFailed, unloaded, broken: crashed || compileFailed };
  },
};

/**
 * The tests are listed first, so that a line which a test prints cannot pass for another test. Only
 * if that fails does a step that runs no test say whether the code compiles.
 */
function scriptFor(step: Step, args: string): string {
  const { scope, targets, filter } = step;
  const test = `cargo test --no-fail-fast ${shellWords([scope, ...targets])} ${args} --`;
  // cargo refuses --no-run with --doc.
  const built = targets.map((target) => (target === '--doc' ? '--lib' : target));
  const compile = `cargo test --no-run ${shellWords([scope, ...built])} ${args} >/dev/null 2>&1`;
  const run = `${test} ${shellWords(filter)} || code=1`;
  const others = scope === '--workspace' ? `${eachMember(step, args)}; ` : '';
  return `if ${test} --list || ${compile}; then ${run}; else compiled=no; ${others}fi`;
}

/** cargo runs no test at all if one member of the workspace does not compile. */
function eachMember({ targets, filter }: Step, args: string): string {
  const test = `cargo test --no-fail-fast -p "$member" ${shellWords(targets)} ${args} --`;
  const loop = `for member; do ${test} --list && ${test} ${shellWords(filter)}; done`;
  return `set -- $(${MEMBERS}); test $# -lt 2 || ${loop}`;
}

/**
 * Follows cargo's text. Only a line in a target's results, about a test that was listed, counts.
 */
class Reading {
  readonly tests: TestResult[] = [];
  readonly unloaded = new Set<string>();
  crashed = false;
  log = '';
  private readonly listed = new Set<string>();
  private part: 'between' | 'results' | 'failures' = 'between';
  private target = '';
  /** The failure whose output is being read. */
  private failure?: TestFailure;

  take(line: string): void {
    const [, name = '', result = ''] = line.match(RESULT) ?? [];
    const status = STATUSES[result];
    if (status && this.part === 'results' && this.listed.has(name))
      this.tests.push({ id: idOf(this.target, name), status });
    if (this.part === 'between') this.takeHeading(line);
    if (this.part === 'failures') this.takeFailure(line);
    this.followParts(line);
    if (result !== 'ok' && !LISTED.test(line))
      this.log = `${this.log}${line}\n`.slice(-MAX_LOG_LENGTH);
  }

  end(): void {
    if (this.part !== 'between') this.takeCrash('');
  }

  private takeFailure(line: string): void {
    const name = line.match(/^---- (.+) stdout ----$/)?.[1];
    if (name) {
      const test = this.tests.findLast(({ id }) => id === idOf(this.target, name));
      this.failure = { message: '', trace: '' };
      if (test) test.failure = this.failure;
    } else if (/^(failures:|note: run with|stack backtrace:)/.test(line)) {
      this.failure = undefined;
    } else if (this.failure) {
      addToFailure(this.failure, line);
    }
  }

  private takeCrash(line: string): void {
    this.crashed = true;
    const name = line.match(UNCOMPILED)?.[1] ?? this.target;
    if (name) this.unloaded.add(name);
  }

  private takeHeading(line: string): void {
    const [heading, source, crate, documented] = line.match(TARGET) ?? [];
    if (heading) this.target = documented ? `${documented} doc` : `${crate} ${source}`;
    if (LISTED.test(line)) this.listed.add(line.replace(LISTED, '$1'));
  }

  private followParts(line: string): void {
    const isCrash = CRASH.test(line);
    if (isCrash) this.takeCrash(line);
    if (/^running \d+ tests?$/.test(line)) this.part = 'results';
    else if (line === 'failures:' && this.part === 'results') this.part = 'failures';
    else if (isCrash || line.startsWith('test result: ')) this.part = 'between';
  }
}

/** What comes before the panic is the test's own output. */
function addToFailure(failure: TestFailure, line: string): void {
  if (/^thread .* panicked at /.test(line)) failure.trace = line;
  else if (failure.trace && failure.message.length < MAX_FAILURE_LENGTH)
    failure.message += `${line}\n`;
}

/** A doctest's name holds its line, which any fix above it moves. */
function idOf(target: string, name: string): string {
  return `${target}::${name.replace(/ ?\(line \d+\)$/, '')}`;
}

function stepsOf(selection: Selection): Step[] {
  const { files, match, ids = [] } = selection;
  if (files.length === 0 && ids.length > 0) return stepsForIds(ids);
  const matching = match ? [match] : [];
  const filter = ids.length > 0 ? ['--exact', ...namesOf(ids)] : matching;
  if (files.length === 0) return [{ scope: '--workspace', targets: [], filter }];
  return targetsOf(selection).map((chosen) => ({ ...chosen, filter }));
}

/** The scope stays the workspace: a narrower one may turn on other features, and compile again. */
function stepsForIds(ids: string[]): Step[] {
  const scope = '--workspace';
  const isDoctest = (id: string): boolean => /^\S+ doc::/.test(id);
  const [doctests, tests] = [ids.filter(isDoctest), ids.filter((id) => !isDoctest(id))];
  const steps: Step[] = [];
  if (tests.length > 0) {
    const targets = [...new Set(ownersOf(tests).map(flagForTarget))];
    steps.push({ scope, targets, filter: ['--exact', ...namesOf(tests)] });
  }
  if (doctests.length > 0)
    steps.push({ scope, targets: ['--doc'], filter: namesOf(doctests).map(doctestFilter) });
  return steps;
}

/** An id has "_" where the target's name may have "-". */
function flagForTarget(target: string): string {
  const [crate = '', source = ''] = target.split(' ');
  if (source === 'src/lib.rs') return '--lib';
  const isIntegrationTest = /^tests\/[^/]+(\/main)?\.rs$/.test(source);
  return isIntegrationTest ? `--test=${crate.replaceAll('_', '[-_]')}` : '--tests';
}

/** rustdoc splits a filter at its spaces, so of "file - item" only one word can be given. */
function doctestFilter(name: string): string {
  return name.split(' ').findLast((word) => word !== '-') ?? name;
}

/** The test targets which hold the files, for each package. */
function targetsOf({ files, paths }: Selection): Omit<Step, 'filter'>[] {
  const packages = [...new Set(files.map((file) => packageOf(file, paths)))];
  return packages.map((folder) => {
    const own = files
      .filter((file) => packageOf(file, paths) === folder)
      .map((file) => posix.relative(folder, file));
    const flags = own.map((file) =>
      targetOf(file, (path) => paths.includes(posix.join(folder, path))),
    );
    const chosen = flags.includes('--tests') ? ['--tests'] : [...new Set(flags)];
    return { scope: `--manifest-path=${posix.join(folder, 'Cargo.toml')}`, targets: chosen };
  });
}

function targetOf(file: string, exists: (path: string) => boolean): string {
  const name = file.match(/^tests\/([^/]+)\.rs$/)?.[1];
  if (name && !exists('tests/tests.rs') && !exists('tests/main.rs')) return `--test=${name}`;
  return file.startsWith('src/') && exists('src/lib.rs') && !exists('src/main.rs')
    ? '--lib'
    : '--tests';
}
