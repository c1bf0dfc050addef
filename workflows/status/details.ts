import { describeFindings } from '../../domain/audit/finding.ts';
import { labelOf } from '../../domain/bench/cell.ts';
import { promptOf } from '../../domain/bench/prompt.ts';
import { readPatchText } from '../../domain/evidence/attempts.ts';
import { FILES } from '../../domain/evidence/documents.ts';
import { transcriptText } from '../../domain/evidence/transcript.ts';
import {
  attemptLines,
  causeLines,
  passedTestsLines,
  testNames,
  testsOf,
} from '../../domain/report/attempt-text.ts';
import { patchLines } from '../../domain/report/patch-text.ts';
import type { Kind } from '../../manifest/types.ts';
import type { CellStatus } from './cell.ts';

const KIND_LABELS: Record<Kind, string> = { fix: 'Bug', feature: 'Feature' };

/** All there is to read of a cell, by section. Each is read only when it is asked for. */
export const DETAILS = {
  overview: (status: CellStatus): string => overviewOf(status).join('\n'),
  prompt: ({ cell }: CellStatus): string => promptOf(cell.bug).trimEnd(),
  transcript: ({ entry }: CellStatus): string => (entry ? transcriptText(entry) : ''),
  patch: ({ entry }: CellStatus): string => (entry ? readPatchText(entry).trimEnd() : ''),
  tests: (status: CellStatus): string => testsOf(status).join('\n'),
};

export type Section = keyof typeof DETAILS;

/** The logs of the services that the agent had. */
export function readServicesLog({ entry }: CellStatus): string {
  return entry?.text(FILES.services)?.trimEnd() ?? '';
}

function overviewOf(status: CellStatus): string[] {
  const { cell, state, quality, changed, detail, findings = [], attempt } = status;
  const { agent, model, effort } = cell.candidate;
  const changes = changed.length > 0 ? `, ${changed.join(', ')} changed` : '';
  return [
    `${labelOf(cell)}: ${quality ?? state}${changes}`,
    ...(detail && detail !== 'passed' ? [detail] : []),
    ...describeFindings(
      findings,
      ...(state === 'blocked' ? [] : (['blocks'] as const)),
      'warns',
      'waived',
    ),
    ...(cell.bug.title ? [`${KIND_LABELS[cell.bug.kind]}: ${cell.bug.title}`] : []),
    `Agent: ${[agent, model, effort, attempt?.cli_version].filter(Boolean).join(', ')}`,
    ...attemptLines(status),
    ...causeLines(status),
    ...passedTestsLines(status),
    ...testNames(status),
    ...patchLines(status),
  ];
}
