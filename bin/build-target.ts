import { InputError } from '../manifest/input-error.ts';
import type { Matrix } from '../rules/bench/matrix.ts';
import { execute, type Finish, type Request } from './execute.ts';
import { checkSpendingFlags, matrixFrom } from './flags.ts';
import { unlessUnchanged } from './rerun.ts';
import { executeInTui, wantsTui } from './tui/index.ts';
import { finishJson } from './views/json.ts';
import { outcomeText } from './views/outcome.ts';
import { inert, jsonText, printAsIs } from './views/print.ts';

/** What every target's command does: build it, show how things stand, and set the exit code. */
export async function buildTarget(request: Request, given?: Matrix): Promise<void> {
  if (request.spending) checkSpendingFlags(request.spending);
  const matrix = given ?? (await matrixFrom(request.flags));
  if (request.spending && matrix.candidates.length === 0) {
    const remedy =
      'List some in candidates.yaml, or try the free controls with --candidate reference,noop.';
    throw new InputError(`There is no candidate to drive. ${remedy}`);
  }
  if (wantsTui(request)) return showFinish(await executeInTui(matrix, request), request);

  const { text, exitCode } = await unlessUnchanged(matrix, request, async () => {
    const finish = await execute(matrix, request);
    return { finish, text: await finishText(finish, request) };
  });
  printAsIs(text);
  process.exitCode = exitCode;
}

export async function showFinish(
  finish: Finish,
  request: Request,
  moreJson: object = {},
): Promise<void> {
  printAsIs(await finishText(finish, request, moreJson));
  process.exitCode = finish.exitCode;
}

async function finishText(
  finish: Finish,
  request: Request,
  moreJson: object = {},
): Promise<string> {
  if (request.flags.json) return jsonText({ ...finishJson(finish), ...moreJson });
  return inert(await outcomeText(finish, request));
}
