import { type Candidate, missingPaths } from '../bench/candidates.ts';

/** What would keep a candidate's agent from starting on this machine, each with its remedy. */
export async function problemsOf(candidate: Candidate): Promise<string[]> {
  const unset = candidate.passEnv.filter((name) => process.env[name] === undefined);
  return [
    ...missingPaths(candidate),
    ...unset.map((name) => `${candidate.where}: ${candidate.key} names ${name}, which is not set. Export it.`),
  ];
}
