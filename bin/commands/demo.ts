import { cpSync, existsSync, readdirSync } from 'node:fs';
import { join, relative } from 'node:path';
import { fileURLToPath } from 'node:url';
import type { Command } from 'commander';
import { quote } from '../../adapters/text/shell.ts';
import { findSandbox } from '../../domain/bench/bench.ts';
import type { Bug } from '../../domain/bench/project.ts';
import { findImage } from '../../domain/environment/image.ts';
import { EXIT } from '../../workflows/run/exit-codes.ts';
import { buildTarget } from '../build.ts';
import { matrixFrom, type SharedFlags, workCommand } from '../flags.ts';
import { Interrupt } from '../interrupt.ts';
import { STARTED_IN } from '../views/paths.ts';
import { print, warn } from '../views/print.ts';

/** The bundle lies in dist/, beside projects/. */
const SHIPPED = fileURLToPath(new URL('../projects/demo', import.meta.url));
const CANDIDATES = ['careful', 'hasty', 'offline', 'reference', 'noop'];

export function demoCommand(): Command {
  return workCommand(
    'demo',
    'try it all on a small library with scripted agents: no key, network or cost',
  )
    .option('--plain', 'print a log, even on a terminal')
    .action(async (given: SharedFlags & { plain?: boolean }) => {
      const folder = enterDemoBench();
      // The demo approves its own plan, so it reads the shipped candidates and never a file that a
      // person may edit.
      const shipped = {
        project: 'demo',
        candidates: join(SHIPPED, 'candidates.yaml'),
        candidate: CANDIDATES,
      };
      const flags = { ...given, ...shipped };
      if ((flags.sandbox ?? 'auto') === 'auto') flags.sandbox = await usableSandbox(flags);
      const spending = { driveJobs: flags.jobs, plain: flags.plain };
      const request = { target: 'summarize', flags, spending, approvesItself: true } as const;
      await buildTarget(request);
      if (!flags.json && process.exitCode !== EXIT.interrupted) print(nextSteps(folder));
    });
}

/** The demo's agents are our own scripts, so it goes on where there is no sandbox, or no image. */
async function usableSandbox(flags: SharedFlags): Promise<SharedFlags['sandbox']> {
  const { bench, bugs } = await matrixFrom(flags, {}, true);
  const { isolation, unavailableReason } = await findSandbox(bench);
  const problem = unavailableReason ? `${unavailableReason}.` : await findImageProblem(bugs);
  if (!problem) return isolation;
  warn(`The demo runs without a sandbox, but real agents need one: ${problem}`);
  return 'none';
}

async function findImageProblem([bug]: Bug[]): Promise<string | undefined> {
  const interrupt = new Interrupt();
  const stopListening = interrupt.listen(() => false);
  try {
    if (bug) await findImage(bug, { notice: warn, signal: interrupt.now });
    return undefined;
  } catch (error) {
    if (!interrupt.now.aborted) return (error as Error).message;
    process.exitCode = EXIT.interrupted;
    throw error;
  } finally {
    stopListening();
  }
}

/**
 * Enters the demo's bench: this folder if it is empty or is that bench, and otherwise a new one
 * inside it.
 */
function enterDemoBench(): string {
  const isHere =
    readdirSync('.').length === 0 || (existsSync('rehearse') && existsSync('projects/demo'));
  const folder = join(process.cwd(), isHere ? '.' : 'bakeoff-demo');
  for (const name of readdirSync(SHIPPED)) {
    const place = ['candidates.yaml', 'rehearse'].includes(name)
      ? folder
      : join(folder, 'projects/demo');
    cpSync(join(SHIPPED, name), join(place, name), { recursive: true, force: false });
  }
  process.chdir(folder);
  return relative(STARTED_IN, folder);
}

function nextSteps(folder: string): string {
  const bakeoff = folder ? `bakeoff -C ${quote(folder)}` : 'bakeoff';
  return `
Those agents were scripts, their costs were pretend, and nothing was spent. Try next:
  ${bakeoff} status
  ${bakeoff} why
  ${bakeoff} compare careful hasty
  ${bakeoff} run --trials 2
  edit a ticket in ${join(folder, 'projects/demo/manifest.yaml')}, and see what becomes stale`;
}
