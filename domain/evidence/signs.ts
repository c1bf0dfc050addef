// What a team could see of an attempt. A verdict cannot tell: the hidden tests had a part in it.

import { sha256 } from '../../cache/digest.ts';
import { changedInputs, type Inputs } from '../../cache/key.ts';
import type { Entry } from '../../cache/ledger.ts';
import type { Ladder } from '../../manifest/types.ts';
import type { Cell } from '../bench/cell.ts';
import { type CellState, readCellState } from './cell-state.ts';
import type { Attempt, Sign, StoredCheck } from './documents.ts';
import { readSeries } from './numbered.ts';
import { flagInputs } from './patch-notes.ts';

const EMPTY_PATCH = sha256('');

/** Null if nothing showed, and undefined if the attempt has not been checked. */
export function readSign({ cell, entry, attempt, verdict }: CellState): Sign | null | undefined {
  if (!entry || !attempt || !verdict) return undefined;
  return signOfDrive(attempt) ?? findCheck(entry, flagInputs(cell.bug, verdict))?.sign;
}

export function findCheck(entry: Entry, inputs: Inputs): StoredCheck | undefined {
  return readSeries<StoredCheck>(entry, 'check').find(
    ({ key }) => changedInputs(key.inputs, inputs).length === 0,
  );
}

/** Whether a ladder has a step above this cell's, and only running tests can tell if it goes up. */
export function wantsCheck(cell: Cell, ladders: Ladder[] = []): boolean {
  if (!ladders.some(({ steps }) => steps.slice(0, -1).includes(cell.candidate.key))) return false;
  const { state, attempt } = readCellState(cell);
  return state === 'scored' && !!attempt?.patch && !signOfDrive(attempt);
}

function signOfDrive({ ended, patch }: Attempt): Sign | undefined {
  if (ended === 'timeout' || ended === 'budget') return 'cap';
  return patch === EMPTY_PATCH ? 'no-patch' : undefined;
}
