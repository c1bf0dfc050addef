import type { Evidence } from '../../../evidence/cell-state.ts';
import { readFacts } from '../../../evidence/patch-notes.ts';
import { wordFor } from '../../tables/matrix.ts';
import type { Table } from '../../tables/table.ts';
import { cellAnchor } from './addresses.ts';
import { type Html, html, type Part } from './template.ts';

const SYMBOLS: Record<string, string> = { solved: '✓ ', partial: '◐ ', failed: '✗ ' };

export function table(columns: string[], rows: Html[]): Html {
  const head = columns.map((name) => html`<th scope="col">${name}</th>`);
  const whole = html`<table><thead><tr>${head}</tr></thead><tbody>${rows}</tbody></table>`;
  return html`<div class="scroll">${whole}</div>`;
}

export function rowCells(columns: string[], [first, ...rest]: Part[]): Html {
  const cells = rest.map(
    (cell, index) => html`<td data-label="${columns[index + 1]}">${cell}</td>`,
  );
  return html`<th scope="row">${first}</th>${cells}`;
}

export function tableSection({ title, note, columns, rows }: Table): Html {
  const body = rows.map((row) => html`<tr>${rowCells(columns, row)}</tr>\n`);
  return html`<h2>${title}</h2>${table(columns, body)}<p class="note">${note}</p>\n`;
}

/** `choices` are values with their labels. It is hidden until the script can act on it. */
export function select(label: string, name: string, choices: string[][]): Html {
  const options = choices.map(([value, text]) => html`<option value="${value}">${text}</option>`);
  const field = html`<select name="${name}">${options}</select>`;
  return html`<label class="needs-script" hidden>${label} ${field}</label>`;
}

export function verdictText(evidence: Evidence): string {
  const word = wordFor(evidence);
  const flagged = readFacts(evidence)?.flags.length ? ' ⚑' : '';
  return `${SYMBOLS[word] ?? ''}${word}${flagged}`;
}

export function cellLink(evidence: Evidence, text: string): Html {
  return html`<a class="${wordFor(evidence)}" href="#${cellAnchor(evidence.cell)}">${text}</a>`;
}
