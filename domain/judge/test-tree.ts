import { stripVTControlCharacters } from 'node:util';
import type { Rebuild } from '../../adapters/ecosystems/ecosystem.ts';
import { asCheckedOut } from '../../adapters/git/checked-out.ts';
import type { Workspace } from '../../adapters/sandbox/workspace.ts';
import type { Edits } from '../../adapters/system/folders.ts';
import type { Exit } from '../../adapters/system/process.ts';
import { groupBy } from '../bench/maps.ts';
import type { Bug } from '../bench/project.ts';
import type { ResolvedBug } from '../bench/resolved-bug.ts';
import { buildAgain } from '../environment/rebuild.ts';
import { withServices } from '../environment/services.ts';
import type { WorkContext } from '../environment/work-context.ts';
import { guestVariables, withWorkspace } from '../environment/workspaces.ts';
import { runsOnlyRelated } from '../evidence/judging-inputs.ts';
import {
  narrowCommand,
  oracleCommand,
  type ownTestsCommand,
  relatedCommands,
  suiteCommands,
  type TestCommand,
  type TreePaths,
} from './commands.ts';
import type { Composition } from './files/compose.ts';
import { testMatcher } from './files/names.ts';
import { findRelatedTests } from './files/related-tests.ts';
import { type Execute, reportFile, runTestCommand, runWithProblem } from './run-command.ts';
import type { TestContext } from './test-context.ts';
import { mergeRuns, type TestRun } from './test-run.ts';

/** The oracle's tests, or all the others. */
export type TestScope = 'oracle' | 'suite';

export type Tested = Pick<Composition, 'edits' | 'oracleFiles' | 'source' | 'dependencies'>;

/** With more tests than this, a selection saves little and makes a very long command. */
const MOST_SELECTED = 50;

/** A built tree whose tests can be run. Arming and scoring both judge through this, and nothing else. */
export class TestTree {
  private isBuilt = false;

  constructor(
    private readonly bug: Bug,
    private readonly workspace: Workspace,
    private readonly commands: Record<TestScope, TestCommand[]>,
    private readonly context: WorkContext,
    private readonly rebuild?: Rebuild,
  ) {}

  get hasSuite(): boolean {
    return this.commands.suite.length > 0;
  }

  oracle(): Promise<TestRun> {
    return this.runAll(this.commands.oracle);
  }

  suite(): Promise<TestRun> {
    return this.runAll(this.hasSuite ? this.commands.suite : this.commands.oracle);
  }

  /** All of a scope. A suite may not reach the oracle's files, so those are added if `ids` need them. */
  async whole(scope: TestScope, ids: string[]): Promise<TestRun> {
    if (scope === 'oracle' || !this.hasSuite) return this.oracle();
    const suite = await this.suite();
    const isComplete = suite.problem !== undefined || ids.every((id) => suite.tests.has(id));
    return isComplete ? suite : mergeRuns(suite, await this.oracle());
  }

  canSelect(scope: TestScope, ids: string[]): boolean {
    return ids.length <= MOST_SELECTED && !this.narrowed(scope, ids).includes(undefined);
  }

  /** Only these tests, and perhaps a few like them. Ask `canSelect` first. */
  selected(scope: TestScope, ids: string[]): Promise<TestRun> {
    return this.runAll(this.narrowed(scope, ids).filter((command) => command !== undefined));
  }

  private narrowed(scope: TestScope, ids: string[]): (TestCommand | undefined)[] {
    const commands = this.commands[this.hasSuite ? scope : 'oracle'];
    const byCommand = groupBy(ids, (id) =>
      commands.findLast(({ prefix }) => id.startsWith(prefix)),
    );
    return [...byCommand].map(([command, own]) => command && narrowCommand(command, own));
  }

  private async runAll([first, ...others]: TestCommand[]): Promise<TestRun> {
    if (!first) throw new Error('There is no test command to run.');
    const { bug, context } = this;
    return withServices(bug, this.workspace, context, async ({ workspace, readLogs }) => {
      const execute: Execute = (command) => this.execute(workspace, command);
      const run = (await this.build(execute)) ?? (await this.runEach(first, others, execute));
      return { ...run, servicesLog: readLogs() || undefined };
    });
  }

  private async runEach(
    first: TestCommand,
    others: TestCommand[],
    execute: Execute,
  ): Promise<TestRun> {
    const run = (command: TestCommand): Promise<TestRun> =>
      runTestCommand(command, this.workspace, execute);
    const runs: TestRun[] = [];
    const own = await run(first);
    for (const command of others) runs.push(asMember(command, await run(command)));
    return mergeRuns(own, ...runs);
  }

  /**
   * Once, unless it fails: a full disk may have caused that. But each run has new services, which
   * `build` may have to fill. Returns the failure.
   */
  private async build(execute: Execute): Promise<TestRun | undefined> {
    const { build: script = '', cwd, services } = this.bug.settings;
    if (this.isBuilt && !services) return undefined;
    const run = (step: string): Promise<Exit> => execute({ script: step, cwd, purpose: 'build' });
    const rebuild = this.isBuilt ? undefined : this.rebuild;
    const timedOut = rebuild && (await buildAgain(this.workspace, rebuild, run));
    const exit = timedOut ?? (script ? await run(script) : undefined);
    this.isBuilt = !exit || exit.code === 0;
    if (!exit || this.isBuilt) return undefined;
    return {
      ...runWithProblem(script, exit, 'build-failed'),
      compileFailure: exit.timedOut ? undefined : 'unknown',
    };
  }

  private async execute(
    workspace: Workspace,
    { script, cwd, env, purpose }: Parameters<Execute>[0],
  ): Promise<Exit> {
    const { inside } = workspace;
    const { settings } = this.bug;
    const { signal } = this.context;
    const ours = {
      CI: 'true',
      BAKEOFF_REPORT: reportFile(inside),
      BAKEOFF_TIMEOUT: String(settings.timeoutMs / 1000),
      ...guestVariables(workspace),
    };
    const exit = await workspace.run({
      purpose,
      script,
      cwd,
      env: { ...ours, ...env, ...settings.env },
      timeoutMs: settings.timeoutMs,
      signal,
    });
    signal.throwIfAborted();
    return {
      ...exit,
      output: stripVTControlCharacters(exit.output).replaceAll(`${inside.workspace}/`, ''),
    };
  }
}

/** Another member that cannot run its tests is named, and does not stop the project's own. */
function asMember({ prefix }: TestCommand, run: TestRun): TestRun {
  if (!run.problem || run.unloaded?.length) return run;
  return { ...run, problem: 'load-error', unloaded: [`${prefix}${run.problem}`] };
}

/** Lays a composition over a clean baseline, and hands it to `work`. `commandFor` says how the composition's oracle is run. */
export function withTestTree<Value>(
  test: TestContext,
  composition: Tested,
  work: (tree: TestTree) => Promise<Value>,
  commandFor: typeof ownTestsCommand = oracleCommand,
): Promise<Value> {
  const { bug, inputs, context } = test;
  const { resolved, worktree, buildCache } = inputs;
  const layer = composition.dependencies === 'baseline' ? inputs.givenLayer : inputs.layer;
  const contents = { tree: worktree, layers: [layer, buildCache] };
  return withWorkspace(bug, contents, context, async (workspace) => {
    await workspace.apply(await checkOutEdits(bug, resolved, composition));
    const paths = await listPaths(bug, resolved, composition);
    const commands = {
      oracle: [commandFor(bug, composition.oracleFiles, paths) ?? []].flat(),
      suite: await findSuiteCommands(test, composition, paths),
    };
    return work(new TestTree(bug, workspace, commands, context, layer.rebuild));
  });
}

async function findSuiteCommands(
  { bug, inputs: { resolved }, relatedTests }: TestContext,
  { edits, oracleFiles }: Tested,
  paths: TreePaths,
): Promise<TestCommand[]> {
  const { settings } = bug;
  if (!runsOnlyRelated(settings)) return suiteCommands(settings, resolved.members, paths);
  const related = relatedTests ?? (await findRelatedTests(bug, resolved, resolved.reference));
  // A related test may have followed a file that the attempt moved.
  const placed = paths.tests.filter((path) => edits.has(path));
  const chosen = new Set([...oracleFiles, ...related, ...placed]);
  const files = paths.all.filter((path) => chosen.has(path));
  return relatedCommands(settings, resolved.members, paths, files);
}

/** The baseline with no change and no oracle. */
export const UNCHANGED = { edits: new Map(), oracleFiles: [], source: [] };

async function listPaths(
  { mirror, settings }: Bug,
  { baseline }: ResolvedBug,
  { edits, source }: Pick<Composition, 'edits' | 'source'>,
): Promise<TreePaths> {
  const tracked = (await mirror.list(baseline)).map(({ path }) => path);
  const all = [...new Set([...tracked, ...edits.keys()])].filter(
    (path) => edits.get(path) !== null,
  );
  return {
    all,
    tests: all.filter((path) => testMatcher(settings)(path) && !source.includes(path)),
  };
}
export function runPlainSuite(test: TestContext): Promise<TestRun> {
  return withTestTree(test, UNCHANGED, (tests) => tests.suite());
}

/** A composition's edits as a checkout gives them. What the oracle brings follows the fix's attributes. */
async function checkOutEdits(
  { mirror }: Bug,
  { baseline, fix }: ResolvedBug,
  { edits, source }: Pick<Composition, 'edits' | 'source'>,
): Promise<Edits> {
  const own = new Set(source);
  const brought: Edits = new Map([...edits].filter(([path]) => !own.has(path)));
  const asInFix = [...(await asCheckedOut(mirror, fix, brought))];
  return new Map([
    ...(await asCheckedOut(mirror, baseline, edits)),
    ...asInFix.filter(([path]) => brought.has(path)),
  ]);
}
