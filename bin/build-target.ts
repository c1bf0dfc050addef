import { ENGINES } from '../adapters/sandbox/container/engine.ts';
import { openBench } from '../domain/bench/bench.ts';
import type { Matrix } from '../domain/bench/matrix.ts';
import { toolVersion } from '../domain/environment/tool-versions.ts';
import { InputError } from '../manifest/input-error.ts';
import { replayOrRun } from '../pipeline/replay.ts';
import { execute, type RunResult } from '../workflows/run/execute.ts';
import { EXIT } from '../workflows/run/exit-codes.ts';
import { type CommandRequest, checkSpendingFlags, matrixFrom } from './flags.ts';
import { executeInTui, wantsTui } from './tui/index.ts';
import { resultJson } from './views/json.ts';
import { outcomeText } from './views/outcome.ts';
import { STARTED_IN } from './views/paths.ts';
import { escapeControls, jsonText, printAsIs, printWarnings } from './views/print.ts';
import { withLog } from './with-log.ts';

/** What a command prints, and its exit code. */
interface Printout {
  warnings: string[];
  text: string;
  exitCode: number;
}

/** What every target's command does: build it, show how things stand, and set the exit code. */
export async function buildTarget(request: CommandRequest, given?: Matrix): Promise<void> {
  if (request.spending) checkSpendingFlags(request.spending);
  if (!wantsTui(request) && mayReplay(request)) return replayOrBuild(request);
  const matrix = given ?? (await loadMatrixToBuild(request));
  const result = await (wantsTui(request) ? executeInTui : executeWithLog)(matrix, request);
  await showResult(result, request);
}

export function executeWithLog(matrix: Matrix, request: CommandRequest): Promise<RunResult> {
  return withLog(request.flags, (options, { stopStarting }) =>
    execute(matrix, request, options, stopStarting),
  );
}

export async function showResult(
  result: RunResult,
  request: CommandRequest,
  moreJson: object = {},
): Promise<void> {
  printAsIs(await resultText(result, request, moreJson));
  process.exitCode = result.exitCode;
}

async function loadMatrixToBuild({ flags, spending }: CommandRequest): Promise<Matrix> {
  const matrix = await matrixFrom(flags);
  if (!spending || matrix.candidates.length > 0) return matrix;
  const remedy =
    'List some in candidates.yaml, or try the free controls with --candidate reference,noop.';
  throw new InputError(`There is no candidate to drive. ${remedy}`);
}

/** Workers and container engines may have news that no file here shows. */
function mayReplay({ target, flags }: CommandRequest): boolean {
  return target === 'summarize' && !flags.queue && !ENGINES.some((name) => name === flags.sandbox);
}

/** Repeats what this command said when it last had nothing to do, if nothing has changed since. */
async function replayOrBuild(request: CommandRequest): Promise<void> {
  const { memo } = openBench('.').records;
  const { value, isReplayed } = await replayOrRun<Printout>({
    name: JSON.stringify(['replay', STARTED_IN, process.argv.slice(2)]),
    memo,
    probe: (name) => toolVersion(memo, name),
    work: () => buildPrintout(request),
  });
  if (isReplayed) printWarnings(value.warnings);
  printAsIs(value.text);
  process.exitCode = value.exitCode;
}

async function buildPrintout(
  request: CommandRequest,
): Promise<{ value: Printout; isRepeatable: boolean }> {
  const matrix = await loadMatrixToBuild(request);
  const result = await executeWithLog(matrix, request);
  const { run, status, exitCode } = result;
  const isComplete =
    exitCode === EXIT.done && status.cells.every(({ state }) => state === 'scored');
  return {
    value: { warnings: matrix.warnings, text: await resultText(result, request), exitCode },
    isRepeatable: isComplete && run.isIdle,
  };
}

async function resultText(
  result: RunResult,
  request: CommandRequest,
  moreJson: object = {},
): Promise<string> {
  if (request.flags.json) return jsonText({ ...resultJson(result), ...moreJson });
  return escapeControls(await outcomeText(result, { ...request, wasInTui: wantsTui(request) }));
}
