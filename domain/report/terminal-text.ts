import { counted } from '../bench/words.ts';
import { percent } from './numbers.ts';
import type { Rate } from './rates.ts';
import type { Summary } from './summary.ts';
import { type Ranked, rankedFigures } from './tables/ranked.ts';

const MOST_CANDIDATES = 8;

/** What a command prints of a report. */
export function terminalText(summary: Summary): string {
  const { advice, warnings, headline } = summary;
  return [...advice, ...kindLines(summary), ...warnings, headline].join('\n');
}

/** A line for each of the best candidates, if the report has features. */
function kindLines(summary: Summary): string[] {
  if (summary.kinds.feature === 0) return [];
  return rankedFigures(summary)
    .filter(({ kind, rate }) => kind !== 'control' && rate !== null)
    .slice(0, MOST_CANDIDATES)
    .map(kindLine);
}

function kindLine({ label, by_kind: { fix, feature }, fail_to_pass_share: share }: Ranked): string {
  const rates = [
    ...rateTexts(fix, counted(fix.bugs, 'fix', 'fixes')),
    ...rateTexts(feature, counted(feature.bugs, 'feature')),
  ];
  const solved = `${label} solved ${rates.join(' and ')}.`;
  if (share === null) return solved;
  return `${solved} Where it failed, it passed ${percent(share)} of the fail-to-pass tests.`;
}

function rateTexts({ rate }: Rate, tasks: string): string[] {
  return rate === null ? [] : [`${percent(rate)} of ${tasks}`];
}
