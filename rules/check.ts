import type { Key } from '../cache/key.ts';
import type { Cell } from '../domain/bench/cell.ts';
import type { StoredCheck } from '../domain/evidence/documents.ts';
import { flagInputs } from '../domain/evidence/patch-notes.ts';
import { findCheck } from '../domain/evidence/signs.ts';
import { checkAttempt } from '../domain/flags/visible-tests.ts';
import { lookUpIn } from '../pipeline/result-store.ts';
import { defineRule, type Lookup } from '../pipeline/rule.ts';
import { arm } from './arm.ts';
import { drive } from './drive.ts';
import { testGates, testNeeds } from './prove.ts';
import { score } from './score.ts';

/**
 * Sees whether a patch looks wrong without the hidden tests, which sends a ladder up a step. That is
 * stored beside the attempt, and never changes the verdict.
 */
export const check = defineRule({
  name: 'check',
  version: 1,
  quiet: true,
  id: (cell: Cell) => cell.name,
  needs: (cell) => ({ verdict: score(cell) }),
  gates: (cell) => ({
    driven: drive(cell),
    arming: arm(cell.bug),
    ...testNeeds(cell.bug),
    ...testGates(cell.bug),
  }),
  inputs: (cell, { verdict }) => flagInputs(cell.bug, verdict),
  run: (cell, given, context) => checkAttempt(cell.bug, given, context),
  stored: storedCheck,
  isFinal: (found: StoredCheck | null) => found !== null,
});

function storedCheck({ slot }: Cell, key: Key): Lookup<StoredCheck | null> {
  const entry = slot.entries.find(({ number }) => number === key.inputs.attempt);
  const found = entry && findCheck(entry, key.inputs);
  return lookUpIn(found && { key: found.key, output: found }, key);
}
