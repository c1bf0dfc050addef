import { withScratch } from '../../adapters/system/folders.ts';
import { readText } from '../../cache/files.ts';
import { openBench } from '../../domain/bench/bench.ts';
import { type Choice, loadMatrix, type Matrix } from '../../domain/bench/matrix.ts';
import { reportPath } from '../../domain/report/files.ts';
import { notePending } from '../run/pending.ts';
import { Run, type RunOptions } from '../run/run.ts';
import { assess } from './assess.ts';
import type { Completion } from './completion.ts';

export interface Rehearsal {
  ok: boolean;
  /** What did not come out as it should. */
  errors: string[];
}

/**
 * The same project and cache, with attempts and generated files in a folder that is thrown away.
 */
function inTemporaryStore<Value>(
  real: Matrix,
  choice: Choice,
  work: (matrix: Matrix) => Promise<Value>,
): Promise<Value> {
  return withScratch(async (store) => {
    const bench = openBench(real.bench.root, { sandbox: real.bench.options.sandbox, store });
    return work(await loadMatrix(bench, { ...real.choice, ...choice }));
  });
}

/** Drives, scores and summarizes the two controls on each project's first bug. */
export function rehearseControls(real: Matrix, options: RunOptions): Promise<Rehearsal> {
  const bug = real.projects.flatMap(
    (project) => real.bugs.find((one) => one.project === project)?.name ?? [],
  );
  const headline = `${bug.length}/${2 * bug.length} attempted solved`;
  return inTemporaryStore(
    real,
    { bug, candidate: ['reference', 'noop'], trial: 1 },
    async (matrix) => {
      const run = new Run(matrix, 'summarize', options);
      await run.doFreeWork();
      await run.publish();
      const errors = (await run.status()).cells.flatMap(({ cell, state, quality, detail }) => {
        const expected = cell.candidate.agent === 'reference' ? 'solved' : 'failed';
        return quality === expected
          ? []
          : [`${cell.candidate.key} is ${quality ?? state}, not ${expected}: ${detail}`];
      });
      return rehearsalOf([...errors, ...reportErrors(matrix, headline)]);
    },
  );
}

/**
 * Proves that blocked cells lead to a report, a deck and a completion that claims no capability.
 */
export function rehearsePending(
  real: Matrix,
  reason: string,
  options: RunOptions,
): Promise<Rehearsal & { completion: Completion }> {
  return inTemporaryStore(real, {}, async (matrix) => {
    await new Run(matrix, 'arm', options).doFreeWork();
    await notePending(matrix, reason, options);
    // With no cell chosen, the report is made of the ledger as it is, and nothing is prepared.
    await new Run({ ...matrix, cells: [] }, 'summarize', options).publish();
    const { completion } = await assess(matrix, options);
    const isHonest =
      completion.status === 'complete-with-pending' && !completion.checks.live_scored;
    const errors = isHonest ? [] : [`Completion is ${completion.status}.`, ...completion.blockers];
    return {
      ...rehearsalOf([...errors, ...reportErrors(matrix, `${matrix.cells.length} pending`)]),
      completion,
    };
  });
}

function reportErrors({ bench }: Matrix, expected: string): string[] {
  const markdown = readText(reportPath(bench, 'report.md')) ?? '';
  const deck = JSON.parse(readText(reportPath(bench, 'deck.slidey.json')) ?? '{}') as {
    scenes?: object[];
  };
  return [
    ...(markdown.includes(expected) ? [] : [`The report does not say "${expected}".`]),
    ...(JSON.stringify(deck.scenes ?? []).includes(expected)
      ? []
      : [`The deck does not say "${expected}".`]),
  ];
}

function rehearsalOf(errors: string[]): Rehearsal {
  return { ok: errors.length === 0, errors };
}
