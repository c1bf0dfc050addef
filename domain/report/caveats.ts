import { type Candidate, isControl } from '../bench/candidates.ts';
import type { Bug } from '../bench/project.ts';
import { counted, someOf } from '../bench/words.ts';
import { type Evidence, isLive } from '../evidence/cell-state.ts';
import type { StoredProof, Strength } from '../evidence/documents.ts';
import { runsOnlyRelated, runsSuite } from '../evidence/judging-inputs.ts';
import { readFacts } from '../evidence/patch-notes.ts';
import { strengthFile } from '../evidence/verdicts.ts';
import { type Words, wordsOf } from './wording.ts';

const OF_ATTEMPTS: Record<string, (evidence: Evidence) => boolean | undefined> = {
  'no sandbox': ({ attempt }) => attempt?.origin === 'agent' && attempt.isolation === 'none',
  'an open network': ({ attempt }) => attempt?.origin === 'agent' && attempt.network === 'open',
  imported: ({ attempt }) => attempt?.origin === 'imported',
  'accepted after an interruption': ({ attempt }) => attempt?.ended === 'interrupted',
  'cut short by a cap': ({ attempt }) =>
    attempt?.ended === 'timeout' || attempt?.ended === 'budget',
  'changes left out of scoring': ({ verdict }) => verdict && verdict.ignored_changes.length > 0,
  'a secret masked in the patch': ({ attempt }) => attempt?.exact_patch !== undefined,
  'a test varied, and was not counted': ({ verdict }) => Boolean(verdict?.flaky?.length),
  'judged by exit code': ({ verdict }) => verdict?.evidence === 'exit-code',
  'not checked for flags: run "bakeoff score"': (one) => !readFacts(one),
  'an audit waiver': ({ attempt }) => attempt && attempt.waivers.length > 0,
};

/** What a reader must know beside a candidate's figures. */
export function candidateCaveats(candidate: Candidate, evidence: Evidence[]): string[] {
  if (isControl(candidate)) return ['a control, not an agent'];
  const scored = evidence.filter(({ state }) => state === 'scored');
  const versions = [...new Set(scored.flatMap(({ attempt }) => attempt?.cli_version ?? []))].sort();
  const counts = Object.entries(OF_ATTEMPTS).map(([caveat, applies]) => ({
    caveat,
    count: scored.filter(applies).length,
  }));
  const pending = evidence
    .filter(({ state }) => state === 'pending')
    .map(({ detail }) => detail.replace(/^not started: /, ''));
  return [
    ...(evidence.every(isLive) ? [] : ['a scripted rehearsal, not a model']),
    ...counts
      .filter(({ count }) => count > 0)
      .map(({ caveat, count }) => `${caveat} (${counted(count, 'attempt')})`),
    ...(versions.length > 1 ? [`mixed CLI versions (${versions.join(', ')})`] : []),
    ...[...new Set(pending)].map((reason) => `pending: ${reason}`),
  ];
}

/** What a reader must know beside a bug's row. */
export function bugCaveats(
  bug: Bug,
  evidence: Evidence[],
  agentCount: number,
  stored?: StoredProof,
): string[] {
  const scored = evidence.filter(({ state }) => state === 'scored');
  const agents = scored.filter(({ cell }) => !isControl(cell.candidate));
  const isContest =
    new Set(agents.map(({ cell }) => cell.candidate)).size === agentCount && agentCount > 1;
  const proof = scored[0]?.verdict?.proof;
  const unneeded = proof ? bug.proofs.document<Strength>(strengthFile(proof))?.unneeded.length : 0;
  const words = wordsOf([bug]);
  const unguarded = stored?.failing_with_fix;
  const waivers = [...new Set(scored.flatMap(({ attempt }) => attempt?.waivers ?? []))].sort();
  return [
    bug.ticketSource === 'commit' && 'ticket from a commit message',
    bug.exampleIsAll && "the ticket's example is all that the oracle checks",
    bug.ticketSource === 'agent' && 'ticket written by an agent',
    scored.some(({ verdict }) => verdict?.evidence === 'exit-code') && 'exit-code evidence',
    // A verdict that was reached with other settings is stale, so the manifest tells.
    !runsSuite(bug) && 'suite off',
    runsOnlyRelated(bug.settings) && 'related tests only',
    unneeded && `weak oracle: ${counted(unneeded, 'hunk')} of the ${words.change} not needed`,
    unguarded && unguarded.length > 0 && describeUnguarded(unguarded, words),
    waivers.length > 0 && `waived: ${waivers.join(', ')}`,
    isContest && agents.every(({ quality }) => quality === 'solved') && 'everybody solved it',
    isContest && agents.every(({ quality }) => quality !== 'solved') && 'nobody solved it',
  ].filter((caveat) => typeof caveat === 'string');
}

/** Undefined if the suite guards every one of these bugs. */
export function suiteOffSentence(bugs: { suite: boolean }[], words: Words): string | undefined {
  const off = bugs.filter(({ suite }) => !suite).length;
  if (off === 0) return undefined;
  const where = `The test suite was off for ${off} of ${counted(bugs.length, words.task)}`;
  return `${where}, so a patch that breaks a test outside the oracle's files still counts as solved.`;
}

/** Undefined if none of these bugs has `suite: related`. */
export function relatedOnlySentence(bugs: Bug[], words: Words): string | undefined {
  const count = bugs.filter(({ settings }) => runsOnlyRelated(settings)).length;
  if (count === 0) return undefined;
  const where = `Only the tests near the change ran for ${count} of ${counted(bugs.length, words.task)}`;
  return `${where}, so a patch that breaks a test further away still counts as solved.`;
}

function describeUnguarded(tests: string[], words: Words): string {
  return `${counted(tests.length, 'test')} failing with the real ${words.change}, and not asked for: ${someOf(tests, 3)}`;
}
