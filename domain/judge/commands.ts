import { posix } from 'node:path';
import { runnerNamed } from '../../adapters/runners/index.ts';
import type { Runner, Selection } from '../../adapters/runners/runner.ts';
import { fillCommand } from '../../adapters/shell.ts';
import type { ReportSpec } from '../../manifest/types.ts';
import type { Bug } from '../bench/project.ts';
import { testMatcher } from './test-files.ts';

/** A test command, with how its results are read. */
export type TestCommand = { script: string } & (
  | { by: 'runner'; runner: Runner; selection: Selection }
  | { by: 'report'; report: ReportSpec }
  | { by: 'exit-code'; id: string }
);

/** `files` and `paths` are relative to the repository. */
export function oracleCommand(bug: Bug, files: string[], paths: string[]): TestCommand {
  const { run, report, match, file } = bug.oracle;
  const targets = fromCwd(bug, files);
  const runner = runnerNamed(bug.settings.runner);
  if (run || !runner) {
    const target = file ? fromCwd(bug, [file.target]) : targets;
    return raw(fillCommand(run ?? '', { target, match: [match ?? ''] }), report, 'oracle');
  }
  // An oracle that is only a fixture is read by tests that nobody named, so all of them run.
  const tests = targets.filter((path) => runner.testFile.test(path));
  return composed(bug, runner, paths, { files: tests, match });
}

export function suiteCommand(bug: Bug, paths: string[]): TestCommand | undefined {
  const { suite, suiteCommand: written, suiteReport } = bug.settings;
  const runner = runnerNamed(bug.settings.runner);
  if (!suite) return undefined;
  if (written) return raw(written, suiteReport, 'suite');
  return runner && composed(bug, runner, paths, { files: [] });
}

function composed(
  bug: Bug,
  runner: Runner,
  paths: string[],
  chosen: Pick<Selection, 'files' | 'match'>,
): TestCommand {
  const allTests = fromCwd(bug, paths.filter(testMatcher(bug.settings))).filter((path) =>
    runner.testFile.test(path),
  );
  const selection = {
    ...chosen,
    paths: fromCwd(bug, paths),
    allTests,
    args: bug.settings.runnerArgs ?? '',
  };
  return { by: 'runner', script: runner.command(selection), runner, selection };
}

function raw(script: string, report: ReportSpec | undefined, id: string): TestCommand {
  return report ? { by: 'report', script, report } : { by: 'exit-code', script, id };
}

function fromCwd(bug: Bug, paths: string[]): string[] {
  const { cwd } = bug.settings;
  if (cwd === '.') return paths;
  return paths
    .filter((path) => path.startsWith(`${cwd}/`))
    .map((path) => posix.relative(cwd, path));
}
