// What a commit's message suggests. It sets the order in which commits are tried, and drops none.

import type { Kind } from '../../manifest/types.ts';
import { withoutMergeLine } from './merges.ts';

const FIX =
  /\b(fix|bug|regress|crash|panic|incorrect|wrong|broken|overflow|prevent|avoid|handle|don'?t|correct)/i;
/** Such as "feat(api): ", "[New] " or "parser: ". */
const TAG = /^(?:\[([^\]]*)\]|(\w+)(?:\([^)]*\))?!?:) */;
const FEATURE = /^(feat|(add|implement|introduce|support|expose|deprecate)(s|d|ed|ing)?\b|new\b)/i;
const REFACTORING =
  /^(refactor|restructure|reorgani[sz]e|rename|simplif|clean ?up|extract\b|moderni[sz]e)/i;
const OPTIMISATION =
  /^(perf\b|performance|optimi[sz]|speed ?up)|\b(faster|improve\w* (\w+ ){0,3}performance)\b/i;
const CHORE =
  /^(chore|docs?|style|tests?|ci|build|bump|release|revert|meta|v?\d+\.\d+)\b|typo|lint|clippy/i;
const NAMES_A_BUG = /\b(fix|bug|missing|regress|crash|panic)/i;

export type Category = Kind | 'other' | 'refactoring' | 'optimisation' | 'chore';

export function categoryOf(message: string): Category {
  const { subject, tag, rest } = readSubject(message);
  const says = (pattern: RegExp): boolean => pattern.test(tag) || pattern.test(rest);
  const tagged = taggedKind(message);
  if (tagged) return tagged;
  if (!NAMES_A_BUG.test(subject)) {
    if (says(REFACTORING)) return 'refactoring';
    if (says(OPTIMISATION)) return 'optimisation';
  }
  if (says(CHORE)) return 'chore';
  if (says(FEATURE) && !NAMES_A_BUG.test(subject)) return 'feature';
  return FIX.test(message) ? 'fix' : 'other';
}

/** The kind that the author has declared, as Conventional Commits do. */
export function taggedKind(message: string): Kind | undefined {
  const { tag } = readSubject(message);
  if (/^(bug)?fix/i.test(tag)) return 'fix';
  return /^feat/i.test(tag) ? 'feature' : undefined;
}

function readSubject(message: string): { subject: string; tag: string; rest: string } {
  const [subject = ''] = withoutMergeLine(message).split('\n', 1);
  const [whole = '', bracketed, prefix] = subject.match(TAG) ?? [];
  return { subject, tag: bracketed ?? prefix ?? '', rest: subject.slice(whole.length) };
}
