import { maskSecrets } from '../../evidence/secrets.ts';

/** Whether a candidate's CLI and MCP servers, as installed and in its sandbox, work. */
export type ProbeResult =
  | { status: 'proved' }
  | { status: 'unproved'; reason: string }
  | { status: 'broken'; cause: string; remedy: string };

const LONGEST_CAUSE = 400;

/** Node prints its stack and its version after this line, so the last line says nothing. */
export const UNCAUGHT_ERROR = /^\w*Error\b.*: .+/m;

/** A program's words as one short line that is safe to store in an attempt. */
export function clauseOf(text: string): string {
  const line = maskSecrets(text).replace(/\s+/g, ' ').trim();
  return line.slice(0, LONGEST_CAUSE).replace(/\.$/, '');
}

/** The first fault, or else all that is unproved. */
export function worstOf(results: ProbeResult[]): ProbeResult {
  const broken = results.find(({ status }) => status === 'broken');
  if (broken) return broken;
  const reasons = new Set(results.flatMap((one) => ('reason' in one ? one.reason : [])));
  if (reasons.size === 0) return { status: 'proved' };
  return { status: 'unproved', reason: [...reasons].join('; and as ') };
}
