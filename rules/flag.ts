import type { Key } from '../cache/key.ts';
import type { Cell } from '../domain/bench/cell.ts';
import type { StoredFacts } from '../domain/evidence/documents.ts';
import { findFacts, flagInputs } from '../domain/evidence/patch-notes.ts';
import { flagAttempt } from '../domain/flags/facts.ts';
import { lookUpIn } from '../pipeline/result-store.ts';
import { defineRule, type Lookup } from '../pipeline/rule.ts';
import { arm } from './arm.ts';
import { drive } from './drive.ts';
import { testGates, testNeeds } from './prove.ts';
import { score } from './score.ts';

/** What every rule that runs tests on a scored attempt declares. */
export const SCORED_ATTEMPT = {
  id: (cell: Cell) => cell.name,
  needs: (cell: Cell) => ({ verdict: score(cell) }),
  gates: (cell: Cell) => ({
    driven: drive(cell),
    arming: arm(cell.bug),
    ...testNeeds(cell.bug),
    ...testGates(cell.bug),
  }),
};

/**
 * Notes what a reviewer would want to know of a scored patch: its flags, its footprint, and whether
 * it left a test that works. That is stored beside the attempt, and never changes the verdict.
 */
export const flag = defineRule({
  name: 'flag',
  version: 2,
  quiet: true,
  ...SCORED_ATTEMPT,
  inputs: (cell, { verdict }) => flagInputs(cell.bug, verdict),
  run: (cell, given, context) => flagAttempt(cell.bug, given, context),
  stored: storedFacts,
});

function storedFacts({ slot }: Cell, key: Key): Lookup<StoredFacts> {
  const entry = slot.entries.find(({ number }) => number === key.inputs.attempt);
  const facts = entry && findFacts(entry, key.inputs);
  return lookUpIn(facts && { key: facts.key, output: facts }, key);
}
