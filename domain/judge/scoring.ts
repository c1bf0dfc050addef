import { digestOf } from '../../cache/digest.ts';
import { findSandbox } from '../bench/bench.ts';
import type { Bug } from '../bench/project.ts';
import type { ResolvedBug } from '../bench/resolved-bug.ts';
import type { WorkContext } from '../environment/work-context.ts';
import type { UsableAttempt } from '../evidence/attempts.ts';
import { FILES, type Judgement, type StoredProof, type Verdict } from '../evidence/documents.ts';
import { addToSeries } from '../evidence/numbered.ts';
import { base64UnlessUtf8, readableText } from '../evidence/patch-bytes.ts';
import { type ExactPatch, readExactPatch } from '../evidence/private-files.ts';
import { secretsIn } from '../evidence/secret-variables.ts';
import { Secrets } from '../evidence/secrets.ts';
import type { Armed } from './arming.ts';
import type { TestInputs } from './test-context.ts';
import { judgePatch } from './verdict.ts';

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

export type Scoring = TestInputs & { driven: UsableAttempt; arming: Armed };

/** `judge` runs the tests: here, unless a worker is to. */
export async function scoreAttempt(
  bug: Bug,
  given: Scoring,
  context: WorkContext,
  judge = judgePatch,
): Promise<Verdict> {
  const { driven, arming, resolved } = given;

  const judgement = await judgeAttempt(bug, driven, (patch) =>
    judge({ bug, inputs: given, context }, arming.proof, patch),
  );
  const verdict: Verdict = {
    key: context.key,
    commits: resolved.commits,
    fixed_at: resolved.fixedAt,
    isolation: (await findSandbox(bug.bench)).isolation,
    evidence: arming.proof.evidence,
    proof: await storeProof(bug, resolved, arming),
    ...judgement,
    ignored_changes: [...judgement.ignored_changes, ...(driven.attempt.left_out ?? [])],
  };
  addToSeries(bug.bench.ledger, driven.entry, 'verdict', verdict);
  return verdict;
}

/** Judges exactly what the agent wrote. The judgement holds none of its secrets. */
async function judgeAttempt(
  bug: Bug,
  { entry, attempt }: UsableAttempt,
  judge: (patch: Buffer) => Promise<Judgement>,
): Promise<Judgement> {
  const exact = readExactPatch(bug.bench, attempt);
  const patch = exact?.patch ?? entry.bytes(FILES.patch);
  if (!patch) return TOO_LARGE;
  const isMasked = attempt.exact_patch !== undefined && !exact;
  const judgement = await (isMasked ? requireSolved(judge(patch)) : judge(patch));
  return withoutSecrets(judgement, bug, exact);
}

/** A copy of plain data, with the secrets of the patch and of the tests' variables masked. */
export function withoutSecrets<Data>(data: Data, bug: Bug, exact: ExactPatch | undefined): Data {
  const { mask } = new Secrets([...(exact?.secrets ?? []), ...secretsIn(bug.settings.env)]);
  const maskTexts = (_: string, value: unknown): unknown =>
    typeof value === 'string' ? mask(value) : value;
  return JSON.parse(JSON.stringify(data, maskTexts)) as Data;
}

/** If a masked patch fails, the masking may be the cause. */
async function requireSolved(judging: Promise<Judgement>): Promise<Judgement> {
  const judgement = await judging.catch(() => undefined);
  if (judgement?.quality === 'solved') return judgement;
  throw new Error(
    'A secret was masked in this patch, and the masked one does not pass. Score it on the machine that drove it, which has the exact one.',
  );
}

export function proofName(resolved: ResolvedBug, arming: Armed): string {
  return digestOf([arming.digest, resolved.commits, resolved.reference]).slice(0, 16);
}

/** Kept with the attempts, so that a report needs no repository. */
async function storeProof(bug: Bug, resolved: ResolvedBug, arming: Armed): Promise<string> {
  const name = proofName(resolved, arming);
  if (bug.proofs.names.includes(`${name}.json`)) return name;
  const realFix = await bug.mirror.diff(resolved.baseline, resolved.reference);
  const stored: StoredProof = {
    ...arming.proof,
    commits: resolved.commits,
    real_fix: readableText(realFix),
    real_fix_base64: base64UnlessUtf8(realFix),
  };
  bug.proofs.addDocument(`${name}.json`, stored);
  return name;
}
