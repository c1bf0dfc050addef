import * as Plot from '@observablehq/plot';
import { parseHTML } from 'linkedom';
import { formatUsd } from '../../../evidence/cost.ts';
import { percent } from '../../numbers.ts';
import type { Summary } from '../../summary.ts';
import { type Ranked, rankedFigures } from '../../tables/ranked.ts';
import { Html, html } from './template.ts';

const RATE_AXIS = { domain: [0, 1], tickFormat: percent, ticks: 5, grid: true, label: null };
const ACCENT = 'var(--accent)';

function figure(caption: string, options: Plot.PlotOptions): Html {
  const { document } = parseHTML('<html></html>');
  const svg = Plot.plot({
    document,
    width: 520,
    style: { fontSize: '13px' },
    ariaLabel: caption,
    ...options,
  });
  return html`<figure><figcaption>${caption}</figcaption>${new Html(svg.outerHTML)}</figure>`;
}

export function plotsOf(summary: Summary): Html[] {
  const rated = rankedFigures(summary).filter(({ rate }) => rate !== null);
  const priced = rated.filter(({ kind, cost_usd }) => kind !== 'control' && cost_usd !== null);
  const unpriced = rated.filter(({ cost_usd }) => cost_usd === null).map(({ key }) => key);
  if (rated.length === 0) return [];
  return priced.length > 0 ? [ratePlot(rated), costPlot(priced, unpriced)] : [ratePlot(rated)];
}

function ratePlot(rated: Ranked[]): Html {
  const intervals = rated.map(({ label, interval }) => ({
    label,
    low: interval?.[0],
    high: interval?.[1],
  }));
  return figure('Solve rate, with its 95% interval', {
    marginLeft: 150,
    marginRight: 24,
    height: 60 + 40 * rated.length,
    x: RATE_AXIS,
    y: { domain: rated.map(({ label }) => label), label: null, tickSize: 0 },
    marks: [
      Plot.ruleY(intervals, { y: 'label', x1: 'low', x2: 'high', stroke: ACCENT, strokeWidth: 3 }),
      Plot.dot(rated, { y: 'label', x: 'rate', r: 6, fill: ACCENT }),
    ],
  });
}

function costPlot(priced: Ranked[], unpriced: string[]): Html {
  const costs = priced.map(({ key, rate, cost_usd, attempted }) => ({
    key,
    rate,
    cost: (cost_usd ?? 0) / attempted,
  }));
  const highestCost = Math.max(...costs.map(({ cost }) => cost));
  const unknown = unpriced.length > 0 ? ` (unknown for ${unpriced.join(', ')})` : '';
  return figure(`Solve rate against cost for each attempt${unknown}`, {
    height: 260,
    marginLeft: 50,
    marginRight: 70,
    marginTop: 24,
    x: {
      domain: [0, highestCost > 0 ? highestCost * 1.1 : 1],
      tickFormat: formatUsd,
      ticks: 4,
      label: null,
    },
    y: RATE_AXIS,
    marks: [
      Plot.dot(costs, { x: 'cost', y: 'rate', r: 6, fill: ACCENT }),
      Plot.text(costs, { x: 'cost', y: 'rate', text: 'key', dx: 10, textAnchor: 'start' }),
    ],
  });
}
