import type { Offer, Plan } from '../../pipeline/plan.ts';
import { labelOf } from '../../rules/bench/cell.ts';
import { formatUsd } from '../../rules/evidence/cost.ts';
import { evidenceOf } from '../../rules/evidence/evidence.ts';
import { cellOfOffer } from '../../rules/run.ts';
import { counted } from '../../rules/words.ts';
import { atMost, duration, table } from './text.ts';

const MOST_OFFERS = 60;

/** What the operator is about to approve. */
export function planText(plan: Plan): string {
  const rows = table(plan.offers.map(offerRow), '  ').split('\n');
  const heading = `Plan: ${counted(plan.offers.length, 'drive')}. ${ceilingText(plan)} ${isolationText(plan)}`;
  return [heading, ...atMost(MOST_OFFERS, rows)].join('\n');
}

export function replacedBy(offer: Offer): string | undefined {
  const state = evidenceOf(cellOfOffer(offer))?.state;
  return state === 'stale' || state === 'interrupted' || state === 'pending' ? state : undefined;
}

/** The sum of the caps, or null if a drive has none. */
export function ceilingOf({ offers }: Plan): number | null {
  return offers.some(({ terms }) => terms.cap === null)
    ? null
    : offers.reduce((sum, { terms }) => sum + (terms.cap ?? 0), 0);
}

function offerRow(offer: Offer): string[] {
  const cell = cellOfOffer(offer);
  const { agent, model, timeoutMs } = cell.candidate;
  const cap = offer.terms.cap === null ? 'no cap' : `cap ${formatUsd(offer.terms.cap)}`;
  const replaced = replacedBy(offer);
  return [labelOf(cell), [agent, model].join(' '), cap, duration(timeoutMs / 1000), replaced ? `was ${replaced}` : ''];
}

function ceilingText(plan: Plan): string {
  const ceiling = ceilingOf(plan);
  return ceiling === null ? 'Only time limits the cost.' : `At most ${formatUsd(ceiling)}.`;
}

function isolationText({ offers }: Plan): string {
  return `Isolation: ${offers[0]?.terms.conditions.isolation}.`;
}
