import { scaleLinear } from 'd3-scale';
import { percent } from '../../numbers.ts';
import { rateText, trendSentences } from '../../trend/sentences.ts';
import type { CandidateTrend, RoundRow, Trend } from '../../trend/trend.ts';
import { type Html, html } from './template.ts';

/** The drawing, and the edges of its axes inside it. */
const SIZE = { width: 440, height: 220, left: 44, right: 430, top: 12, bottom: 190 };
/** How many characters of the rounds' names fit along the axis. */
const AXIS_CHARACTERS = 50;
const yOf = scaleLinear().rangeRound([SIZE.bottom, SIZE.top]);

export function trendSection({ candidates }: Trend): Html {
  return html`<section id="trend"><h2>Round by round</h2>
<p class="note">The share of tasks solved, with its 95% interval. A red square marks a round that raised the alarm.</p>
<div class="charts">${candidates.map(chart)}</div></section>`;
}

function chart(trend: CandidateTrend): Html {
  const { candidate, rounds } = trend;
  const step = (SIZE.right - SIZE.left) / rounds.length;
  const xOf = (index: number): number => Math.round(SIZE.left + step * (index + 0.5));
  const points = rounds.flatMap(({ rate }, index) =>
    rate === null ? [] : `${xOf(index)},${yOf(rate)}`,
  );
  const longest = Math.max(...rounds.map(({ round }) => round.length));
  const every = Math.ceil((rounds.length * (longest + 2)) / AXIS_CHARACTERS);
  const isNamed = (index: number): boolean => (rounds.length - 1 - index) % every === 0;
  const marks = rounds.map(
    (row, index) =>
      html`<g transform="translate(${xOf(index)})">${mark(row)}${isNamed(index) && html`<text y="${SIZE.bottom + 18}">${row.round}</text>`}</g>`,
  );
  return html`<figure class="card"><figcaption>${candidate}</figcaption>
<svg role="img" aria-label="The rate of ${candidate} in each round" viewBox="0 0 ${SIZE.width} ${SIZE.height}">
${yOf.ticks(5).map(rateTick)}<polyline points="${points.join(' ')}"/>${marks}</svg>
${trendSentences(trend).map((sentence) => html`<p>${sentence}</p>`)}</figure>`;
}

function rateTick(rate: number): Html {
  return html`<g transform="translate(${SIZE.left},${yOf(rate)})"><line x2="${SIZE.right - SIZE.left}"/><text x="-8" text-anchor="end">${percent(rate)}</text></g>`;
}

function mark(row: RoundRow): Html {
  const title = html`<title>${row.round}: ${rateText(row)}</title>`;
  if (row.rate === null || !row.interval) return html`${title}<text y="${yOf(0.1)}">?</text>`;
  const [low = 0, high = 1] = row.interval;
  const dot = row.fall
    ? html`<rect x="-6" y="${yOf(row.rate) - 6}" width="12" height="12"/>`
    : html`<circle cy="${yOf(row.rate)}" r="4.5"/>`;
  return html`${title}<line class="interval" y1="${yOf(low)}" y2="${yOf(high)}"/>${dot}`;
}
