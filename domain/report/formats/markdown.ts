import { escapeMarkdown, markdownDocument, markdownTable } from '../markup.ts';
import type { Report } from '../summary.ts';
import { matrixOf, tablesOf, wordFor } from '../tables.ts';

/** Fit for a pull request: it holds no ticket, patch or test. */
export function markdownReport(report: Report): string {
  const { summary } = report;
  const sections = tablesOf(summary).flatMap(({ title, note, columns, rows }) => [
    `## ${title}`,
    markdownTable(columns, rows),
    note,
  ]);
  const rows = matrixOf(report).map(({ bug, trials }) => [
    [bug.id, bug.title].filter(Boolean).join(': '),
    bug.size ?? '',
    ...trials.map((own) => own.map(wordFor).join(', ')),
    [...(bug.ticket_source === 'issue' ? ['ticket from its issue'] : []), ...bug.caveats].join(
      '; ',
    ),
  ]);
  const matrix =
    rows.length > 0
      ? ['## Bugs', markdownTable(['Bug', 'Size', ...summary.ranking, 'Caveats'], rows)]
      : [];
  return markdownDocument([
    `# ${summary.headline}`,
    `**${escapeMarkdown(summary.verdict)}**`,
    ...summary.warnings.map(escapeMarkdown),
    ...sections,
    ...matrix,
  ]);
}
