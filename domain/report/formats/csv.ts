import { stringify } from 'csv-stringify/sync';
import { roundOf } from '../../bench/cell.ts';
import { type Evidence, isLive } from '../../evidence/cell-state.ts';
import { costOf, tokensOf } from '../../evidence/cost.ts';
import { readFacts, readReview } from '../../evidence/patch-notes.ts';
import { readPassedShare } from '../fail-to-pass.ts';
import type { Report } from '../summary.ts';
import { readCause } from '../why/cause.ts';

const COLUMNS =
  'project bug title candidate model trial state quality live cost_usd tokens seconds detail flags lines regression_test review fail_to_pass_share kind cause'.split(
    ' ',
  );

/** One row for each cell. An unknown figure is empty. */
export function csvReport({ evidence, summary }: Report): string {
  const rows = evidence.map((one) => {
    const { cell, attempt, state, quality, detail } = one;
    const { bug, candidate, trial } = cell;
    const figures = attempt
      ? [costOf(attempt, candidate).usd, tokensOf(attempt.usage), attempt.seconds]
      : ['', '', ''];
    const place = [bug.project.id, bug.id, bug.title, candidate.key, candidate.model, trial];
    const outcome = [state, quality, String(isLive(one)), ...figures, detail];
    return [
      ...place,
      ...outcome,
      ...patchFields(one),
      readPassedShare(one),
      bug.kind,
      readCause(one),
      ...(summary.trend ? [roundOf(cell)] : []),
    ];
  });
  const columns = summary.trend ? [...COLUMNS, 'round'] : COLUMNS;
  return stringify([columns, ...rows], { escape_formulas: true });
}

function patchFields(evidence: Evidence): (string | number | undefined)[] {
  const facts = readFacts(evidence);
  const kinds = [...new Set(facts?.flags.map(({ kind }) => kind))].join(' ');
  return [kinds, facts?.footprint.lines, facts?.regression_test, readReview(evidence)?.decision];
}
