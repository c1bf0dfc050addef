import * as Plot from '@observablehq/plot';
import { parseHTML } from 'linkedom';
import { formatUsd } from '../../../evidence/cost.ts';
import { percent } from '../../numbers.ts';
import type { Summary } from '../../summary.ts';
import { type Ranked, rankedFigures } from '../../tables/ranked.ts';
import { Html, html } from './template.ts';

const CAPTION = 'Solve rate against cost for each attempt';
const FRONTIER_NOTE = 'The line is the frontier: nobody solves more for less.';
const ACCENT = 'var(--accent)';
const PAGE = 'var(--page)';

interface Point {
  /** A dot shows this, since a name may be wider than the plot. */
  number: number;
  key: string;
  rate: number;
  cost: number;
}

export function costPlot(summary: Summary): Html | false {
  const agents = rankedFigures(summary).filter(
    ({ kind, rate }) => kind !== 'control' && rate !== null,
  );
  const points = agents.filter(({ cost_usd }) => cost_usd !== null).map(pointOf);
  if (points.length === 0) return false;
  const frontier = points.filter((point) => !points.some((other) => beats(other, point)));
  const unpriced = agents.filter(({ cost_usd }) => cost_usd === null).map(({ key }) => key);
  const unknown = unpriced.length > 0 && ` The cost is unknown for ${unpriced.join(', ')}.`;
  return html`<figure><figcaption>${CAPTION}</figcaption>${drawing(points, frontier)}
<ol>${points.map((point) => legendItem(point, frontier.includes(point)))}</ol>
<p class="note">${FRONTIER_NOTE}${unknown}</p></figure>`;
}

function pointOf({ key, rate, cost_usd: total, attempted }: Ranked, index: number): Point {
  return { number: index + 1, key, rate: rate ?? 0, cost: (total ?? 0) / attempted };
}

function beats(one: Point, other: Point): boolean {
  const isNoWorse = one.rate >= other.rate && one.cost <= other.cost;
  return isNoWorse && (one.rate > other.rate || one.cost < other.cost);
}

function legendItem({ key, rate, cost }: Point, isOnFrontier: boolean): Html {
  const frontier = isOnFrontier && ', on the frontier';
  return html`<li>${key}: ${percent(rate)} at ${formatUsd(cost)}${frontier}</li>`;
}

function drawing(points: Point[], frontier: Point[]): Html {
  const highestCost = Math.max(...points.map(({ cost }) => cost)) || 1;
  const position = { x: 'cost', y: 'rate' };
  const svg = Plot.plot({
    document: parseHTML('<html></html>').document,
    ariaLabel: CAPTION,
    width: 440,
    height: 240,
    marginLeft: 50,
    style: { fontSize: '13px' },
    x: { domain: [0, highestCost * 1.1], tickFormat: formatUsd, ticks: 4, label: null },
    y: { domain: [0, 1], tickFormat: percent, ticks: 5, grid: true, label: null },
    marks: [
      Plot.line(frontier, { ...position, sort: 'cost', stroke: ACCENT }),
      Plot.dot(points, { ...position, r: 10, fill: ACCENT, stroke: PAGE }),
      Plot.text(points, { ...position, text: 'number', fill: PAGE, fontWeight: 700 }),
    ],
  });
  return new Html(svg.outerHTML);
}
