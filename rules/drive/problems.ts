import { type Candidate, missingPaths } from '../bench/candidates.ts';
import { accessOf } from './access.ts';

/** What would keep a candidate's agent from starting on this machine, each with its remedy. */
export async function problemsOf(candidate: Candidate): Promise<string[]> {
  const unset = candidate.passEnv.filter((name) => process.env[name] === undefined);
  const problems = [
    ...(await accessOf(candidate)).problems,
    ...unset.map((name) => `${name} is not set. Export it.`),
  ];
  return [
    ...missingPaths(candidate),
    ...problems.map((problem) => `${candidate.where}: ${candidate.key}: ${problem}`),
  ];
}
