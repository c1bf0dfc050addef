import type { CapHolder } from '../../domain/attempt/caps.ts';
import { CONTROLS } from '../../domain/bench/candidates.ts';
import { labelOf } from '../../domain/bench/cell.ts';
import type { Bug } from '../../domain/bench/project.ts';
import { counted } from '../../domain/bench/words.ts';
import { readEvidence } from '../../domain/evidence/cell-state.ts';
import { formatUsd } from '../../domain/evidence/cost.ts';
import { powerSentence } from '../../domain/report/power.ts';
import { wordsOf } from '../../domain/report/wording.ts';
import type { CellOffer, CellPlan } from '../../workflows/run/approval.ts';
import { estimateCost } from '../../workflows/run/estimate.ts';
import { atMost, duration, indent, table } from './text.ts';

const CAP_HOLDERS: Record<CapHolder, string> = {
  agent: 'the agent holds itself to its cap',
  bakeoff: 'bakeoff ends it when the usage it reports passes its cap',
  timeout: 'only its timeout limits it',
};

const MOST_OFFERS = 60;
const MOST_CANDIDATES = 8;

/** What the operator is about to approve. The TUI's review shows the same lines. */
export function planText(plan: CellPlan): string {
  const lines = [...atMost(MOST_OFFERS, offerLines(plan)), '', ...termLines(plan)];
  return `Plan: ${counted(plan.offers.length, 'drive')}\n${indent(lines.join('\n'), '  ')}`;
}

export function offerLines(plan: CellPlan): string[] {
  return table(plan.offers.map(offerRow)).split('\n');
}

/** What holds for the plan as a whole. */
export function termLines(plan: CellPlan): string[] {
  const ceiling = ceilingOf(plan);
  const isolation = plan.offers[0]?.terms.conditions.isolation;
  const oneForEachCandidate = [
    ...new Map(plan.offers.map((offer) => [offer.terms.group, offer])).values(),
  ];
  const ceilingText =
    ceiling === null
      ? 'unbounded, since a candidate has no cap that can be held'
      : formatUsd(ceiling);
  const isolationText = isolation === 'none' ? 'none, so agents can read this machine' : isolation;
  return [
    `At most: ${ceilingText}`,
    `Estimate from past attempts: ${formatUsd(estimateCost(plan))}`,
    `Isolation: ${isolationText}`,
    ...oneForEachCandidate.slice(0, MOST_CANDIDATES).map(candidateLine),
    ...powerLines(plan),
  ];
}

/** Counts the bugs and candidates that are already scored too, since the report will. */
export function powerLines({ offers }: CellPlan): string[] {
  const planned = offers
    .filter(({ task }) => task.rule.name === 'drive')
    .map(({ task }) => task.subject);
  if (planned.length === 0) return [];
  const listed = [...new Set(planned.map(({ bug }) => bug.project))].flatMap(({ bugs }) => bugs);
  const keysOf = (bug: Bug): string[] =>
    bug.bench.ledger
      .children(bug.name)
      .filter((key) => !key.startsWith('_') && !CONTROLS.includes(key));
  const bugs = new Set([
    ...planned.map(({ bug }) => bug),
    ...listed.filter((bug) => keysOf(bug).length > 0),
  ]);
  const keys = new Set([
    ...planned.map(({ candidate }) => candidate.key),
    ...listed.flatMap(keysOf),
  ]);
  return [powerSentence(bugs.size, keys.size, wordsOf([...bugs]))];
}

function candidateLine(offer: CellOffer): string {
  const { candidate } = offer.task.subject;
  const { billing, network, cap_held_by: holder } = offer.terms.conditions;
  const condition =
    holder === 'bakeoff' && candidate.agent === 'acp' ? ', or if it reports none' : '';
  const cap = CAP_HOLDERS[holder as CapHolder] + condition;
  const notes = [candidate.rehearsal ? 'a script' : billing, cap];
  const networkNote = network === 'open' ? '; open network' : '';
  return `${candidate.key}: ${notes.join('; ')}${networkNote}`;
}

export function replacedBy(offer: CellOffer): string | undefined {
  const state = readEvidence(offer.task.subject)?.state;
  return state === 'stale' || state === 'interrupted' || state === 'pending' ? state : undefined;
}

/** The sum of the caps, or null if a drive has none. */
export function ceilingOf({ offers }: CellPlan): number | null {
  if (offers.some(({ terms }) => terms.cap === null)) return null;
  return offers.reduce((sum, { terms }) => sum + (terms.cap ?? 0), 0);
}

function offerRow(offer: CellOffer): string[] {
  const cell = offer.task.subject;
  const { agent, model, timeoutMs } = cell.candidate;
  const cap = offer.terms.cap === null ? 'no cap' : `cap ${formatUsd(offer.terms.cap)}`;
  const replaced = replacedBy(offer);
  const limits = [cap, duration(timeoutMs / 1000)];
  return [
    labelOf(cell),
    [agent, model].join(' ').trim(),
    ...limits,
    replaced ? `replaces ${replaced}` : '',
  ];
}
