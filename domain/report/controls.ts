import type { Evidence } from '../evidence/cell-state.ts';
import type { Words } from './wording.ts';

/** For a bench that only the two controls have tried, if they did as they should. */
export function controlsSentence(evidence: Evidence[], words: Words): string | undefined {
  const expected: Record<string, Evidence['quality']> = { reference: 'solved', noop: 'failed' };
  const agents = new Set(evidence.map(({ cell }) => cell.candidate.agent));
  const isAsExpected = evidence.every(
    ({ cell, quality }) => expected[cell.candidate.agent] === quality,
  );
  if (!isAsExpected || agents.size < 2) return undefined;
  const result = `The bench works: the real ${words.change} passed each time, and no change failed each time.`;
  return `${result} List an agent in candidates.yaml, and run it.`;
}
