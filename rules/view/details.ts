import { labelOf } from '../bench/cell.ts';
import { transcriptText } from '../drive/transcript.ts';
import { costOf, formatUsd, tokensOf } from '../evidence/cost.ts';
import { FILES } from '../evidence/documents.ts';
import type { Evidence } from '../evidence/evidence.ts';
import { promptOf } from '../prepare/prompt.ts';
import { type CellView, describeFindings } from './cell.ts';

/** All there is to read of a cell, by section. Each is read only when it is asked for. */
export const DETAILS = {
  overview: (view: CellView): string => overviewOf(view).join('\n'),
  prompt: ({ cell }: CellView): string => promptOf(cell.bug).trimEnd(),
  transcript: ({ evidence }: CellView): string => (evidence ? transcriptText(evidence.entry) : ''),
  patch: ({ evidence }: CellView): string =>
    String(evidence?.entry.bytes(FILES.patch) ?? '').trimEnd(),
  tests: ({ evidence }: CellView): string => testsOf(evidence).join('\n'),
};

export type Section = keyof typeof DETAILS;

function overviewOf(view: CellView): string[] {
  const { cell, state, quality, changed, detail, findings = [], evidence } = view;
  const { agent, model, effort } = cell.candidate;
  return [
    `${labelOf(cell)}: ${quality ?? state}${changed.length > 0 ? `, ${changed.join(', ')} changed` : ''}`,
    ...(detail && detail !== 'passed' ? [detail] : []),
    ...describeFindings(
      findings,
      ...(state === 'blocked' ? [] : (['blocks'] as const)),
      'warns',
      'waived',
    ),
    ...(cell.bug.title ? [`Bug: ${cell.bug.title}`] : []),
    `Agent: ${[agent, model, effort, evidence?.attempt?.cli_version].filter(Boolean).join(', ')}`,
    ...attemptLines(evidence),
    ...testNames(evidence),
  ];
}

export function attemptLines(evidence: Evidence | undefined): string[] {
  if (!evidence?.attempt || evidence.state === 'running') return [];
  const { cell, attempt, entry } = evidence;
  const cost = costOf(attempt, cell.candidate.price);
  const basis = cost.usd === null ? '' : ` (${cost.basis})`;
  const time = attempt.seconds === null ? '' : `, ${attempt.seconds}s`;
  return [
    `Attempt ${entry.number}: ${attempt.ended}, ${attempt.reason}${time}; isolation: ${attempt.isolation}`,
    `Cost: ${formatUsd(cost.usd)}${basis}; tokens: ${tokensOf(attempt.usage) ?? 'unknown'}`,
    ...(attempt.refused_hosts ?? []).map((host) => `Refused host: ${host}`),
  ];
}

function testNames(evidence: Evidence | undefined): string[] {
  const verdict = evidence?.verdict;
  if (!verdict) return [];
  return [
    ...verdict.failed.map((id) => `Still fails: ${id}`),
    ...verdict.broke.map((id) => `Broke: ${id}`),
    ...verdict.ignored_changes.map((path) => `Edit ignored: ${path}`),
    ...(verdict.tests_from === 'baseline'
      ? []
      : [`The other tests were the ${verdict.tests_from}'s versions.`]),
  ];
}

export function testsOf(evidence: Evidence | undefined): string[] {
  const oracle = evidence?.verdict?.oracle;
  return [
    ...testNames(evidence),
    ...(oracle ? [`$ ${oracle.command}`, oracle.output_tail.trimEnd()] : []),
  ];
}
