import type { Key } from '../cache/key.ts';
import type { Cell } from '../domain/bench/cell.ts';
import type { StoredCheck } from '../domain/evidence/documents.ts';
import { flagInputs } from '../domain/evidence/patch-notes.ts';
import { findCheck } from '../domain/evidence/signs.ts';
import { checkAttempt } from '../domain/flags/visible-tests.ts';
import { lookUpIn } from '../pipeline/result-store.ts';
import { defineRule, type Lookup } from '../pipeline/rule.ts';
import { SCORED_ATTEMPT } from './flag.ts';

/**
 * Sees whether a patch looks wrong without the hidden tests, which sends a ladder up a step. That is
 * stored beside the attempt, and never changes the verdict.
 */
export const check = defineRule({
  name: 'check',
  version: 1,
  quiet: true,
  ...SCORED_ATTEMPT,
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
