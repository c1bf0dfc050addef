import { InputError } from '../manifest/input-error.ts';
import type { Matrix } from '../rules/bench/matrix.ts';
import { execute, type Finish, type Request } from './execute.ts';
import { checkSpendingFlags, matrixFrom } from './flags.ts';
import { executeInTui, wantsTui } from './tui/index.ts';
import { finishJson } from './views/json.ts';
import { outcomeText } from './views/outcome.ts';
import { print, printJson } from './views/print.ts';

/** What every target's command does: build it, show how things stand, and set the exit code. */
export async function buildTarget(request: Request, given?: Matrix): Promise<Finish> {
  if (request.spending) checkSpendingFlags(request.spending);
  const matrix = given ?? (await matrixFrom(request.flags));
  if (request.spending && matrix.candidates.length === 0) {
    const remedy = 'List some in candidates.yaml, or try the free controls with --candidate reference,noop.';
    throw new InputError(`There is no candidate to drive. ${remedy}`);
  }
  const finish = await (wantsTui(request) ? executeInTui : execute)(matrix, request);
  await showFinish(finish, request);
  return finish;
}

export async function showFinish(finish: Finish, request: Request, moreJson: object = {}): Promise<void> {
  if (request.flags.json) printJson({ ...finishJson(finish), ...moreJson });
  else print(await outcomeText(finish, request));
  process.exitCode = finish.exitCode;
}
