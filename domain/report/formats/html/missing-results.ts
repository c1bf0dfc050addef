import { groupBy } from '../../../bench/maps.ts';
import { someOf } from '../../../bench/words.ts';
import type { Evidence } from '../../../evidence/cell-state.ts';
import { type Report, withoutControls } from '../../summary.ts';
import { matrixAddress } from './addresses.ts';
import { unscoredReason } from './cell.ts';
import { type Html, html } from './template.ts';

/** Each cell can have a reason of its own. The matrix has the rest. */
const MOST_REASONS = 5;

interface Agent {
  key: string;
  hasStanding: boolean;
  own: Evidence[];
}

/** The agents that are in no plot, with the reasons. */
export function agentsWithoutResult(report: Report): Html[] {
  return agentsOf(report)
    .filter(({ hasStanding }) => !hasStanding)
    .map(({ key, own }) => {
      const unscored = own.filter(({ state }) => state !== 'scored');
      const status =
        unscored.length < own.length ? 'awaits the review of more patches' : 'has no result';
      return html`<p class="missing"><b>${key}</b> ${status}. ${reasons(key, unscored)}</p>`;
    });
}

/** The pending cells of the agents that do have a result. */
export function pendingCells(report: Report): Html[] {
  return agentsOf(report).flatMap(({ key, hasStanding, own }) => {
    const pending = own.filter(({ state }) => state === 'pending');
    if (!hasStanding || pending.length === 0) return [];
    return html`${key} has ${reasons(key, pending)}`;
  });
}

function agentsOf({ summary, evidence }: Report): Agent[] {
  const byCandidate = groupBy(withoutControls(evidence), ({ cell }) => cell.candidate.key);
  return summary.ranking.flatMap((key) => {
    const own = byCandidate.get(key);
    const hasStanding = summary.standings.some(({ candidate }) => candidate === key);
    return own ? { key, hasStanding, own } : [];
  });
}

function reasons(candidate: string, unscored: Evidence[]): Html[] {
  return [...groupBy(unscored, ({ state }) => state)].map(([verdict, cells]) => {
    const texts = new Set(
      cells.map((one) => unscoredReason(one).replace(/^not started: |\.$/g, '')),
    );
    const address = matrixAddress({ candidate, verdict });
    return html`<a href="${address}">${cells.length} ${verdict}</a>: ${someOf([...texts], MOST_REASONS)}. `;
  });
}
