import { sha256 } from '../../../../cache/digest.ts';
import type { Evidence } from '../../../evidence/cell-state.ts';
import type { Report } from '../../summary.ts';
import { tablesOf } from '../../tables/index.ts';
import { matrixOf, wordFor } from '../../tables/matrix.ts';
import type { Table } from '../../tables/table.ts';
import { SCRIPT, STYLE } from './assets.ts';
import { anchorOf, bugPanel, cellPanel } from './panels.ts';
import { plotsOf } from './plots.ts';
import { Html, html } from './template.ts';

/** The panels share this many bytes, so that a thousand cells stay under 20 MB. */
const ALL_PANELS_BYTES = 16e6;
const MAX_PANEL_BYTES = 200_000;

const SCRIPT_HASH = Buffer.from(sha256(SCRIPT), 'hex').toString('base64');
const POLICY = `default-src 'none'; style-src 'unsafe-inline'; script-src 'sha256-${SCRIPT_HASH}'`;
const SYMBOLS: Record<string, string> = { solved: '✓', partial: '◐', failed: '✗' };

const VIEWPORT = html`<meta name="viewport" content="width=device-width, initial-scale=1">`;
const CLOSE_BUTTON = html`<form method="dialog"><button>Close</button></form>`;
const ANSWERS_WARNING = new Html(
  "This file holds the answers: the real fixes and the hidden tests' output.",
);
const MATRIX_NOTE = 'Open a cell for its ticket, patch, tests and transcript.';

/** One file that asks the network for nothing. */
export function htmlReport(report: Report): string {
  const { summary, evidence, byBug } = report;
  const maxBytes = Math.min(MAX_PANEL_BYTES, ALL_PANELS_BYTES / (evidence.length + byBug.size));
  const panels = [...byBug].map(([bug, own]) => [
    bugPanel(bug, own, maxBytes),
    own.map((one) => cellPanel(one, maxBytes)),
  ]);
  const [answer, ...reasons] = summary.advice;
  return html`<!doctype html>
<html lang="en"><head><meta charset="utf-8">${VIEWPORT}
<meta http-equiv="Content-Security-Policy" content="${POLICY}">
<title>${summary.headline}</title><style>${new Html(STYLE)}</style></head>
<body><main><p class="note">${summary.headline}</p>
<h1>${answer}</h1>
<ul>${reasons.map((reason) => html`<li>${reason}</li>`)}</ul>
${summary.warnings.map((text) => html`<p class="warning">${text}</p>`)}
<p class="warning">${ANSWERS_WARNING} Keep it from agents.</p>
<div class="plots">${plotsOf(summary)}</div>
${tablesOf(summary).map(tableOf)}
${matrixTable(report)}
${panels}
</main><dialog aria-label="Cell">${CLOSE_BUTTON}<div></div></dialog>
<script>${new Html(SCRIPT)}</script></body></html>
`.text;
}

function grid(columns: string[], rows: (Html | Html[] | string)[][]): Html {
  const head = columns.map((name) => html`<th scope="col">${name}</th>`);
  const body = rows.map(
    ([first, ...rest]) =>
      html`<tr><th scope="row">${first}</th>${rest.map((cell) => html`<td>${cell}</td>`)}</tr>\n`,
  );
  const table = html`<table><thead><tr>${head}</tr></thead><tbody>${body}</tbody></table>`;
  return html`<div class="scroll">${table}</div>`;
}

function tableOf({ title, note, columns, rows }: Table): Html {
  return html`<h2>${title}</h2>${grid(columns, rows)}<p class="note">${note}</p>\n`;
}

function matrixTable(report: Report): Html {
  const link = (one: Evidence): Html => {
    const word = wordFor(one);
    return html`<a class="${word}" href="#${anchorOf(one)}">${SYMBOLS[word]} ${word}</a> `;
  };
  const rows = matrixOf(report).map(({ bug, name, trials }) => [
    html`<b>${name}</b> ${bug.title}`,
    bug.size ?? '',
    ...trials.map((own) => own.map(link)),
    bug.caveats.join('; '),
  ]);
  return html`<div id="matrix"><h2>Bugs</h2><p class="note">${MATRIX_NOTE}</p>
${grid(['Bug', 'Size', ...report.summary.ranking, 'Caveats'], rows)}</div>`;
}
