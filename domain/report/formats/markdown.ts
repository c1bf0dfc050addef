import { escapeMarkdown, markdownDocument, markdownTable } from '../markup.ts';
import type { Report } from '../summary.ts';
import { tablesOf } from '../tables/index.ts';
import { matrixOf, wordFor } from '../tables/matrix.ts';

/** Fit for a pull request: it holds no ticket, patch or test. */
export function markdownReport(report: Report): string {
  const { summary } = report;
  const sections = tablesOf(summary).flatMap(({ title, note, columns, rows }) => [
    `## ${title}`,
    markdownTable(columns, rows),
    note && escapeMarkdown(note),
  ]);
  const rows = matrixOf(report).map(({ bug, name, trials }) => [
    [name, bug.title].filter(Boolean).join(': '),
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
