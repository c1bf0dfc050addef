import type { Table } from '../../tables/table.ts';
import { type Html, html, type Part } from './template.ts';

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
  return html`<div class="card"><h3>${title}</h3>${table(columns, body)}${note && html`<p class="note">${note}</p>`}</div>\n`;
}

/** `choices` are values with their labels. It is hidden until the script can act on it. */
export function select(label: string, name: string, choices: string[][]): Html {
  const options = choices.map(([value, text]) => html`<option value="${value}">${text}</option>`);
  const field = html`<select name="${name}">${options}</select>`;
  return html`<label class="needs-script" hidden>${label} ${field}</label>`;
}

export function dataAttributes(data: Record<string, string | number | undefined>): Html[] {
  return Object.entries(data)
    .filter(([, value]) => value !== undefined && value !== '')
    .map(([name, value]) => html` data-${name}="${value}"`);
}

/** Shows what stands between backticks as code. */
export function withCode(text: string): Part[] {
  return text.split('`').map((part, index) => (index % 2 ? html`<code>${part}</code>` : part));
}
