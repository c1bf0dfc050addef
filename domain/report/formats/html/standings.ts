// The first screen's figures. They are `summary.standings` as it stands, so they agree with the advice.

import { formatUsd } from '../../../evidence/cost.ts';
import type { CandidateStanding } from '../../decision/standings.ts';
import { stepsText } from '../../ladders/sentences.ts';
import { percent } from '../../numbers.ts';
import type { Report, Summary } from '../../summary.ts';
import { rankedFigures } from '../../tables/ranked.ts';
import { wordsOfKinds } from '../../wording.ts';
import { costPlot, type Point } from './cost-plot.ts';
import { pendingCells } from './missing-results.ts';
import { type Html, html } from './template.ts';

const FRONTIER_NOTE = 'Filled dots are on the frontier: nobody solves more for less.';
const LADDER_NOTE =
  'Filled dots: no other candidate solves more for less. A letter is a ladder, and a dotted line leads to its ceiling.';

/** A candidate or a ladder. */
interface Row extends Pick<CandidateStanding, 'rate' | 'interval'> {
  mark: string;
  name: string;
  label: string;
  cost: number | null;
  isOnFrontier: boolean;
  ceiling?: Point['ceiling'];
}

export function standingsView(report: Report): Html {
  const { summary } = report;
  const pending = pendingCells(report);
  return html`<div class="standings">${rateFigure(summary)}
${costFigure(summary)}</div>${pending.length > 0 && html`<p class="note">${pending}</p>`}`;
}

function candidateRows(summary: Summary): Row[] {
  const labels = new Map(rankedFigures(summary).map(({ key, label }) => [key, label]));
  return summary.standings.map((one, index) => ({
    ...one,
    mark: String(index + 1),
    name: one.candidate,
    label: labels.get(one.candidate) ?? one.candidate,
    cost: one.cost_per_bug_usd,
    isOnFrontier: one.on_frontier,
  }));
}

function ladderRows({ ladders = {}, kinds }: Summary): Row[] {
  return Object.entries(ladders).map(([name, ladder], index) => {
    const { rate, cost_usd: cost } = ladder.ceiling;
    const basis = ladder.compared ? '' : `, on its own ${wordsOfKinds(kinds).task}s`;
    return {
      ...ladder,
      mark: String.fromCharCode('A'.charCodeAt(0) + (index % 26)),
      name,
      label: `${name} (${stepsText(ladder)})${basis}`,
      cost: ladder.cost_usd,
      isOnFrontier: false,
      ceiling: cost === null ? undefined : { rate, cost },
    };
  });
}

/** It is made of text and boxes, so that a long name wraps on any screen. */
function rateFigure(summary: Summary): Html | false {
  const { standings, standings_note: note, kinds } = summary;
  if (standings.length === 0) return false;
  const rows = [...candidateRows(summary), ...ladderRows(summary)].map(rateRow);
  return html`<figure class="card" id="rates"><figcaption><span>Solve rate, with its 95% interval</span>
<span>Cost a ${wordsOfKinds(kinds).task}</span></figcaption><ol>${rows}</ol><p class="note">${note}</p></figure>`;
}

function rateRow({ mark, label, rate, interval, cost, isOnFrontier }: Row): Html {
  const [low = 0, high = 1] = interval;
  return html`<li><span class="mark${isOnFrontier && ' best'}">${mark}</span><span class="name">${label}</span>
<span class="track"><span class="interval" style="left: ${percent(low)}; right: ${percent(1 - high)}"></span>
<span class="point" style="left: ${percent(rate)}"></span></span>
<span class="rate"><b>${percent(rate)}</b> <small>${percent(low)} to ${percent(high)}</small></span>
<span class="cost">${formatUsd(cost)}</span></li>`;
}

function costFigure(summary: Summary): Html | false {
  const ladders = ladderRows(summary);
  const rows = [...candidateRows(summary), ...ladders];
  const points = rows.flatMap(({ cost, ...row }) => (cost === null ? [] : { ...row, cost }));
  if (points.length === 0) return false;
  const caption = `Solve rate against cost a ${wordsOfKinds(summary.kinds).task}`;
  const unpriced = rows.filter(({ cost }) => cost === null);
  const names = unpriced.map(({ name }) => name).join(', ');
  return html`<figure class="card" id="costs"><figcaption>${caption}</figcaption>${costPlot(points, caption)}
<p class="note">${ladders.length > 0 ? LADDER_NOTE : FRONTIER_NOTE}${names && ` The cost is unknown for ${names}.`}</p></figure>`;
}
