import { isControl } from '../../../bench/candidates.ts';
import type { Evidence } from '../../../evidence/cell-state.ts';
import { readFacts } from '../../../evidence/patch-notes.ts';
import { type Report, withoutControls } from '../../summary.ts';
import { type MatrixRow, matrixOf } from '../../tables/matrix.ts';
import { readCause } from '../../why/cause.ts';
import { CAUSE_LABELS } from '../../why/causes.ts';
import { wordsOfKinds } from '../../wording.ts';
import { bugAnchor, rowAnchor } from './addresses.ts';
import { cellLink, verdictText } from './cell.ts';
import { CELL_FILTERS, filtersForm } from './filters.ts';
import { type Html, html } from './template.ts';
import { dataAttributes, rowCells, table } from './widgets.ts';

export function matrixSection(report: Report): Html {
  const { summary, evidence } = report;
  const { task, Task } = wordsOfKinds(summary.kinds);
  const note = `Open a ${task} to see its patches side by side, or a cell for its tests and transcript. ⚑ marks a flagged patch.`;
  const hasTrials = evidence.some(({ cell }) => cell.trial > 1);
  const columns = [Task, ...summary.ranking];
  const rows = matrixOf(report);
  const body = rows.map((row) => matrixRow(columns, row, hasTrials));
  return html`<section id="matrix" tabindex="-1" style="--candidates: ${summary.ranking.length}">
<h2>${Task}s and patches</h2><p class="note">${note}${hasTrials && ' #1 is the first trial.'}</p>
${filtersForm(report, rows.filter(isDisputed).length)}${table(columns, body)}</section>`;
}

function matrixRow(columns: string[], row: MatrixRow, hasTrials: boolean): Html {
  const { bug, name, kindCells, trials } = row;
  const subject = trials.flat()[0]?.cell.bug;
  const notes = [...kindCells, bug.size, ...bug.caveats].filter(Boolean).join(' · ');
  const cells = rowCells(columns, [
    html`<a href="#${subject && bugAnchor(subject)}">${name}</a> ${bug.title}<small>${notes}</small>`,
    ...trials.map((own) => html`<span>${own.map((one) => matrixCell(one, hasTrials))}</span>`),
  ]);
  return html`<tr id="${subject && rowAnchor(subject)}"${rowData(row)}>${cells}</tr>\n`;
}

function matrixCell(evidence: Evidence, hasTrials: boolean): Html {
  const { candidate, trial } = evidence.cell;
  const filters = isControl(candidate) ? [] : Object.entries(CELL_FILTERS);
  const values = filters.map(([label, valuesOf]) => [
    label.toLowerCase(),
    valuesOf(evidence).join(' '),
  ]);
  const data = { ...Object.fromEntries(values), trial: hasTrials ? trial : undefined };
  const cause = isControl(candidate) ? null : readCause(evidence);
  const text = [
    verdictText(evidence),
    cause !== null && html`<small>${CAUSE_LABELS[cause]}</small>`,
  ];
  return cellLink(evidence, text, dataAttributes(data));
}

/** What the script filters and sorts whole rows by. */
function rowData(row: MatrixRow): Html[] {
  const evidence = withoutControls(row.trials.flat());
  return dataAttributes({
    project: row.bug.project,
    kind: row.bug.kind,
    size: row.bug.size ?? undefined,
    solved: solvedShare(evidence) ?? 1,
    flagged: evidence.filter((one) => readFacts(one)?.flags.length).length,
    disagree: isDisputed(row) ? 'on' : undefined,
  });
}

function isDisputed({ trials }: MatrixRow): boolean {
  return new Set(trials.flatMap((own) => solvedShare(withoutControls(own)) ?? [])).size > 1;
}

function solvedShare(evidence: Evidence[]): number | undefined {
  const scored = evidence.filter(({ state }) => state === 'scored');
  const solved = scored.filter(({ quality }) => quality === 'solved');
  return scored.length > 0 ? solved.length / scored.length : undefined;
}
