import { describeProbe, type ProbeResult } from '../../domain/attempt/probe/probe.ts';
import type { Bench } from '../../domain/bench/bench.ts';
import { type Candidate, isControl, MANUAL } from '../../domain/bench/candidates.ts';
import { Build } from '../../pipeline/build.ts';
import type { Outcome } from '../../pipeline/outcome.ts';
import { probe } from '../../rules/probe.ts';
import type { RunOptions } from '../run/run.ts';

export type CandidateProbe = { candidate: string } & ProbeResult;

/** Probes those of the candidates whose agent bakeoff starts, or only reads what is stored. */
export function probeCandidates(
  { records }: Bench,
  candidates: Candidate[],
  options: RunOptions,
  readOnly: boolean,
): Promise<CandidateProbe[]> {
  const build = new Build({ ...options, records, readOnly });
  const started = candidates.filter((one) => !isControl(one) && one.agent !== MANUAL);
  return Promise.all(
    started.map(async (candidate) => ({
      candidate: candidate.key,
      ...resultOf(await build.resolve(probe(candidate))),
    })),
  );
}

function resultOf(outcome: Outcome<ProbeResult>): ProbeResult {
  if (outcome.status === 'done') return outcome.output;
  if (outcome.status === 'failed') throw outcome.error;
  return { status: 'unproved', reason: 'it has not been tried yet; "bakeoff preflight" does that' };
}

/** A line for each probe that came out with this status. */
export function probeMessages(probes: CandidateProbe[], status: ProbeResult['status']): string[] {
  return probes
    .filter((one) => one.status === status)
    .map((one) => `${one.candidate}: ${describeProbe(one)}`);
}
