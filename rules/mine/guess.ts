import { runnerNamed } from '../../adapters/runners/index.ts';

/** Test settings, as the manifest spells them. */
export type Guess = {
  runner: string;
  cwd?: string;
  runner_args?: string;
  build?: string;
  env?: Record<string, string>;
};

export function ecosystemOf(guess: Guess | undefined): string | undefined {
  return runnerNamed(guess?.runner)?.ecosystem.name;
}
