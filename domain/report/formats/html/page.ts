import { sha256 } from '../../../../cache/digest.ts';
import { percent } from '../../numbers.ts';
import type { Report, Summary } from '../../summary.ts';
import { tablesOf } from '../../tables/index.ts';
import { type Ranked, rankedFigures } from '../../tables/ranked.ts';
import { wordsOfKinds } from '../../wording.ts';
import { bugView } from './bug-view.ts';
import { costPlot } from './cost-plot.ts';
import { matrixSection } from './matrix.ts';
import { SCRIPT } from './script.ts';
import { STYLE } from './style.ts';
import { Html, html } from './template.ts';
import { tableSection } from './widgets.ts';

/** The excerpts share this many bytes, so that a thousand cells stay under 20 MB. */
const ALL_EXCERPTS_BYTES = 16e6;
const MAX_CELL_BYTES = 200_000;

const SCRIPT_HASH = Buffer.from(sha256(SCRIPT), 'hex').toString('base64');
const POLICY = `default-src 'none'; style-src 'unsafe-inline'; script-src 'sha256-${SCRIPT_HASH}'`;

const VIEWPORT = html`<meta name="viewport" content="width=device-width, initial-scale=1">`;

/** One file that asks the network for nothing. */
export function htmlReport(report: Report): Buffer {
  const { summary, evidence, byBug } = report;
  const maxBytes = Math.min(MAX_CELL_BYTES, ALL_EXCERPTS_BYTES / (evidence.length + byBug.size));
  const start = html`<!doctype html>
<html lang="en"><head><meta charset="utf-8">${VIEWPORT}
<meta http-equiv="Content-Security-Policy" content="${POLICY}">
<title>${summary.headline}</title><style>${new Html(STYLE)}</style></head>
<body><main>${opening(summary)}
<section id="figures">${tablesOf(summary).map(tableSection)}</section>
${matrixSection(report)}
</main>
`;
  // Bug by bug, since a page of many megabytes is slow to join and encode as one string.
  const bugs = [...byBug].map(([bug, own]) => Buffer.from(bugView(bug, own, maxBytes).text));
  const end = `\n<script>${SCRIPT}</script></body></html>\n`;
  return Buffer.concat([Buffer.from(start.text), ...bugs, Buffer.from(end)]);
}

/** All that a reader with one minute needs. */
function opening(summary: Summary): Html {
  const [answer, ...reasons] = summary.advice;
  const { Task, solutions } = wordsOfKinds(summary.kinds);
  return html`<p class="note">${summary.headline}</p>
<h1>${answer}</h1>
<ul>${reasons.map((reason) => html`<li>${reason}</li>`)}</ul>
${summary.warnings.map((text) => html`<p class="warning">${text}</p>`)}
<nav><a href="#figures">All figures</a><a href="#matrix">${Task}s and patches</a></nav>
<div class="columns">${ratePlot(summary)}${costPlot(summary)}</div>
<p class="warning">This file holds the answers: the real ${solutions} and the hidden tests' output. Keep it from agents.</p>`;
}

/** It is made of text and boxes, so that a long name wraps on any screen. */
function ratePlot(summary: Summary): Html | false {
  const bars = rankedFigures(summary).flatMap(bar);
  const caption = html`<figcaption>Solve rate, with its 95% interval</figcaption>`;
  return bars.length > 0 && html`<figure>${caption}${bars}</figure>`;
}

function bar({ label, rate, interval }: Ranked): Html[] {
  if (rate === null || !interval) return [];
  const [low = 0, high = 1] = interval;
  const range = html`<span class="note">${percent(low)} to ${percent(high)}</span>`;
  return [
    html`<div class="rate"><span>${label}</span><span><b>${percent(rate)}</b> ${range}</span></div>
<div class="track"><div class="interval" style="left: ${percent(low)}; right: ${percent(1 - high)}">
</div><div class="point" style="left: ${percent(rate)}"></div></div>`,
  ];
}
