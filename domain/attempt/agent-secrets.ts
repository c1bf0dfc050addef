import type { Environment } from '../../adapters/process.ts';
import type { Candidate } from '../bench/candidates.ts';
import { isSecretName, Secrets, secretsIn } from '../evidence/secrets.ts';

/** The secrets among the variables that an agent is given. */
export function findSecrets(candidate: Candidate, passed: Environment): Secrets {
  const written = Object.entries(candidate.setEnv).flatMap(([name, value]) =>
    isSecretName(name) ? value : [],
  );
  return new Secrets([...secretsIn(passed), ...written]);
}
