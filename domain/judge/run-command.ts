import { rmSync } from 'node:fs';
import { join, posix } from 'node:path';
import { stripVTControlCharacters } from 'node:util';
import { readJunit } from '../../adapters/runners/formats/junit.ts';
import { readTapStreams } from '../../adapters/runners/formats/tap.ts';
import { NoReport } from '../../adapters/runners/report-file.ts';
import type { TestReport } from '../../adapters/runners/runner.ts';
import type { Places } from '../../adapters/sandbox/sandbox.ts';
import type { Command, Workspace } from '../../adapters/sandbox/workspace.ts';
import type { Exit } from '../../adapters/system/process.ts';
import { quote } from '../../adapters/text/shell.ts';
import type { TestCommand } from './commands.ts';
import { byId, type RunProblem, type TestRun } from './test-run.ts';

/**
 * The shell's "cannot execute" and "not found", and the kill of a process that ran out of memory.
 */
const NOT_A_TEST_RESULT = [126, 127, 137, null];

/** Runs a command of a bug's build or tests. */
export type Execute = (
  command: Pick<Command, 'script' | 'cwd' | 'env' | 'purpose'>,
) => Promise<Exit>;

/** Runs one test command, and reads its results. */
export async function runTestCommand(
  command: TestCommand,
  workspace: Workspace,
  execute: Execute,
): Promise<TestRun> {
  rmSync(reportFile(workspace.host), { force: true, recursive: true });
  const script = command.by === 'report' ? collecting(command) : command.script;
  const exit = await execute({ ...command, script, purpose: 'test' });
  const run = await readRun(command, workspace, exit).catch((error: unknown) => {
    if (!(error instanceof NoReport)) throw error;
    return runWithProblem(command.script, exit, error.message as RunProblem);
  });
  const isOpaque =
    command.by === 'exit-code' || (command.by === 'report' && run.problem !== undefined);
  return isOpaque && exit.code !== 0 && !exit.timedOut
    ? { ...run, compileFailure: 'unknown' }
    : run;
}

export function reportFile({ io }: Places): string {
  return join(io, 'report');
}

async function readRun(command: TestCommand, workspace: Workspace, exit: Exit): Promise<TestRun> {
  if (exit.timedOut) return runWithProblem(command.script, exit, 'timeout');
  const {
    tests,
    broken,
    compileFailed,
    failedOtherCheck,
    unloaded = [],
    log = '',
  } = await readTestReport(command, workspace, exit);
  const isUnexplained =
    exit.code !== 0 && !failedOtherCheck && !tests.some(({ status }) => status === 'failed');
  const hasProblem = broken || compileFailed || (isUnexplained && !selectedNothing(command, exit));
  return {
    command: command.script,
    exitCode: exit.code,
    output: exit.output + stripVTControlCharacters(log),
    tests: byId(tests.map((test) => ({ ...test, id: command.prefix + test.id }))),
    failures: new Map(
      tests.flatMap(({ id, failure }) => (failure ? [[command.prefix + id, failure]] : [])),
    ),
    problem: hasProblem ? 'load-error' : undefined,
    compileFailure: compileFailed ? 'reported' : undefined,
    unloaded: unloaded.map((name) => command.prefix + name),
  };
}

async function readTestReport(
  command: TestCommand,
  workspace: Workspace,
  exit: Exit,
): Promise<TestReport> {
  const report = reportFile(workspace.host);
  if (command.by === 'runner') {
    const root = join(workspace.inside.workspace, command.cwd);
    const { code: exitCode, output } = exit;
    return command.runner.read(report, { selection: command.selection, root, exitCode, output });
  }
  if (command.by === 'report') {
    const read = command.report.format === 'tap' ? readTapStreams : readJunit;
    return withRelativePaths(await read(report), workspace.inside.workspace);
  }
  if (NOT_A_TEST_RESULT.includes(exit.code)) throw new NoReport('could-not-run');
  return {
    tests: [{ id: command.id, status: exit.code === 0 ? 'passed' : 'failed' }],
    broken: false,
  };
}

/** A test may be named by its path, and without a sandbox each run has another folder. */
function withRelativePaths(report: TestReport, root: string): TestReport {
  const relative = (text: string): string => text.replaceAll(`${root}/`, '').replaceAll(root, '.');
  const tests = report.tests.map((test) => ({ ...test, id: relative(test.id) }));
  return { ...report, tests, log: report.log && relative(report.log) };
}

/** Some runners count it as a failure that a filter selects no test. */
function selectedNothing(command: TestCommand, exit: Exit): boolean {
  return command.by === 'runner' && command.runner.noTestsCode === exit.code;
}

/** A report that was there before the command ran, such as one in the patch, must not count. */
function collecting({ script, report }: Extract<TestCommand, { by: 'report' }>): string {
  const path = quote(`./${report.path}`);
  const ending = report.format === 'tap' ? 'tap' : 'xml';
  const files = `find ${path} -type f '(' -path ${path} -o -name '*.${ending}' ')' -print0`;
  const gather = `test -e ${path} && ${files} | LC_ALL=C sort -z | xargs -0 cat > "$BAKEOFF_REPORT"`;
  const clear = `rm -rf ${path}; mkdir -p ${quote(`./${posix.dirname(report.path)}`)}`;
  return `${clear}; sh -c ${quote(script)}; code=$?; ${gather}; exit $code`;
}

export function runWithProblem(command: string, exit: Exit, problem: RunProblem): TestRun {
  const { code: exitCode, output, timedOut, wasBusy } = exit;
  return {
    command,
    exitCode,
    output,
    wasBusy,
    tests: new Map(),
    problem: timedOut ? 'timeout' : problem,
  };
}
