import type { Matrix } from '../domain/bench/matrix.ts';
import { InputError } from '../manifest/input-error.ts';
import { execute, type RunResult } from '../workflows/run/execute.ts';
import { type CommandRequest, checkSpendingFlags, matrixFrom } from './flags.ts';
import { executeInTui, wantsTui } from './tui/index.ts';
import { resultJson } from './views/json.ts';
import { outcomeText } from './views/outcome.ts';
import { print, printJson } from './views/print.ts';
import { withLog } from './with-log.ts';

/** What every target's command does: build it, show how things stand, and set the exit code. */
export async function buildTarget(request: CommandRequest, given?: Matrix): Promise<void> {
  if (request.spending) checkSpendingFlags(request.spending);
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
  if (request.flags.json) printJson({ ...resultJson(result), ...moreJson });
  else print(await outcomeText(result, { ...request, wasInTui: wantsTui(request) }));
  process.exitCode = result.exitCode;
}

async function loadMatrixToBuild({ flags, spending }: CommandRequest): Promise<Matrix> {
  const matrix = await matrixFrom(flags);
  if (!spending || matrix.candidates.length > 0) return matrix;
  const remedy =
    'List some in candidates.yaml, or try the free controls with --candidate reference,noop.';
  throw new InputError(`There is no candidate to drive. ${remedy}`);
}
