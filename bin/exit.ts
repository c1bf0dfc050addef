export const EXIT = { done: 0, failed: 1, usage: 2, approval: 3, interrupted: 130 } as const;

/** For a command that is a check. An interrupt outranks its answer. */
export function passOrFail(passed: boolean): void {
  process.exitCode ??= passed ? EXIT.done : EXIT.failed;
}
