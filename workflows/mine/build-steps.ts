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

/**
 * The next `build` to try: what the project runs before its tests, and then that with the
 * ecosystem's usual build too.
 */
export async function findUntriedBuild(
  build: Build,
  bug: Bug,
  { steps, tree, guess }: Setup,
): Promise<string | undefined> {
  const { build: current = '', services } = bug.settings;
  const [sorted, key] = [sortedIn(bug.bench), canonical([steps, services])];
  if (steps.length > 0 && !sorted.get(key))
    sorted.set(key, outputOf(await build.resolve(findBuild({ bug, steps }))));
  const kept = sorted.get(key) ?? [];
  if (kept.some((step) => !current.includes(step))) return joinCommands(kept);
  const usual = ecosystemOf(guess)?.optionalBuild(tree);
  const isBuilt = !usual || current.includes(usual) || /\b(run|pnpm|yarn) build\b/.test(current);
  return isBuilt ? undefined : joinCommands([usual, ...kept]);
}
