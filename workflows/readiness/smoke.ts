import { isControl } from '../../domain/bench/candidates.ts';
import { loadMatrix, type Matrix } from '../../domain/bench/matrix.ts';
import { emptyRunCounts, Run, type RunCounts, type RunOptions } from '../run/run.ts';
import type { MatrixStatus } from '../status/matrix.ts';
import { type Assessment, assess, writePage } from './assess.ts';
import { rehearseFlows } from './flow.ts';
import { type Handoffs, handoffsOf } from './handoffs.ts';
import { completionPage, handoffsPage, readinessPage } from './pages.ts';
import { preflight } from './preflight.ts';
import type { CandidateProbe } from './probes.ts';
import { rehearseControls, rehearsePending } from './rehearse.ts';

export type Preparation = 'first' | 'all' | 'none';

export interface Smoke extends Assessment {
  ok: boolean;
  ran: RunCounts;
  handoffs: Handoffs;
  probes: CandidateProbe[];
  /**
   * Whether drive, score and summarize were rehearsed. They are not if something before them
   * failed.
   */
  rehearsed: boolean;
  errors: string[];
  page: string;
}

/** The whole gate that costs nothing. */
export async function smoke(
  matrix: Matrix,
  preparation: Preparation,
  options: RunOptions,
): Promise<Smoke> {
  const { ok: mayBuild, probes } = await preflight(matrix, options);
  const built = mayBuild ? await armAndPrepare(matrix, preparation, options) : undefined;
  const assessment = await assess(matrix, options);
  const { readiness, completion } = assessment;
  const handoffs = handoffsOf(assessment.status);
  const page = writePage(matrix, '', { json: readiness, text: readinessPage(readiness) });
  writePage(matrix, '-completion', { json: completion, text: completionPage(completion) });
  writePage(matrix, '-handoffs', { json: handoffs, text: handoffsPage(handoffs) });

  const errors = [
    ...(built?.errors ?? []),
    ...gateErrors(assessment, preparation),
    ...handoffs.errors,
  ];
  const rehearsed = errors.length === 0;
  if (rehearsed) {
    errors.push(
      ...(await rehearseFlows(assessment.status, options)),
      ...(await rehearse(matrix, options)),
    );
  }
  const status = built?.status ?? assessment.status;
  const ran = built?.ran ?? emptyRunCounts();
  return {
    ...assessment,
    status,
    ok: errors.length === 0,
    ran,
    handoffs,
    probes,
    rehearsed,
    errors: [...new Set(errors)],
    page,
  };
}

async function armAndPrepare(
  matrix: Matrix,
  preparation: Preparation,
  options: RunOptions,
): Promise<{ ran: RunCounts; errors: string[]; status: MatrixStatus }> {
  const before = await new Run(matrix, 'clone', options).status();
  const count = { first: 1, all: Infinity, none: 0 }[preparation];
  // A handoff that exists is kept current too: redoing it is free.
  const chosen = before.cells.filter(
    ({ handoff }, index) => index < count || handoff !== 'unprepared',
  );
  const run = new Run(matrix, 'audit', options);
  await run.doFreeWork(chosen.map(({ cell }) => cell));
  return {
    ran: run.ran,
    errors: [...run.errors].map(({ message }) => message),
    status: await run.status(),
  };
}

function gateErrors({ readiness, completion }: Assessment, preparation: Preparation): string[] {
  const { checks } = completion;
  const stale = readiness.stale_results.map(
    ({ bug, candidate, why }) => `${bug} × ${candidate} is stale: ${why}`,
  );
  if (!readiness.preflight.ok) return readiness.preflight.errors;
  if (readiness.results.selected_cells === 0)
    return ['No cell is selected. List a candidate in candidates.yaml.'];
  if (!checks.no_cost_ready) return [`Only ${readiness.arming.note}.`];
  return preparation === 'all' && !checks.ready_to_drive
    ? ['Not every cell is ready to drive.', ...stale]
    : stale;
}

async function rehearse(matrix: Matrix, options: RunOptions): Promise<string[]> {
  const errors = (await rehearseControls(matrix, options)).errors;
  const cell = matrix.cells.find(({ candidate }) => !isControl(candidate));
  if (!cell) return errors;
  const choice = {
    ...matrix.choice,
    bug: [cell.bug.name],
    candidate: [cell.candidate.key],
    trial: 1,
  };
  const pending = await rehearsePending(
    await loadMatrix(matrix.bench, choice),
    'a rehearsal',
    options,
  );
  return [...errors, ...pending.errors];
}
