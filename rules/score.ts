import type { Key } from '../cache/key.ts';
import type { Workers } from '../domain/attempt/workers.ts';
import type { Cell } from '../domain/bench/cell.ts';
import { digestTools } from '../domain/environment/tool-versions.ts';
import { readAttempt } from '../domain/evidence/attempts.ts';
import type { Verdict } from '../domain/evidence/documents.ts';
import { judgingInputs } from '../domain/evidence/judging-inputs.ts';
import { lacksExactPatch } from '../domain/evidence/private-files.ts';
import { changedSince, verdictFor } from '../domain/evidence/verdicts.ts';
import { scoreAttempt } from '../domain/judge/scoring.ts';
import { lookUpIn } from '../pipeline/result-store.ts';
import type { Lookup } from '../pipeline/rule.ts';
import { defineRule } from '../pipeline/rule.ts';
import { arm } from './arm.ts';
import { drive } from './drive.ts';
import { prove, testGates, testNeeds } from './prove.ts';

/** Judges an attempt's patch by the bug's proof. The verdict is stored beside the attempt. */
export const score = defineRule({
  name: 'score',
  version: 4,
  id: (cell: Cell) => cell.name,
  needs: (cell) => ({ driven: drive(cell), arming: arm(cell.bug), ...testNeeds(cell.bug) }),
  gates: (cell) => testGates(cell.bug),
  inputs: (cell, { driven, arming, resolved, layer }) => ({
    attempt: driven.entry.number,
    patch: driven.attempt.patch,
    proof: arming.digest,
    baseline: resolved.commits.baseline,
    fix: resolved.commits.fix,
    ...judgingInputs(cell.bug),
    install: layer.key,
    tools: digestTools(cell.bug.project),
  }),
  run: (cell, given, context) => scoreAttempt(cell.bug, given, context),
  runOnWorker: (cell, given, context, workers: Workers) =>
    scoreAttempt(cell.bug, given, context, (...request) => workers.judge(...request)),
  describe: (verdict: Verdict) => verdict.quality ?? 'error',
  stored: storedVerdict,
  expires: (cell, verdict: Verdict) =>
    verdict.quality === null ? [prove(cell.bug), arm(cell.bug)] : [],
  isFinal: (verdict: Verdict) => verdict.quality !== null,
});

function storedVerdict({ bench, bug, slot }: Cell, key: Key): Lookup<Verdict> {
  const entry = slot.entries.find(({ number }) => number === key.inputs.attempt);
  const attempt = entry && readAttempt(entry);
  const verdict = entry && verdictFor(bug, entry, key);
  if (!attempt || !verdict) return { found: false, changed: [] };
  // Without the exact patch, this machine could only do worse than the one that scored it.
  const isCurrent = verdict.quality !== null && changedSince(bug, verdict).length === 0;
  if (isCurrent && lacksExactPatch(bench, attempt)) return { found: true, output: verdict };
  return lookUpIn({ key: verdict.key, output: verdict }, key);
}
