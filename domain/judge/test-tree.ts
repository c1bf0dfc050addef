import { rmSync } from 'node:fs';
import { join } from 'node:path';
import { stripVTControlCharacters } from 'node:util';
import type { Exit } from '../../adapters/process.ts';
import { readJunit } from '../../adapters/runners/formats/junit.ts';
import { readTap } from '../../adapters/runners/formats/tap.ts';
import { NoReport } from '../../adapters/runners/report-file.ts';
import type { TestReport } from '../../adapters/runners/runner.ts';
import type { Workspace } from '../../adapters/sandbox/workspace.ts';
import { quote } from '../../adapters/shell.ts';
import type { Bug } from '../bench/project.ts';
import { withWorkspace } from '../environment/workspaces.ts';
import { oracleCommand, suiteCommand, type TestCommand } from './commands.ts';
import type { Composition } from './compose.ts';
import type { TestContext } from './test-context.ts';
import { byId, type RunProblem, type TestRun } from './test-run.ts';

/**
 * The shell's "cannot execute" and "not found", and the kill of a process that ran out of memory.
 */
const NOT_THE_TESTS_ANSWER = [126, 127, 137, null];

/**
 * A built tree whose tests can be run. Arming and scoring both judge through this, and nothing
 * else.
 */
export class TestTree {
  private failedBuild: Exit | undefined;

  constructor(
    private readonly bug: Bug,
    private readonly workspace: Workspace,
    private readonly commands: { oracle: TestCommand; suite?: TestCommand },
    private readonly signal: AbortSignal,
  ) {}

  get hasSuite(): boolean {
    return this.commands.suite !== undefined;
  }

  async build(): Promise<void> {
    const exit = this.bug.settings.build ? await this.execute(this.bug.settings.build) : undefined;
    if (exit && exit.code !== 0) this.failedBuild = exit;
  }

  oracle(): Promise<TestRun> {
    return this.test(this.commands.oracle);
  }

  suite(): Promise<TestRun> {
    return this.test(this.commands.suite ?? this.commands.oracle);
  }

  private async test(command: TestCommand): Promise<TestRun> {
    if (this.failedBuild)
      return runWithProblem(this.bug.settings.build ?? '', this.failedBuild, 'build-failed');
    const report = join(this.workspace.host.io, 'report');
    rmSync(report, { force: true, recursive: true });
    const exit = await this.execute(command.by === 'report' ? collecting(command) : command.script);
    if (exit.timedOut) return runWithProblem(command.script, exit, 'timeout');
    try {
      const { tests, broken, log = '' } = await this.read(command, report, exit);
      const isUnexplained = exit.code !== 0 && !tests.some(({ status }) => status === 'failed');
      const problem =
        broken || (isUnexplained && !selectedNothing(command, exit)) ? 'load-error' : undefined;
      const output = exit.output + stripVTControlCharacters(log);
      return { command: command.script, exitCode: exit.code, output, tests: byId(tests), problem };
    } catch (error) {
      if (!(error instanceof NoReport)) throw error;
      return runWithProblem(command.script, exit, error.message as RunProblem);
    }
  }

  private async read(command: TestCommand, report: string, exit: Exit): Promise<TestReport> {
    if (command.by === 'runner') {
      const root = join(this.workspace.inside.workspace, this.bug.settings.cwd);
      return command.runner.read(report, {
        selection: command.selection,
        root,
        exitCode: exit.code,
      });
    }
    if (command.by === 'report')
      return command.report.format === 'tap' ? readTap(report) : readJunit(report);
    if (NOT_THE_TESTS_ANSWER.includes(exit.code)) throw new NoReport('could-not-run');
    return {
      tests: [{ id: command.id, status: exit.code === 0 ? 'passed' : 'failed' }],
      broken: false,
    };
  }

  private async execute(script: string): Promise<Exit> {
    const { cwd, env, timeoutMs } = this.bug.settings;
    const { inside, guest } = this.workspace;
    const ours = { CI: 'true', BAKEOFF_REPORT: join(inside.io, 'report'), BAKEOFF_GUEST: guest };
    const exit = await this.workspace.run({
      script,
      cwd,
      env: { ...ours, ...env },
      timeoutMs,
      signal: this.signal,
    });
    this.signal.throwIfAborted();
    return {
      ...exit,
      output: stripVTControlCharacters(exit.output).replaceAll(`${inside.workspace}/`, ''),
    };
  }
}

/** Lays a composition over a clean baseline, builds it, and hands it to `work`. */
export function withTestTree<Value>(
  { bug, inputs, context }: TestContext,
  { edits, oracleFiles }: Pick<Composition, 'edits' | 'oracleFiles'>,
  work: (tree: TestTree) => Promise<Value>,
): Promise<Value> {
  const { project } = bug;
  const contents = { tree: inputs.worktree, layers: [inputs.layer, inputs.buildCache] };
  return withWorkspace(project, contents, context, async (workspace) => {
    await workspace.apply(edits);
    const tracked = (await bug.mirror.list(inputs.resolved.baseline)).map(({ path }) => path);
    const paths = [...new Set([...tracked, ...edits.keys()])].filter(
      (path) => edits.get(path) !== null,
    );
    const commands = {
      oracle: oracleCommand(bug, oracleFiles, paths),
      suite: suiteCommand(bug, paths),
    };
    const tree = new TestTree(bug, workspace, commands, context.signal);
    await tree.build();
    return work(tree);
  });
}

/** The suite at the baseline, with no change and no oracle. */
export function runPlainSuite(test: TestContext): Promise<TestRun> {
  return withTestTree(test, { edits: new Map(), oracleFiles: [] }, (tests) => tests.suite());
}

/** Some runners count it as a failure that a filter selects no test. */
function selectedNothing(command: TestCommand, exit: Exit): boolean {
  return command.by === 'runner' && command.runner.noTestsCode === exit.code;
}

/** A report that was there before the command ran, such as one in the patch, must not count. */
function collecting({ script, report }: Extract<TestCommand, { by: 'report' }>): string {
  const path = quote(`./${report.path}`);
  const files = `find ${path} -type f '(' -path ${path} -o -name '*.xml' ')'`;
  const gather = `test -e ${path} && ${files} -exec cat {} + > "$BAKEOFF_REPORT"`;
  return `rm -rf ${path}; sh -c ${quote(script)}; code=$?; ${gather}; exit $code`;
}

function runWithProblem(command: string, exit: Exit, problem: RunProblem): TestRun {
  const { code: exitCode, output, timedOut } = exit;
  return { command, exitCode, output, tests: new Map(), problem: timedOut ? 'timeout' : problem };
}
