import { EXIT } from '../workflows/run/exit-codes.ts';

/** For a command that is a check. An interrupt outranks its answer. */
export function passOrFail(passed: boolean): void {
  process.exitCode ??= passed ? EXIT.done : EXIT.failed;
}
