import { digestOf } from '../../cache/digest.ts';
import { type Context, defineRule } from '../../pipeline/rule.ts';
import { type Armed, arm } from '../arm/arm.ts';
import { sandboxOf } from '../bench/bench.ts';
import type { Cell } from '../bench/cell.ts';
import type { Bug } from '../bench/project.ts';
import { drive, type Usable } from '../drive/drive.ts';
import { FILES, type Judgement, type StoredProof, type Verdict } from '../evidence/documents.ts';
import { addVerdict, bestVerdict, proofsOf } from '../evidence/verdicts.ts';
import type { Facts } from '../inspect.ts';
import { judgingInputs } from '../testing/inputs.ts';
import { type Site, siteGates, siteNeeds } from '../testing/site.ts';
import { judgePatch } from './judge.ts';

const TOO_LARGE: Judgement = {
  quality: 'failed',
  reason: 'patch-too-large',
  failed: [],
  broke: [],
  suite_pass: null,
  ignored_changes: [],
  tests_from: 'baseline',
  oracle: null,
};

/** Judges an attempt's patch by the bug's proof. The verdict is stored beside the attempt. */
export const score = defineRule({
  name: 'score',
  version: 1,
  id: (cell: Cell) => cell.name,
  needs: (cell) => ({ driven: drive(cell), arming: arm(cell.bug), ...siteNeeds(cell.bug) }),
  gates: (cell) => siteGates(cell.bug),
  inputs: (cell, { driven, arming, facts, layer }) => ({
    attempt: driven.entry.number,
    patch: driven.attempt.patch,
    proof: arming.digest,
    baseline: facts.commits.baseline,
    fix: facts.commits.fix,
    ...judgingInputs(cell.bug),
    install: layer.key,
  }),
  run: (cell, given, context) => scoreAttempt(cell.bug, given, context),
  stored(cell, key) {
    const entry = cell.bug.project.bench.ledger
      .entries(cell.name)
      .find(({ number }) => number === key.inputs.attempt);
    const verdict = entry && bestVerdict(cell.bug, entry);
    return verdict && { key: verdict.key, output: verdict };
  },
  settled: (verdict: Verdict) => verdict.quality !== null,
});

export type Scoring = Site & { driven: Usable; arming: Armed };

/** `judge` runs the tests: here, unless a worker is to. */
export async function scoreAttempt(
  bug: Bug,
  given: Scoring,
  context: Context,
  judge = (patch: Buffer): Promise<Judgement> =>
    judgePatch({ bug, site: given, context }, given.arming.proof, patch),
): Promise<Verdict> {
  const { driven, arming, facts } = given;
  const { bench } = bug.project;
  const patch = driven.entry.bytes(FILES.patch);
  const judgement = patch ? await judge(patch) : TOO_LARGE;
  const verdict: Verdict = {
    key: context.key,
    commits: facts.commits,
    isolation: (await sandboxOf(bench)).isolation,
    evidence: arming.proof.evidence,
    proof: await storeProof(bug, facts, arming),
    ...judgement,
    ignored_changes: [...judgement.ignored_changes, ...(driven.attempt.left_out ?? [])],
  };
  addVerdict(driven.entry, verdict);
  return verdict;
}

export function proofName(facts: Facts, arming: Armed): string {
  return digestOf([arming.digest, facts.commits, facts.reference]).slice(0, 16);
}

/** Kept with the attempts, so that a report needs no repository. */
async function storeProof(bug: Bug, facts: Facts, arming: Armed): Promise<string> {
  const name = proofName(facts, arming);
  if (proofsOf(bug).names.includes(`${name}.json`)) return name;
  const realFix = await bug.project.mirror.diff(facts.baseline, facts.reference);
  const stored: StoredProof = {
    ...arming.proof,
    commits: facts.commits,
    real_fix: realFix.toString(),
  };
  proofsOf(bug).addDocument(`${name}.json`, stored);
  return name;
}
