/** Test settings, as the manifest spells them. */
export type Guess = {
  runner: string;
  cwd?: string;
  runner_args?: string;
  build?: string;
  env?: Record<string, string>;
};
