// The rules are loaded only when there is something to build, which an unchanged run has not.

import { ENGINES } from '../adapters/sandbox/container/engine.ts';
import { openBench } from '../domain/bench/bench.ts';
import type { Matrix } from '../domain/bench/matrix.ts';
import { toolVersion } from '../domain/environment/tool-versions.ts';
import { replayOrRun } from '../pipeline/replay.ts';
import type { Printout } from './build.ts';
import { type CommandRequest, checkSpendingFlags } from './flags.ts';
import { wantsTui } from './tui/index.ts';
import { STARTED_IN } from './views/paths.ts';
import { printAsIs, printWarnings } from './views/print.ts';

/** What every target's command does: build it, show how things stand, and set the exit code. */
export async function buildTarget(request: CommandRequest, given?: Matrix): Promise<void> {
  if (request.spending) checkSpendingFlags(request.spending);
  if (!wantsTui(request) && mayReplay(request)) return replayOrBuild(request);
  const { buildAndShow } = await import('./build.ts');
  await buildAndShow(request, given);
}

/** Workers and container engines may have news that no file here shows. */
function mayReplay({ target, flags }: CommandRequest): boolean {
  return target === 'summarize' && !flags.queue && !ENGINES.some((name) => name === flags.sandbox);
}

/** Repeats what this command said when it last had nothing to do, if nothing has changed since. */
async function replayOrBuild(request: CommandRequest): Promise<void> {
  const { memo } = openBench('.').records;
  const { value, isReplayed } = await replayOrRun<Printout>({
    name: JSON.stringify(['replay', STARTED_IN, process.argv.slice(2)]),
    memo,
    probe: (name) => toolVersion(memo, name),
    work: async () => (await import('./build.ts')).buildPrintout(request),
  });
  if (isReplayed) printWarnings(value.warnings);
  printAsIs(value.text);
  process.exitCode = value.exitCode;
}
