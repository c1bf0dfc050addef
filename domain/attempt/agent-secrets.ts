import { networkEnvironment } from '../../adapters/sandbox/registry-access.ts';
import type { Environment } from '../../adapters/system/process.ts';
import type { Candidate } from '../bench/candidates.ts';
import { possibleSecretsIn, secretsIn } from '../evidence/secret-variables.ts';
import { Secrets } from '../evidence/secrets.ts';

/** The secrets among the variables that an agent is given, a proxy's password among them. */
export function findSecrets(candidate: Candidate, passed: Environment): Secrets {
  return new Secrets([
    ...possibleSecretsIn(passed),
    ...secretsIn(candidate.setEnv),
    ...secretsIn(networkEnvironment()),
  ]);
}
