import { isControl } from '../bench/candidates.ts';
import { groupBy } from '../bench/maps.ts';
import type { Bug } from '../bench/project.ts';
import { capsulesOf } from '../bench/projects.ts';
import type { Evidence } from '../evidence/cell-state.ts';
import type { BugRow } from './bug-row.ts';
import { isLost } from './decision/lost.ts';
import { isFixedAfter } from './rates.ts';
import type { Words } from './wording.ts';

const FEWEST_BUGS = 5;
const MOST_SOLVED_BY_ALL = 0.8;
const MORE_BUGS = 15;

/** Says that the bugs are too easy to tell agents apart, if they are, and what to mine next. */
export function findSaturation(
  evidence: Evidence[],
  rows: Map<Bug, BugRow>,
  words: Words,
): string | undefined {
  const scored = evidence.filter(
    ({ cell, state }) => state === 'scored' && !isControl(cell.candidate),
  );
  const byBug = [...groupBy(scored, ({ cell }) => cell.bug)];
  const withLostCell = new Set(evidence.filter(isLost).map(({ cell }) => cell.bug));
  const easy = byBug.filter(
    ([bug, own]) => !withLostCell.has(bug) && own.every(({ quality }) => quality === 'solved'),
  );
  if (byBug.length < FEWEST_BUGS || easy.length < MOST_SOLVED_BY_ALL * byBug.length)
    return undefined;

  const cutoff = scored
    .flatMap(({ cell }) => cell.candidate.cutoff ?? [])
    .sort()
    .at(-1);
  const easyRows = easy.flatMap(([bug]) => rows.get(bug) ?? []);
  const mostListed = Math.max(...byBug.map(([bug]) => capsulesOf(bug.project).length));
  const kinds = byBug.some(([bug]) => bug.kind === 'feature') ? '--kind fix,feature ' : '';
  const command = `bakeoff mine ${kinds}${harderFlags(easyRows, cutoff)} --limit ${mostListed + MORE_BUGS}`;
  const problem = `${easy.length} of ${byBug.length} ${words.task}s were solved in every attempt`;
  return `${problem}, so they say little of which agent ${words.solves} more. Mine harder ones: ${command}`;
}

/** Larger fixes, and newer ones if a model may have seen most of these. */
function harderFlags(easy: BugRow[], cutoff: string | undefined): string {
  const hasMedium = easy.some(({ size }) => size !== 'small');
  const sizes = hasMedium ? '--size large' : '--size medium,large';
  if (!cutoff) return sizes;
  const later = easy.filter((row) => isFixedAfter(row, cutoff));
  if (later.length * 2 >= easy.length) return sizes;
  const isMonth = cutoff.length < 'YYYY-MM-DD'.length;
  return `${sizes} --since ${cutoff}${isMonth ? '-28' : ''}`;
}
