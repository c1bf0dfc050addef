import type { Command } from 'commander';
import type { Matrix } from '../../domain/bench/matrix.ts';
import { completionLabels } from '../../workflows/readiness/pages.ts';
import { rehearsePending } from '../../workflows/readiness/rehearse.ts';
import { notePending } from '../../workflows/run/pending.ts';
import { readMatrixStatus } from '../../workflows/status/matrix.ts';
import { passOrFail } from '../exit.ts';
import { matrixCommand, matrixFrom, type SharedFlags } from '../flags.ts';
import { statusJson } from '../views/json.ts';
import { matrixText } from '../views/matrix.ts';
import { print, printJson } from '../views/print.ts';
import { withLog } from '../with-log.ts';

interface Flags extends SharedFlags {
  reason: string;
  rehearse?: boolean;
}

export function pendingCommand(): Command {
  return matrixCommand('pending', 'record that cells are blocked before any attempt')
    .requiredOption('--reason <text>', 'what blocks them')
    .option(
      '--rehearse',
      'prove the report, deck and completion in a temporary store, and record nothing',
    )
    .action(async (flags: Flags) =>
      (flags.rehearse ? rehearse : record)(await matrixFrom(flags), flags),
    );
}

async function record(matrix: Matrix, flags: Flags): Promise<void> {
  await withLog(flags, (options) => notePending(matrix, flags.reason, options));
  const status = await readMatrixStatus(matrix);
  if (flags.json) printJson({ ok: true, ...statusJson(status) });
  else print(matrixText(status));
}

async function rehearse(matrix: Matrix, flags: Flags): Promise<void> {
  const result = await withLog(flags, (options) => rehearsePending(matrix, flags.reason, options));
  const outcome = result.ok ? 'passed' : 'failed';
  const verdict = `The rehearsal ${outcome}. The real results were not touched.`;
  const errors = result.errors.map((error) => `error: ${error}`);
  if (flags.json)
    printJson({ ...result, status: result.completion.status, checks: result.completion.checks });
  else print([...completionLabels(result.completion), ...errors, verdict].join('\n'));
  passOrFail(result.ok);
}
