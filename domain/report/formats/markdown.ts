import { escapeMarkdown, markdownDocument, markdownTable } from '../markup.ts';
import type { Report } from '../summary.ts';
import { tablesOf } from '../tables/index.ts';
import { leadingColumns, matrixOf, matrixTitle, wordFor } from '../tables/matrix.ts';
import { whyTables } from '../tables/why.ts';

/** Fit for a pull request: it holds no ticket, patch or test. */
export function markdownReport(report: Report): string {
  const { summary } = report;
  const sections = tablesOf(summary, whyTables(summary)).flatMap(
    ({ title, note, columns, rows }) => [
      `## ${title}`,
      markdownTable(columns, rows),
      note && escapeMarkdown(note),
    ],
  );
  const rows = matrixOf(report).map(({ bug, name, kindCells, trials }) => [
    [name, bug.title].filter(Boolean).join(': '),
    ...kindCells,
    bug.size ?? '',
    ...trials.map((own) => own.map(wordFor).join(', ')),
    [...(bug.ticket_source === 'issue' ? ['ticket from its issue'] : []), ...bug.caveats].join(
      '; ',
    ),
  ]);
  const columns = [...leadingColumns(summary), 'Size', ...summary.ranking, 'Caveats'];
  const matrix =
    rows.length > 0 ? [`## ${matrixTitle(summary)}`, markdownTable(columns, rows)] : [];
  const [answer, ...reasons] = summary.advice.map(escapeMarkdown);
  return markdownDocument([
    `# ${summary.headline}`,
    `**${answer}**`,
    reasons.map((reason) => `- ${reason}`).join('\n'),
    ...summary.warnings.map(escapeMarkdown),
    ...sections,
    ...matrix,
  ]);
}
