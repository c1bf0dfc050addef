// What is read from the ledger to explain an attempt. Nothing is read twice.

import { posix } from 'node:path';
import { isCodeFile } from '../../../adapters/syntax/languages.ts';
import { wholeWord } from '../../../adapters/text/regexp.ts';
import { memoize } from '../../bench/maps.ts';
import type { CellState, Evidence } from '../../evidence/cell-state.ts';
import { FILES, type StoredProof, type Verdict } from '../../evidence/documents.ts';
import { readTranscript } from '../../evidence/transcript.ts';
import { type Activity, activityOf } from './activity.ts';
import { isToldIn, type Missing } from './missing.ts';

export type Scored = Evidence & { verdict: Verdict };

const DIFF_HEADER = /^diff --git "?a\/(.*?)"? "?b\/(.*?)"?$/gm;

/** By verdict, since every reading of a cell's state shares that object. */
const activities = new WeakMap<Verdict, Activity>();

export function isScored(state: CellState): state is Scored {
  return Boolean(state.entry && state.verdict && state.quality && state.quality !== 'pending');
}

export function readActivity(scored: Scored): Activity {
  const known = activities.get(scored.verdict);
  if (known) return known;
  const activity = activityOf(readTranscript(scored.entry), readFixCode(scored));
  activity.obstacles = activity.obstacles.filter((one) => !isPartOfTask(one, scored));
  activities.set(scored.verdict, activity);
  return activity;
}

/** The ticket is about the error, or what is missing is the attempt's or the real fix's to bring. */
function isPartOfTask(missing: Missing, scored: Scored): boolean {
  const { title, ticket } = scored.cell.bug;
  if (isToldIn(`${title}\n${ticket}`, missing)) return true;
  if (missing.kind === 'service') return false;
  const patch = scored.entry.text(FILES.patch) ?? '';
  const parts = [...readFixPaths(scored), ...pathsIn(patch)].flatMap((path) => path.split('/'));
  const name = posix.basename(missing.name);
  if (parts.some((part) => part === name || posix.parse(part).name === name)) return true;
  if (missing.kind === 'program') return false;
  const linesWithName = (sign: RegExp): boolean =>
    (patch.match(sign) ?? []).some((line) => wholeWord(missing.name).test(line));
  return linesWithName(/^\+.*\b(import|require)\b.*/gm) && !linesWithName(/^[ -].*/gm);
}

/** Empty if the proof is gone. */
export function readFixPaths({ cell, verdict }: Scored): string[] {
  const proof = cell.bug.proofs.document<StoredProof>(`${verdict.proof}.json`);
  return proof ? pathsOfFix(proof) : [];
}

/** Without the changelog and other documents, unless those are all there is. */
export function readFixCode(scored: Scored): string[] {
  const paths = readFixPaths(scored);
  return paths.some(isCodeFile) ? paths.filter(isCodeFile) : paths;
}

export function readPatchPaths({ entry }: Scored): string[] {
  return pathsIn(entry.text(FILES.patch) ?? '');
}

const pathsOfFix = memoize((proof: StoredProof) => pathsIn(proof.real_fix));

function pathsIn(diff: string): string[] {
  return [...new Set([...diff.matchAll(DIFF_HEADER)].flatMap((match) => match.slice(1)))];
}
