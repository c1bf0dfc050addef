import type { Judgement } from '../evidence/documents.ts';
import { maskSecrets } from '../evidence/secrets.ts';
import type { TestRun } from './test-run.ts';

const TAIL_LENGTH = 4000;

const DURATION = /\b\d+(\.\d+)? ?m?s\b|(?<=duration_ms:? )[\d.]+|(?<=Start at +)[\d:]+/g;

/** Without durations, so that the same tests leave the same evidence. */
export function excerptOf({ command, exitCode, output }: TestRun): Judgement['oracle'] {
  const tail = maskSecrets(output.slice(-2 * TAIL_LENGTH)).replace(DURATION, '…');
  return {
    command,
    exit_code: exitCode,
    output_tail: tail.slice(-TAIL_LENGTH),
    truncated: tail.length > TAIL_LENGTH,
  };
}
