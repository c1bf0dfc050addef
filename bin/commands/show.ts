import type { Command } from 'commander';
import { onlyCell } from '../../domain/bench/matrix.ts';
import { describeArming } from '../../domain/judge/arming.ts';
import { wordsOf } from '../../domain/report/wording.ts';
import { InputError } from '../../manifest/input-error.ts';
import type { BugStatus } from '../../workflows/status/bug.ts';
import type { CellStatus } from '../../workflows/status/cell.ts';
import { DETAILS, readServicesLog } from '../../workflows/status/details.ts';
import { readMatrixStatus } from '../../workflows/status/matrix.ts';
import { matrixCommand, matrixFrom, type SharedFlags } from '../flags.ts';
import { bugJson, cellJson } from '../views/json.ts';
import { armingWord } from '../views/matrix.ts';
import { print, printJson } from '../views/print.ts';
import { paragraphs } from '../views/text.ts';

interface Flags extends SharedFlags {
  logs?: boolean;
}

export function showCommand(): Command {
  return matrixCommand(
    'show',
    "show a cell's ticket, transcript, patch and verdict, or a bug's arming; only reads",
  )
    .argument('[bug]')
    .argument('[candidate]')
    .option('--logs', "show the oracle's output at the baseline and with the fix")
    .action(async (bug: string | undefined, candidate: string | undefined, given: Flags) => {
      const flags = {
        ...given,
        bug: bug ? [bug] : given.bug,
        candidate: candidate ? [candidate] : given.candidate,
      };
      const { matrix, bugs, cells } = await readMatrixStatus(
        await matrixFrom(flags, { readOnly: true }),
      );
      const isCell = !flags.logs && (flags.candidate !== undefined || cells.length === 1);
      if (isCell) onlyCell(matrix, 'show');
      if (!bugs[0] || bugs.length > 1) {
        throw new InputError('show takes one bug. Name it: bakeoff show <bug> [candidate]');
      }
      if (isCell && cells[0]) showCell(cells[0], flags);
      else showBug(bugs[0], flags);
    });
}

function showCell(status: CellStatus, flags: Flags): void {
  const texts = Object.fromEntries(
    Object.entries({ ...DETAILS, services: readServicesLog }).map(([name, read]) => [
      name,
      read(status),
    ]),
  );
  const { attempt = null, verdict = null } = status;
  if (flags.json)
    printJson({
      ok: true,
      ...cellJson(status),
      ticket: status.cell.bug.ticket,
      ...texts,
      attempt,
      verdict,
    });
  else print(sections(texts));
}

function showBug(status: BugStatus, flags: Flags): void {
  const { bug, detail } = status;
  const arming = status.arming ?? status.proved;
  const armingText = status.arming
    ? describeArming(status.arming)
    : `${armingWord(status)}\n${detail}`;
  const { change } = wordsOf([bug]);
  const name = bug.kind === 'feature' ? `${bug.label} (a feature)` : bug.label;
  const texts = {
    overview: `${name}: ${armingText}`.trim(),
    ticket: paragraphs([bug.title, bug.ticket]),
    'fail-to-pass': arming?.armed ? arming.proof.fail_to_pass.join('\n') : '',
    [`failing with the real ${change}, and so not asked of an attempt`]:
      (arming?.armed && arming.proof.failing_with_fix?.join('\n')) || '',
    'oracle at the baseline': arming?.logs.baseline ?? '',
    [`oracle with the ${change}`]: arming?.logs.fix ?? '',
    [`suite with the ${change}`]:
      (arming?.logs.suite !== arming?.logs.fix && arming?.logs.suite) || '',
    services: arming?.logs.services ?? '',
  };
  if (flags.json)
    printJson({ ok: true, ...bugJson(status), ticket: bug.ticket, logs: arming?.logs ?? null });
  else print(sections(texts));
}

function sections(texts: Record<string, string>): string {
  return paragraphs(
    Object.entries(texts).map(
      ([name, text]) => text && (name === 'overview' ? text : `── ${name}\n${text}`),
    ),
  );
}
