import type { Bug } from '../../domain/bench/project.ts';
import { joinCommands } from '../../domain/mining/build-command.ts';
import { ecosystemOf, type Setup } from '../../domain/mining/detect.ts';
import type { Build } from '../../pipeline/build.ts';
import { outputOf } from '../../pipeline/outcome.ts';
import { findBuild } from '../../rules/find-build.ts';

/** A `build` that a commit's tests may need: what the project runs before them, or else its build script. */
export async function findUntriedBuild(
  build: Build,
  bug: Bug,
  { steps, tree, guess }: Setup,
): Promise<string | undefined> {
  const kept = steps.length > 0 ? outputOf(await build.resolve(findBuild({ bug, steps }))) : [];
  return (
    joinCommands(kept ?? []) || (guess?.build ? undefined : ecosystemOf(guess)?.optionalBuild(tree))
  );
}
