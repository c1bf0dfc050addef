import { join, posix } from 'node:path';
import { stripVTControlCharacters } from 'node:util';
import { runnerNamed } from '../../adapters/runners/index.ts';
import { ANY_TEST_FILE } from '../../adapters/runners/plain.ts';
import { withScratch } from '../../adapters/system/folders.ts';
import type { Exit } from '../../adapters/system/process.ts';
import { linesFromError } from '../../adapters/text/excerpt.ts';
import { quote } from '../../adapters/text/shell.ts';
import { openBench } from '../bench/bench.ts';
import { control } from '../bench/candidates.ts';
import { cellOf } from '../bench/cell.ts';
import type { Bug } from '../bench/project.ts';
import { testCommandIn } from '../bench/prompt.ts';
import { ownTestsCommand } from '../judge/commands.ts';
import { testMatcher } from '../judge/files/names.ts';
import type { TestContext } from '../judge/test-context.ts';
import { idsWith } from '../judge/test-run.ts';
import { runPlainSuite, UNCHANGED, withTestTree } from '../judge/test-tree.ts';
import { resolveAccess } from './access.ts';
import { createAgentJob } from './agent-job.ts';
import { AgentWorkspace } from './agent-workspace.ts';

/** Whether the test command that agents are told works for them. */
export interface AgentTests {
  status: 'proved' | 'broken' | 'unproved';
  /** As it was run. */
  command: string;
  cause?: string;
}

/** The command for one test file, or with no file for all. */
interface Sample {
  command: string;
  file?: string;
}

const MOST_SAMPLES = 3;

/** The shell's "cannot execute" and "not found". */
const NOT_STARTED = [126, 127];

/**
 * Runs the command in the bug's notes where an agent would. Only its exit code can be read, so a
 * failure counts only if the same tests pass when bakeoff runs them.
 */
export async function tryAgentTests(test: TestContext): Promise<AgentTests> {
  const told = testCommandIn(test.bug.notes) ?? '';
  let cause = 'no test file was found to try it on';
  for (const { command, file } of await chooseSamples(test, told)) {
    const { code, output, timedOut } = await runAsAgent(test, command);
    if (code === 0) return { status: 'proved', command };
    if (timedOut) return { status: 'unproved', command, cause: 'it reached the timeout' };
    const log = linesFromError(stripVTControlCharacters(output), 12);
    if (NOT_STARTED.includes(code ?? 0) || (await passesAtBaseline(test, file)))
      return { status: 'broken', command, cause: `It exits with ${code}:\n${log}` };
    cause = `its tests also fail when bakeoff runs them:\n${log}`;
  }
  return { status: 'unproved', command: told, cause };
}

async function chooseSamples({ bug, inputs }: TestContext, told: string): Promise<Sample[]> {
  const runner = runnerNamed(bug.settings.runner);
  const files = await listTestFiles(bug, inputs.resolved.baseline);
  const takesFile = told.includes(ANY_TEST_FILE);
  const samples = files.slice(0, MOST_SAMPLES).flatMap((file) => {
    const path = posix.relative(bug.settings.cwd, file);
    const command = takesFile
      ? told.replace(ANY_TEST_FILE, () => quote(path))
      : runner?.plain.narrow(told, path);
    return command ? [{ command, file }] : [];
  });
  return samples.length > 0 || takesFile ? samples : [{ command: told }];
}

/** The oracle's come first, since they are known to hold tests. */
async function listTestFiles({ mirror, settings, oracle }: Bug, tree: string): Promise<string[]> {
  const runner = runnerNamed(settings.runner);
  const paths = (await mirror.list(tree)).map(({ path }) => path);
  const ofOracle = paths.filter((path) => oracle.fromFix.includes(path));
  return [...new Set([...ofOracle, ...paths.filter(testMatcher(settings))])].filter(
    (path) => runner?.testFile.test(path) && !posix.relative(settings.cwd, path).startsWith('../'),
  );
}

/** With a drive's own set-up, in a store that is thrown away. */
function runAsAgent({ bug, inputs, context }: TestContext, script: string): Promise<Exit> {
  const { bench, settings } = bug;
  const { signal } = context;
  const candidate = { ...control(bench, 'noop'), timeoutMs: settings.timeoutMs };
  const run = async (store: string): Promise<Exit> => {
    const { ledger } = openBench(bench.root, { sandbox: bench.options.sandbox, store });
    const cell = { ...cellOf(bug, candidate, 1), slot: ledger.slot(bug.name) };
    const layers = [inputs.layer, inputs.buildCache];
    const made = await AgentWorkspace.create(cell, inputs.resolved.baseline, layers, signal);
    const access = await resolveAccess(candidate);
    const exit = await made
      .use(context, ({ workspace }) => {
        const task = { bug, candidate, access, prompt: '', workspace };
        return createAgentJob(task, { signal }).run({ script });
      })
      .finally(() => made.remove());
    signal.throwIfAborted();
    return exit;
  };
  return withScratch(run, join(bench.cache, 'tmp'));
}

async function passesAtBaseline(test: TestContext, file: string | undefined): Promise<boolean> {
  const tested = { ...UNCHANGED, oracleFiles: file ? [file] : [] };
  const run = file
    ? await withTestTree(test, tested, (tree) => tree.oracle(), ownTestsCommand)
    : await runPlainSuite(test);
  return !run.problem && idsWith('failed', run).length === 0 && idsWith('passed', run).length > 0;
}
