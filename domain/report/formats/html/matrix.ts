import { KINDS } from '../../../../manifest/types.ts';
import type { Evidence } from '../../../evidence/cell-state.ts';
import { readFacts } from '../../../evidence/patch-notes.ts';
import { SIZES } from '../../../judge/size.ts';
import { type Report, withoutControls } from '../../summary.ts';
import {
  leadingColumns,
  type MatrixRow,
  matrixOf,
  matrixTitle,
  wordFor,
} from '../../tables/matrix.ts';
import { hasBothKinds, wordsOfKinds } from '../../wording.ts';
import { bugAnchor, rowAnchor } from './addresses.ts';
import { type Html, html } from './template.ts';
import { cellLink, rowCells, select, table, verdictText } from './widgets.ts';

const ORDERS = [
  ['', 'project'],
  ['size', 'size, largest first'],
  ['verdict', 'verdict, least solved first'],
  ['flag', 'flags, most first'],
];

export function matrixSection(report: Report): Html {
  const { summary } = report;
  const { task } = wordsOfKinds(summary.kinds);
  const note = `Open a ${task} to see its patches side by side, or a cell for its tests and transcript. ⚑ marks a flagged patch.`;
  const columns = [...leadingColumns(summary), 'Size', ...summary.ranking, 'Caveats'];
  const rows = matrixOf(report);
  const body = rows.map((row) => matrixRow(columns, row));
  return html`<section id="matrix"><h2>${matrixTitle(summary)}</h2><p class="note">${note}</p>
${filters(report, rows)}${table(columns, body)}</section>`;
}

function filters({ summary, evidence }: Report, rows: MatrixRow[]): Html {
  // The controls disagree on every bug, so no filter looks at them.
  const ofAgents = withoutControls(evidence);
  const filter = (label: string, values: readonly string[]): Html | false =>
    values.length > 0 &&
    select(label, label.toLowerCase(), [['', 'any'], ...values.map((value) => [value, value])]);
  const projects = summary.projects.map(({ id }) => id);
  const disputed = rows.filter(isDisputed).length;
  return html`<form>
<label><input type="checkbox" name="disagree"> Only where candidates disagree (${disputed})</label>
${projects.length > 1 && filter('Project', projects)}${hasBothKinds(summary.kinds) && filter('Kind', KINDS)}
${filter('Size', SIZES)}
${filter('Verdict', verdictsOf(ofAgents))}${filter('Flag', flagKindsOf(ofAgents))}
${select('Sort by', 'sort', ORDERS)}<output class="note" data-noun="${wordsOfKinds(summary.kinds).task}s"></output></form>`;
}

function matrixRow(columns: string[], row: MatrixRow): Html {
  const { bug, name, kindCells, trials } = row;
  const evidence = trials.flat();
  const subject = evidence[0]?.cell.bug;
  const cells = rowCells(columns, [
    html`<a href="#${subject && bugAnchor(subject)}">${name}</a> ${bug.title}`,
    ...kindCells,
    bug.size ?? '',
    ...trials.map((own) => html`<span>${own.map((one) => cellLink(one, verdictText(one)))}</span>`),
    bug.caveats.join('; '),
  ]);
  return html`<tr id="${subject && rowAnchor(subject)}" ${rowData(row)}>${cells}</tr>\n`;
}

/** What the script filters and sorts by. */
function rowData(row: MatrixRow): Html[] {
  const evidence = withoutControls(row.trials.flat());
  const data = {
    project: row.bug.project,
    kind: row.bug.kind,
    size: row.bug.size ?? '',
    verdict: verdictsOf(evidence).join(' '),
    flag: flagKindsOf(evidence).join(' '),
    solved: solvedShare(evidence) ?? 1,
    flagged: evidence.filter((one) => readFacts(one)?.flags.length).length,
    ...(isDisputed(row) && { disagree: '' }),
  };
  return Object.entries(data).map(([name, value]) => html` data-${name}="${value}"`);
}

function isDisputed({ trials }: MatrixRow): boolean {
  return new Set(trials.flatMap((own) => solvedShare(withoutControls(own)) ?? [])).size > 1;
}

function solvedShare(evidence: Evidence[]): number | undefined {
  const scored = evidence.filter(({ state }) => state === 'scored');
  const solved = scored.filter(({ quality }) => quality === 'solved');
  return scored.length > 0 ? solved.length / scored.length : undefined;
}

function verdictsOf(evidence: Evidence[]): string[] {
  return [...new Set(evidence.map(wordFor))].sort();
}

function flagKindsOf(evidence: Evidence[]): string[] {
  const flags = evidence.flatMap((one) => readFacts(one)?.flags ?? []);
  return [...new Set(flags.map(({ kind }) => kind))].sort();
}
