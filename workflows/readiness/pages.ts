import { codeBlock, escapeMarkdown, markdownDocument } from '../../domain/report/markup.ts';
import type { Completion } from './completion.ts';
import type { Handoffs } from './handoffs.ts';
import type { Readiness, Todo } from './readiness.ts';

const INTERPRETATIONS: Record<Completion['status'], string> = {
  complete:
    'Every cell has a current verdict. Claim a capability only if the result is also live scored.',
  'complete-with-pending':
    'Every cell is accounted for, but a pending cell says nothing of its model.',
  'ready-to-drive': 'Everything that is free has passed. The missing cells wait for an approval.',
  blocked: 'Fix the blockers above before driving or publishing.',
};

// Scripts search these pages for their labels. Keep each as it is.

export function readinessPage(readiness: Readiness): string {
  const { preflight, arming, results, prepared, missing } = readiness;
  const pending = missing.flatMap(({ pending_command }) => pending_command ?? []);
  return markdownDocument([
    `# ${readiness.project} repo-history readiness`,
    bullets([
      `Preflight: ${preflight.ok ? 'ready' : 'blocked'}`,
      `Arming: ${arming.verified ? 'verified' : 'not captured'}`,
      `Selected cells: ${results.selected_cells}`,
      `Scored cells: ${results.scored_cells}`,
      `Missing cells: ${results.missing_cells}`,
      `Stale result cells: ${results.stale_result_cells}`,
      `Prepared cells: ${results.prepared_cells}`,
      `Stale prepared cells: ${results.stale_prepared_cells}`,
      `Unprepared cells: ${results.unprepared_cells}`,
    ]),
    section('What This Proves', `${arming.note}. That says nothing yet of any model.`),
    bullets(arming.bugs.map(({ id, note }) => `${id}: ${note}`)),
    section(
      'Setup',
      bullets([...preflight.errors, ...preflight.warnings]) || 'No problem was found.',
    ),
    section('Drive Commands', commands(readiness.drive_plan.commands)),
    section('Prepared Cells', bullets(prepared.cells.map(({ path }) => path))),
    prepared.stale.length > 0 && section('Stale Prepared Metadata', todos(prepared.stale)),
    readiness.unprepared.length > 0 && section('Unprepared Cells', todos(readiness.unprepared)),
    section('Missing Cells', todos(missing)),
    pending.length > 0 && section('Pending Alternatives', commands(pending)),
    readiness.stale_results.length > 0 &&
      section('Stale Result Artifacts', todos(readiness.stale_results)),
    section('Next Actions', codeBlock(readiness.next_actions.join('\n'))),
  ]);
}

export function completionLabels({
  status,
  checks,
  completed,
  requires_drive,
  repairable,
}: Completion): string[] {
  const labels = {
    Completed: completed,
    'No-cost ready': checks.no_cost_ready,
    'Ready to drive live': checks.ready_to_drive,
    'Result evidence complete': checks.result_evidence_complete,
    'Live scored capability result': checks.live_scored,
    'Requires additional live drive': requires_drive,
    'Auto-repairable prepared-handshake issues': repairable,
  };
  return [
    `Status: ${status}`,
    ...Object.entries(labels).map(([label, holds]) => `${label}: ${holds ? 'yes' : 'no'}`),
  ];
}

export function completionPage(completion: Completion): string {
  const counts = Object.entries(completion.results).map(
    ([name, count]) => `${sentenceCase(name)}: ${count}`,
  );
  const pending = completion.pending_commands.map(({ command }) => command);
  return markdownDocument([
    `# ${completion.project} repo-history completion`,
    bullets(completionLabels(completion)),
    section('Cell Counts', bullets(counts)),
    section('Blockers', bullets(completion.blockers)),
    completion.drive_commands.length > 0 &&
      section('Drive Commands', commands(completion.drive_commands)),
    pending.length > 0 && section('Pending Commands', commands(pending)),
    section('Interpretation', INTERPRETATIONS[completion.status]),
  ]);
}

export function handoffsPage(handoffs: Handoffs): string {
  const warnings = handoffs.audits.flatMap(({ bug, warnings }) =>
    warnings.map((warning) => `${bug}: ${warning}`),
  );
  const toRun = [...handoffs.stale, ...handoffs.missing].map(({ command }) => command);
  return markdownDocument([
    `# ${handoffs.project} prepared handoff audit`,
    bullets([
      `Status: ${handoffs.ok ? 'ready' : 'blocked'}`,
      `Selected cells: ${handoffs.selected_cells}`,
      `Prepared cells: ${handoffs.prepared_cells}`,
      `Stale prepared cells: ${handoffs.stale_prepared_cells}`,
      `Missing prepared cells: ${handoffs.missing_prepared_cells}`,
    ]),
    section('Errors', bullets(handoffs.errors)),
    section('Warnings', bullets([...new Set(warnings)])),
    toRun.length > 0 && section('Cells To Prepare', commands(toRun)),
  ]);
}

function section(title: string, body: string): string {
  return `## ${title}\n\n${body || 'None.'}`;
}

function bullets(lines: string[]): string {
  return lines.map((line) => `- ${escapeMarkdown(line)}`).join('\n');
}

function commands(lines: string[]): string {
  return lines.length > 0 ? codeBlock(lines.join('\n'), 'sh') : '';
}

function todos(cells: Todo[]): string {
  const comment = ({ bug, candidate, state, why }: Todo): string =>
    `# ${bug} × ${candidate}: ${state}${why ? `, ${why.replace(/\s+/g, ' ')}` : ''}`;
  return commands(cells.flatMap((cell) => [comment(cell), cell.command]));
}

function sentenceCase(name: string): string {
  return name.replaceAll('_', ' ').replace(/^./, (first) => first.toUpperCase());
}
