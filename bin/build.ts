import type { Matrix } from '../domain/bench/matrix.ts';
import { InputError } from '../manifest/input-error.ts';
import { execute, type RunResult } from '../workflows/run/execute.ts';
import { EXIT } from '../workflows/run/exit-codes.ts';
import { type CommandRequest, matrixFrom } from './flags.ts';
import { executeInTui, wantsTui } from './tui/index.ts';
import { resultJson } from './views/json.ts';
import { outcomeText } from './views/outcome.ts';
import { escapeControls, jsonText, printAsIs } from './views/print.ts';
import { withLog } from './with-log.ts';

/** What a command prints, and its exit code. */
export interface Printout {
  warnings: string[];
  text: string;
  exitCode: number;
}

export async function buildAndShow(request: CommandRequest, given?: Matrix): Promise<void> {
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

export async function buildPrintout(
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

async function loadMatrixToBuild({ flags, spending }: CommandRequest): Promise<Matrix> {
  const matrix = await matrixFrom(flags);
  if (!spending || matrix.candidates.length > 0) return matrix;
  const remedy =
    'List some in candidates.yaml, or try the free controls with --candidate reference,noop.';
  throw new InputError(`There is no candidate to drive. ${remedy}`);
}

async function resultText(
  result: RunResult,
  request: CommandRequest,
  moreJson: object = {},
): Promise<string> {
  if (request.flags.json) return jsonText({ ...resultJson(result), ...moreJson });
  return escapeControls(await outcomeText(result, { ...request, wasInTui: wantsTui(request) }));
}
