// A ticket can state a public interface. A private name is the attempt's own choice, so a test that
// needs one cannot judge.

import { isIdOf, type Needs } from '../audit/needs.ts';
import type { Proof } from '../evidence/documents.ts';

/** Less the files that cannot run at all without a private name. */
export function withoutUnfairFiles(
  oracle: Map<string, string>,
  { privateUses }: Needs,
): Map<string, string> {
  const unfair = privateUses.filter(({ test }) => !test).map(({ path }) => path);
  return new Map([...oracle].filter(([path]) => !unfair.includes(path)));
}

/** The ids of the tests that need a private name. Undefined if they cannot be told from the others. */
export function findUnfairTests(proof: Proof, { privateUses }: Needs): string[] | undefined {
  const ids = [...proof.fail_to_pass, ...proof.pass_to_pass];
  const found = privateUses.map(({ test }) => (test ? ids.filter((id) => isIdOf(id, test)) : []));
  return found.some((own) => own.length === 0) ? undefined : [...new Set(found.flat())].sort();
}
