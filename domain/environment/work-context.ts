import type { Key } from '../../cache/key.ts';

/** What slow work is given by whoever runs it. */
export interface WorkContext {
  key: Key;
  signal: AbortSignal;
  /** Says what is being done now. */
  progress(text: string): void;
  /** Says something that the user should read. */
  notice(text: string): void;
}
