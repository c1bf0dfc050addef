import { groupBy } from '../../../bench/maps.ts';
import { someOf } from '../../../bench/words.ts';
import type { Evidence } from '../../../evidence/cell-state.ts';
import { type Report, withoutControls } from '../../summary.ts';
import { matrixAddress } from './addresses.ts';
import { unscoredReason } from './cell.ts';
import { type Html, html } from './template.ts';

/** Each cell can have a reason of its own. The matrix has the rest. */
const MOST_REASONS = 5;

/** The agents that have no standing, and those that have pending cells, with the reasons. */
export function missingResults({ summary, evidence }: Report): Html | false {
  const byCandidate = groupBy(withoutControls(evidence), ({ cell }) => cell.candidate.key);
  const items = summary.ranking.flatMap((key) => {
    const own = byCandidate.get(key) ?? [];
    const hasStanding = summary.standings.some(({ candidate }) => candidate === key);
    const missing = own.filter(({ state }) =>
      hasStanding ? state === 'pending' : state !== 'scored',
    );
    const isInNoFigure = !hasStanding && own.length > 0;
    if (!isInNoFigure && missing.length === 0) return [];
    const awaitsReview = isInNoFigure && missing.length < own.length;
    const status = awaitsReview
      ? 'is not counted until more patches are reviewed.'
      : 'has no result.';
    return html`<li><b>${key}</b> ${isInNoFigure ? status : 'has'} ${reasons(key, missing)}</li>`;
  });
  return items.length > 0 && html`<ul id="missing">${items}</ul>`;
}

function reasons(candidate: string, missing: Evidence[]): Html[] {
  return [...groupBy(missing, ({ state }) => state)].map(([verdict, cells]) => {
    const texts = new Set(
      cells.map((one) => unscoredReason(one).replace(/^not started: |\.$/g, '')),
    );
    const address = matrixAddress({ candidate, verdict });
    return html`<a href="${address}">${cells.length} ${verdict}</a>: ${someOf([...texts], MOST_REASONS)}. `;
  });
}
