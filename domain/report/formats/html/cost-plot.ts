import { scaleLinear } from 'd3-scale';
import { formatUsd } from '../../../evidence/cost.ts';
import { percent } from '../../numbers.ts';
import type { Summary } from '../../summary.ts';
import { type Ranked, rankedFigures } from '../../tables/ranked.ts';
import { type Html, html } from './template.ts';

const CAPTION = 'Solve rate against cost for each attempt';
const FRONTIER_NOTE = 'The line is the frontier: nobody solves more for less.';

/** The drawing, and the edges of its axes inside it. */
const SIZE = { width: 440, height: 240, left: 56, right: 415, top: 20, bottom: 205 };
const yOf = scaleLinear([0, 1], [SIZE.bottom, SIZE.top]);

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
  const xOf = scaleLinear([0, highestCost * 1.1], [SIZE.left, SIZE.right]);
  const placeOf = ({ cost, rate }: Point): string =>
    `${xOf(cost).toFixed(1)},${yOf(rate).toFixed(1)}`;
  const line = frontier.toSorted((left, right) => left.cost - right.cost).map(placeOf);
  return html`<svg role="img" aria-label="${CAPTION}" viewBox="0 0 ${SIZE.width} ${SIZE.height}">
${yOf.ticks(5).map(rateTick)}${xOf.ticks(4).map((cost) => costTick(cost, xOf(cost)))}
<polyline points="${line.join(' ')}"/>${points.map((point) => dot(point, placeOf(point)))}</svg>`;
}

function rateTick(rate: number): Html {
  return html`<g transform="translate(${SIZE.left},${yOf(rate).toFixed(1)})">
<line x2="${SIZE.right - SIZE.left}"/><text x="-12" text-anchor="end">${percent(rate)}</text></g>`;
}

function costTick(cost: number, x: number): Html {
  return html`<g transform="translate(${x.toFixed(1)},${SIZE.bottom})">
<line y2="6"/><text y="20">${formatUsd(cost)}</text></g>`;
}

function dot({ number }: Point, place: string): Html {
  return html`<g class="dot" transform="translate(${place})">
<circle r="10"/><text>${number}</text></g>`;
}
