import { canonical } from '../../cache/digest.ts';
import type { Bench } from '../../domain/bench/bench.ts';
import { memoize } from '../../domain/bench/maps.ts';
import type { Bug } from '../../domain/bench/project.ts';
import { joinCommands } from '../../domain/mining/build-command.ts';
import { ecosystemOf, type Setup } from '../../domain/mining/detect.ts';
import type { Build } from '../../pipeline/build.ts';
import { outputOf } from '../../pipeline/outcome.ts';
import { findBuild } from '../../rules/find-build.ts';

/** Lint is slow, so one command tries the same steps only once, whatever is installed. */
const sortedIn = memoize((_: Bench) => new Map<string, string[] | undefined>());

/** A `build` that a commit's tests may need: what the project runs before them, or else its build script. */
export async function findUntriedBuild(
  build: Build,
  bug: Bug,
  { steps, tree, guess }: Setup,
): Promise<string | undefined> {
  const [sorted, key] = [sortedIn(bug.bench), canonical([steps, bug.settings.services])];
  if (steps.length > 0 && !sorted.get(key))
    sorted.set(key, outputOf(await build.resolve(findBuild({ bug, steps }))));
  const script = guess?.build ? undefined : ecosystemOf(guess)?.optionalBuild(tree);
  return joinCommands(sorted.get(key) ?? []) || script;
}
