import { describeProbe, type ProbeResult } from '../../domain/attempt/probe/probe.ts';
import { engineOf } from '../../domain/bench/bench.ts';
import { type Candidate, isControl, MANUAL } from '../../domain/bench/candidates.ts';
import type { Matrix } from '../../domain/bench/matrix.ts';
import { Build } from '../../pipeline/build.ts';
import type { Outcome } from '../../pipeline/outcome.ts';
import { probe } from '../../rules/probe.ts';
import type { RunOptions } from '../run/run.ts';

export type CandidateProbe = { candidate: string } & ProbeResult;

/** Probes those of the candidates whose agent bakeoff starts, or only reads what is stored. */
export function probeCandidates(
  { bench, projects }: Matrix,
  candidates: Candidate[],
  options: RunOptions,
  readOnly: boolean,
): Promise<CandidateProbe[]> {
  const build = new Build({ ...options, records: bench.records, readOnly });
  const started = candidates.filter((one) => !isControl(one) && one.agent !== MANUAL);
  const places = engineOf(bench) ? projects : projects.slice(0, 1);
  const subjects = places.flatMap((project) =>
    started.map((candidate) => ({ candidate, project })),
  );
  return Promise.all(
    subjects.map(async (subject) => ({
      candidate: subject.candidate.key,
      ...resultOf(await build.resolve(probe(subject))),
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
