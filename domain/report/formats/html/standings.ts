// The first screen's figures. They are `summary.standings` as it stands, so they agree with the advice.

import { formatUsd } from '../../../evidence/cost.ts';
import type { CandidateStanding } from '../../decision/standings.ts';
import { percent } from '../../numbers.ts';
import type { Report, Summary } from '../../summary.ts';
import { rankedFigures } from '../../tables/ranked.ts';
import { wordsOfKinds } from '../../wording.ts';
import { costPlot, type Point } from './cost-plot.ts';
import { pendingCells } from './missing-results.ts';
import { type Html, html } from './template.ts';

const FRONTIER_NOTE = 'Filled dots are on the frontier: nobody solves more for less.';

export function standingsView(report: Report): Html {
  const { summary } = report;
  const pending = pendingCells(report);
  return html`<div class="standings">${rateFigure(summary)}
${costFigure(summary)}</div>${pending.length > 0 && html`<p class="note">${pending}</p>`}`;
}

/** It is made of text and boxes, so that a long name wraps on any screen. */
function rateFigure(summary: Summary): Html | false {
  const { standings, standings_note: note, kinds } = summary;
  if (standings.length === 0) return false;
  const labels = new Map(rankedFigures(summary).map(({ key, label }) => [key, label]));
  const rows = standings.map((one, index) => rateRow(one, index + 1, labels.get(one.candidate)));
  return html`<figure class="card" id="rates"><figcaption><span>Solve rate, with its 95% interval</span>
<span>Cost a ${wordsOfKinds(kinds).task}</span></figcaption><ol>${rows}</ol><p class="note">${note}</p></figure>`;
}

function rateRow(standing: CandidateStanding, mark: number, label = standing.candidate): Html {
  const { rate, interval, cost_per_bug_usd: cost, on_frontier: isOnFrontier } = standing;
  const [low = 0, high = 1] = interval;
  return html`<li><span class="mark${isOnFrontier && ' best'}">${mark}</span><span class="name">${label}</span>
<span class="track"><span class="interval" style="left: ${percent(low)}; right: ${percent(1 - high)}"></span>
<span class="point" style="left: ${percent(rate)}"></span></span>
<span class="rate"><b>${percent(rate)}</b> <small>${percent(low)} to ${percent(high)}</small></span>
<span class="cost">${formatUsd(cost)}</span></li>`;
}

function costFigure({ standings, kinds }: Summary): Html | false {
  const points = standings.flatMap(pointOf);
  if (points.length === 0) return false;
  const caption = `Solve rate against cost a ${wordsOfKinds(kinds).task}`;
  const unpriced = standings.filter((one) => one.cost_per_bug_usd === null);
  const names = unpriced.map(({ candidate }) => candidate).join(', ');
  return html`<figure class="card" id="costs"><figcaption>${caption}</figcaption>${costPlot(points, caption)}
<p class="note">${FRONTIER_NOTE}${names && ` The cost is unknown for ${names}.`}</p></figure>`;
}

function pointOf(standing: CandidateStanding, index: number): Point[] {
  const { candidate: name, rate, cost_per_bug_usd: cost, on_frontier: isOnFrontier } = standing;
  return cost === null ? [] : [{ mark: String(index + 1), name, rate, cost, isOnFrontier }];
}
