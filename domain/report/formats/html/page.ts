import { sha256 } from '../../../../cache/digest.ts';
import type { Report } from '../../summary.ts';
import { tablesOf } from '../../tables/index.ts';
import { wordsOfKinds } from '../../wording.ts';
import { answerSection } from './answer.ts';
import { bugView } from './bug-view.ts';
import { matrixSection } from './matrix.ts';
import { SCRIPT } from './script/index.ts';
import { STYLE } from './style/index.ts';
import { TREND } from './style/trend.ts';
import { Html, html } from './template.ts';
import { trendSection } from './trend-chart.ts';
import { whySection } from './why.ts';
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
<title>${summary.headline}</title><style>${new Html(STYLE)}${summary.trend && new Html(TREND)}</style></head>
<body><main>${sections(report)}</main>
`;
  // Bug by bug, since a page of many megabytes is slow to join and encode as one string.
  const bugs = [...byBug].map(([bug, own]) => Buffer.from(bugView(bug, own, maxBytes).text));
  const end = `\n<script>${SCRIPT}</script></body></html>\n`;
  return Buffer.concat([Buffer.from(start.text), ...bugs, Buffer.from(end)]);
}

function sections(report: Report): Html {
  const { summary } = report;
  const why = whySection(summary);
  return html`<nav><a href="#answer">Answer</a>${summary.trend && html`<a href="#trend">Rounds</a>`}${why && html`<a href="#why">Why they fail</a>`}
<a href="#matrix">${wordsOfKinds(summary.kinds).Task}s and patches</a><a href="#figures">Figures</a></nav>
${answerSection(report)}
${summary.trend && trendSection(summary.trend)}${why}
${matrixSection(report)}
<section id="figures"><h2>Detailed figures</h2>${tablesOf(summary).map(tableSection)}</section>`;
}
