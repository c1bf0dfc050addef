import { existsSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { fileURLToPath } from 'node:url';
import { Command, InvalidArgumentError, Option } from 'commander';
import { SANDBOXES } from '../../../adapters/sandbox/index.ts';
import type { Isolation } from '../../../adapters/sandbox/sandbox.ts';

export interface Options {
  bench: string;
  work: string;
  bakeoff: string;
  seed: string;
  attempts: number;
  jobs: number;
  sandbox: 'auto' | Isolation;
  project?: string;
  bug?: string[];
  testCommand?: string;
  armAgain?: boolean;
  verbose?: boolean;
}

const BUILT = fileURLToPath(new URL('../../../dist/bakeoff.js', import.meta.url));

export function parseOptions(args: string[]): Options {
  const sandboxes = ['auto', ...Object.keys(SANDBOXES)];
  const command = new Command('npm run bench verdicts --')
    .description("Compare bakeoff's verdicts on generated attempts with the project's own tests.")
    .argument('<bench>', 'a bench with bugs; its own attempts and reports are left alone', existing)
    .option('--seed <text>', 'another seed gives other attempts', '1')
    .option('--attempts <n>', 'attempts for each bug', count, 16)
    .option('--project <ids>', 'a comma list (default: all)')
    .option('--bug <ids>', 'a comma list (default: all)', (list) => list.split(','))
    .option('--test-command <command>', "the project's own (default: its runner's usual one)")
    .option('--work <folder>', 'where all is kept (default: <bench>/.artifacts/verdicts)', absolute)
    .option('--bakeoff <file>', 'the build to measure', existing, BUILT)
    .option('--arm-again', 'arm the bugs again, after a change to arming')
    .option('--jobs <n>', 'test runs at once', count, 2)
    .addOption(new Option('--sandbox <mode>').choices(sandboxes).default('auto'))
    .option('--verbose', 'also print the attempts on which both agree')
    .exitOverride(({ exitCode }) => process.exit(exitCode === 0 ? 0 : 2))
    .parse(args, { from: 'user' });
  const [bench] = command.processedArgs as [string];
  const given = command.opts<Omit<Options, 'bench' | 'work'>>();
  return { bench, work: join(bench, '.artifacts/verdicts'), ...given };
}

/** npm runs a script in the package's folder, and INIT_CWD is where it was typed. */
function absolute(path: string): string {
  return resolve(process.env.INIT_CWD ?? '.', path);
}

function existing(path: string): string {
  if (existsSync(absolute(path))) return absolute(path);
  throw new InvalidArgumentError('It does not exist.');
}

function count(text: string): number {
  if (/^[1-9]\d*$/.test(text)) return Number(text);
  throw new InvalidArgumentError('Give a whole number from 1.');
}
