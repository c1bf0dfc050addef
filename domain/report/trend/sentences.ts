import { counted, someOf } from '../../bench/words.ts';
import { formatUsd } from '../../evidence/cost.ts';
import { percent, pValueText } from '../numbers.ts';
import { type CandidateTrend, newestWithResult, type RoundRow, type Trend } from './trend.ts';

/** What a report must say even to a reader who skips the trend. */
export function trendWarnings({ candidates }: Trend): string[] {
  return candidates.flatMap((one) => [
    ...(one.alarm ? verdictSentences(one) : []),
    ...costSentences(one),
    ...missingSentences(one),
  ]);
}

export function trendSentences(trend: CandidateTrend): string[] {
  return [verdictSentences, costSentences, missingSentences, reachSentences].flatMap((say) =>
    say(trend),
  );
}

function verdictSentences({ candidate, rounds }: CandidateTrend): string[] {
  const newest = newestWithResult(rounds);
  if (!newest) return [];
  const { round, fall } = newest;
  const contrast = fall ?? newest.against_earlier;
  if (!contrast)
    return [`${candidate} has no earlier result on the tasks of round ${round} to compare with.`];
  const when = contrast.recent_rounds > 1 ? ' in its last two rounds' : '';
  const before = `${percent(contrast.rate_before)} in the ${counted(contrast.earlier_rounds, 'round')} before`;
  const figures = `it solved ${percent(contrast.rate)} of ${counted(contrast.tasks, 'shared task')}${when}, against ${before}`;
  return [
    fall
      ? `Alarm: ${candidate} is worse in round ${round}: ${figures} (p ${pValueText(fall.p)}).`
      : `No fall beyond chance for ${candidate} in round ${round}: ${figures}.`,
  ];
}

function costSentences({ candidate, rounds }: CandidateTrend): string[] {
  const newest = newestWithResult(rounds);
  if (!newest?.cost_rise) return [];
  const { cost_before_usd: before, cost_usd: now, tasks } = newest.cost_rise;
  return [
    `The cost of ${candidate} has risen in round ${newest.round}: from ${formatUsd(before)} to ${formatUsd(now)} a task, on ${counted(tasks, 'shared task')}.`,
  ];
}

function missingSentences({ candidate, rounds }: CandidateTrend): string[] {
  const last = rounds.at(-1);
  if (!last || !outsideText(last)) return [];
  const lack = last.rate === null ? 'no result' : 'cells with no result';
  const reason = last.reason ? ` (${last.reason.split('\n')[0]})` : '';
  return [
    `${candidate} has ${lack} in round ${last.round}: ${outsideText(last)}${reason}. Run again with --round ${last.round}.`,
  ];
}

function reachSentences({ noticeable_fall_points: points, rounds }: CandidateTrend): string[] {
  const newest = newestWithResult(rounds);
  if (!newest) return [];
  const size = `With ${counted(newest.bugs, 'task')}`;
  return [
    points === null
      ? `${size} at this rate, even a fall to nothing would often be missed.`
      : `${size}, a fall of about ${points} points would be noticed within two rounds 80% of the time.`,
  ];
}

/** The cells that are outside a round's rate, such as "2 pending, 1 interrupted". */
export function outsideText({ pending, interrupted, unscored }: RoundRow): string {
  const counts = Object.entries({ pending, interrupted, 'not scored': unscored });
  return counts.flatMap(([state, count]) => (count > 0 ? `${count} ${state}` : [])).join(', ');
}

export function rateText(row: RoundRow): string {
  const rate = row.rate === null ? 'no result' : `${percent(row.rate)} of ${row.bugs}`;
  return [rate, outsideText(row), row.fall && 'alarm'].filter(Boolean).join(', ');
}

export function changesText({ changed, added, edited }: RoundRow): string {
  const parts = [
    ...changed.map(({ what, from, to }) => (from ? `${what}: ${from} → ${to}` : what)),
    added.length > 0 && `${counted(added.length, 'task')} added`,
    edited.length > 0 && `ticket, baseline or tests of ${someOf(edited)}`,
  ];
  return parts.filter(Boolean).join('; ');
}
