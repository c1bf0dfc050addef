import { stripVTControlCharacters } from 'node:util';
import type { TestFailure } from './runner.ts';

export const MAX_FAILURE_LENGTH = 8000;

const FRAME = /^\s+at \S/m;

/** For a message that is followed by a stack, as in JavaScript and Java. */
export function failureFromStack(stack: string): TestFailure {
  const trace = stripVTControlCharacters(stack.slice(0, MAX_FAILURE_LENGTH));
  return { message: (trace.split(FRAME, 1)[0] ?? '').trim(), trace };
}
