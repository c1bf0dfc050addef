import { posix } from 'node:path';
import type { DetectedSettings } from '../../adapters/ecosystems/detected.ts';
import { runnerNamed } from '../../adapters/runners/index.ts';
import type { Runner, Selection } from '../../adapters/runners/runner.ts';
import { fillCommand } from '../../adapters/text/shell.ts';
import type { ReportSpec, TestSettings } from '../../manifest/types.ts';
import type { Bug } from '../bench/project.ts';
import { withoutNumber } from './test-run.ts';

/** How a command's results are read. */
type Reading =
  | { by: 'runner'; runner: Runner; selection: Selection }
  | { by: 'report'; report: ReportSpec }
  | { by: 'exit-code'; id: string };

export type TestCommand = Reading & {
  script: string;
  cwd: string;
  env?: Record<string, string>;
  /** What the ids of its tests begin with: for another member of the workspace, its folder. */
  prefix: string;
};

/** The paths of the tree that is tested, and those of them that are tests. */
export interface TreePaths {
  all: string[];
  tests: string[];
}

export function oracleCommand(
  { oracle, settings }: Bug,
  files: string[],
  paths: TreePaths,
): TestCommand {
  const { run, report, match, file } = oracle;
  const { cwd } = settings;
  const targets = fromFolder(cwd, files);
  const runner = runnerNamed(settings.runner);
  if (run || !runner) {
    const target = file ? fromFolder(cwd, [file.target]) : targets;
    return rawCommand(
      fillCommand(run ?? '', { target, match: [match ?? ''] }),
      cwd,
      report,
      'oracle',
    );
  }
  // An oracle that is only a fixture is read by tests that nobody named, so all of them run.
  const chosen = targets.filter((path) => runner.testFile.test(path));
  const selection = selectAll(runner, cwd, paths, settings.runnerArgs);
  return runnerCommand(runner, cwd, { ...selection, files: chosen, match });
}

/** Runs the test files that an attempt changed, or else the suite. Undefined if nothing can. */
export function ownTestsCommand(
  { settings }: Bug,
  files: string[],
  paths: TreePaths,
): TestCommand | undefined {
  const { cwd, runnerArgs } = settings;
  const runner = runnerNamed(settings.runner);
  if (!runner) return suiteCommands(settings, [], paths)[0];
  const targets = fromFolder(cwd, files);
  if (targets.length === 0) return undefined;
  const chosen = targets.filter((path) => runner.testFile.test(path));
  return runnerCommand(runner, cwd, {
    ...selectAll(runner, cwd, paths, runnerArgs),
    files: chosen,
  });
}

/** The project's own first, and then one for each other member of its workspace. */
export function suiteCommands(
  settings: TestSettings,
  members: DetectedSettings[],
  paths: TreePaths,
): TestCommand[] {
  const { suite, suiteCommand, suiteReport, cwd, runnerArgs } = settings;
  const runner = runnerNamed(settings.runner);
  if (!suite) return [];
  if (suiteCommand) return [rawCommand(suiteCommand, cwd, suiteReport, 'suite')];
  if (!runner) return [];
  const own = runnerCommand(runner, cwd, selectAll(runner, cwd, paths, runnerArgs));
  return [own, ...members.flatMap((member) => memberCommand(member, paths) ?? [])];
}

/** The suite's commands for only these files. A member that has none of them is left out. */
export function relatedCommands(
  settings: TestSettings,
  members: DetectedSettings[],
  paths: TreePaths,
  related: string[],
): TestCommand[] {
  const commands = suiteCommands({ ...settings, suiteCommand: undefined }, members, paths);
  return commands.flatMap((command) => {
    if (command.by !== 'runner') return [];
    const { runner, cwd } = command;
    const files = fromFolder(cwd, related).filter((path) => runner.testFile.test(path));
    const selection = { ...command.selection, files };
    return files.length > 0 ? { ...command, selection, script: runner.command(selection) } : [];
  });
}

/** The same command for only these of its tests, or undefined if it cannot select tests. */
export function narrowCommand(command: TestCommand, ids: string[]): TestCommand | undefined {
  if (command.by !== 'runner') return undefined;
  const names = ids.map((id) => withoutNumber(id.slice(command.prefix.length)));
  const selection = { ...command.selection, ids: [...new Set(names)] };
  return { ...command, selection, script: command.runner.command(selection) };
}

function memberCommand(member: DetectedSettings, paths: TreePaths): TestCommand | undefined {
  const { cwd = '.', env, runner_args: args } = member;
  const runner = runnerNamed(member.runner);
  if (!runner) return undefined;
  return {
    ...runnerCommand(runner, cwd, selectAll(runner, cwd, paths, args)),
    env,
    prefix: `${cwd}: `,
  };
}

function selectAll(runner: Runner, cwd: string, paths: TreePaths, args = ''): Selection {
  const allTests = fromFolder(cwd, paths.tests).filter((path) => runner.testFile.test(path));
  return { files: [], paths: fromFolder(cwd, paths.all), allTests, args };
}

function runnerCommand(runner: Runner, cwd: string, selection: Selection): TestCommand {
  return { by: 'runner', script: runner.command(selection), cwd, prefix: '', runner, selection };
}

function rawCommand(
  script: string,
  cwd: string,
  report: ReportSpec | undefined,
  id: string,
): TestCommand {
  const reading: Reading = report ? { by: 'report', report } : { by: 'exit-code', id };
  return { ...reading, script, cwd, prefix: '' };
}

function fromFolder(cwd: string, paths: string[]): string[] {
  if (cwd === '.') return paths;
  return paths
    .filter((path) => path.startsWith(`${cwd}/`))
    .map((path) => posix.relative(cwd, path));
}
