import { posix } from 'node:path';
import { packageOf, rust } from '../ecosystems/rust.ts';
import { shellWords } from '../shell.ts';
import { eachReportLine, MAX_LOG_LENGTH } from './report-file.ts';
import type { Runner, Selection, TestResult, TestStatus } from './runner.ts';

const STATUSES: Record<string, TestStatus> = { ok: 'passed', FAILED: 'failed', ignored: 'skipped' };

const TARGET = /^\s+(?:Running (?:unittests )?(\S+) \(.*\/([^/]+)-[0-9a-f]+\)|Doc-tests (\S+))$/;
const LISTED = /^(.+): test$/;
const RESULT = /^test (.+?)(?: - (?:should panic|compile fail|compile))? \.\.\. (ok|FAILED|ignored)/;

export const cargo: Runner = {
  name: 'cargo',
  ecosystem: rust,
  testFile: /\.rs$/,

  /** The tests are listed first, so that a line which a test prints cannot pass for another test. */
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
    const tests: TestResult[] = [];
    const listed = new Set<string>();
    const state = { target: '', running: false, inResults: false, broken: false, log: '' };
    await eachReportLine(path, (line) => {
      const [heading, source, crate, documented] = line.match(TARGET) ?? [];
      const [, name = '', result = ''] = line.match(RESULT) ?? [];
      const status = STATUSES[result];
      if (heading && !state.running) state.target = documented ? `${documented} doc` : `${crate} ${source}`;
      else if (/^running \d+ tests?$/.test(line)) Object.assign(state, { running: true, inResults: true });
      else if (line.startsWith('test result: ')) state.running = false;
      else if (line === 'failures:') state.inResults = false;
      else if (!state.running && LISTED.test(line)) listed.add(line.replace(LISTED, '$1'));
      else if (status && state.inResults && listed.has(name)) tests.push({ id: idOf(state.target, name), status });
      if (/^error: could not compile|process didn't exit successfully/.test(line)) {
        Object.assign(state, { broken: true, running: false });
      }
      if (result !== 'ok' && !LISTED.test(line)) state.log = `${state.log}${line}\n`.slice(-MAX_LOG_LENGTH);
    });
    return { tests, broken: state.broken || state.running, log: state.log };
  },
};

/** A doctest's name holds its line, which any fix above it moves. */
function idOf(target: string, name: string): string {
  return `${target}::${name.replace(/ ?\(line \d+\)$/, '')}`;
}

/** The arguments that choose the test targets which hold the files, one list for each package. */
function targetsOf({ files, paths }: Selection): string[][] {
  if (files.length === 0) return [['--workspace']];
  const packages = [...new Set(files.map((file) => packageOf(file, paths)))];
  return packages.map((folder) => {
    const own = files.filter((file) => packageOf(file, paths) === folder).map((file) => posix.relative(folder, file));
    const flags = own.map((file) => targetOf(file, (path) => paths.includes(posix.join(folder, path))));
    const chosen = flags.includes('--tests') ? ['--tests'] : [...new Set(flags)];
    return [`--manifest-path=${posix.join(folder, 'Cargo.toml')}`, ...chosen];
  });
}

function targetOf(file: string, exists: (path: string) => boolean): string {
  const name = file.match(/^tests\/([^/]+)\.rs$/)?.[1];
  if (name && !exists('tests/tests.rs') && !exists('tests/main.rs')) return `--test=${name}`;
  return file.startsWith('src/') && exists('src/lib.rs') && !exists('src/main.rs') ? '--lib' : '--tests';
}
