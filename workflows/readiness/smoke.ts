import { findAgent } from '../../adapters/agents/index.ts';
import { resolveAccess } from '../../domain/attempt/access.ts';
import { createAgentJob, installAgent } from '../../domain/attempt/agent-job.ts';
import { obtainAgentLayer } from '../../domain/attempt/agent-layer.ts';
import { isControl } from '../../domain/bench/candidates.ts';
import type { Cell } from '../../domain/bench/cell.ts';
import { loadMatrix, type Matrix } from '../../domain/bench/matrix.ts';
import { promptOf } from '../../domain/bench/prompt.ts';
import { withWorkspace } from '../../domain/environment/workspaces.ts';
import { outputOf } from '../../pipeline/outcome.ts';
import { snapshot } from '../../rules/snapshot.ts';
import { emptyRunCounts, Run, type RunCounts, type RunOptions } from '../run/run.ts';
import type { MatrixStatus } from '../status/matrix.ts';
import { type Assessment, assess, writePage } from './assess.ts';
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

/**
 * For each agent that has a flow of its own, goes through it with no model and no network. Returns
 * the errors.
 */
async function rehearseFlows(
  { matrix, peek }: MatrixStatus,
  { signal }: RunOptions,
): Promise<string[]> {
  const errors: string[] = [];
  for (const cell of matrix.cells.filter(
    ({ bug, trial }) => bug === matrix.bugs[0] && trial === 1,
  )) {
    const tree = outputOf(peek(snapshot(cell.bug)));
    const error = tree && (await rehearseFlow(cell, tree, signal));
    if (error) errors.push(`The flow of ${cell.candidate.key} fails: ${error}`);
  }
  return errors;
}

async function rehearseFlow(
  { bug, candidate }: Cell,
  tree: string,
  signal: AbortSignal,
): Promise<string | undefined> {
  const rehearse = findAgent(candidate.agent)?.rehearse;
  const access = await resolveAccess(candidate);
  if (!rehearse || access.problems.length > 0) return undefined;
  const contents = { tree, layers: [], agentLayer: await obtainAgentLayer(candidate, bug, signal) };
  return withWorkspace(bug, contents, { notice() {} }, (workspace) => {
    const task = { bug, candidate, workspace, access, prompt: promptOf(bug) };
    installAgent(task);
    return rehearse(createAgentJob(task, { signal }));
  });
}
