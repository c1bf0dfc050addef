import { statSync } from 'node:fs';
import { availableParallelism } from 'node:os';
import { resolve } from 'node:path';
import { Command, InvalidArgumentError, Option } from 'commander';
import { SANDBOXES } from '../adapters/sandbox/index.ts';
import { ENGINE_TITLES } from '../adapters/sandbox/remedies.ts';
import { type Bench, type BenchOptions, engineOf, openBench } from '../domain/bench/bench.ts';
import { type Choice, loadMatrix, type Matrix } from '../domain/bench/matrix.ts';
import { InputError } from '../manifest/input-error.ts';
import type { QueueOptions } from '../workflows/remote/connect.ts';
import type { ApprovalFlags } from '../workflows/run/approval.ts';
import type { BuildRequest } from '../workflows/run/execute.ts';
import { printWarnings, warn } from './views/print.ts';

export interface SharedFlags extends Choice, QueueOptions {
  jobs: number;
  json?: boolean;
  sandbox?: BenchOptions['sandbox'];
  results?: string;
}

export interface SpendingFlags extends ApprovalFlags {
  plain?: boolean;
}

export interface CommandRequest extends BuildRequest {
  flags: SharedFlags;
  spending?: SpendingFlags;
  /** Leave the TUI as soon as no drive waits for approval. */
  quitsWhenDone?: boolean;
}

export function enterBench(folder: string | undefined): void {
  if (folder === undefined) return;
  if (!statSync(folder, { throwIfNoEntry: false })?.isDirectory()) {
    throw new InputError(
      `-C ${folder} is not a folder. Create it, or name the folder that holds projects/.`,
    );
  }
  process.chdir(folder);
}

/** A command that runs the graph. */
export function workCommand(name: string, description: string): Command {
  const sandbox = new Option(
    '--sandbox <mode>',
    'what confines agents and tests; "none" lets them read this machine',
  );
  return new Command(name)
    .description(description)
    .option('--jobs <n>', 'free tasks to run at once', wholeNumber, availableParallelism())
    .addOption(sandbox.choices(['auto', ...Object.keys(SANDBOXES)]).env('BAKEOFF_SANDBOX'))
    .option('--json', 'print one JSON object');
}

const ANY_PROJECTS = 'a comma list of projects, or of paths of manifests (default: all)';

/** A command that works on a choice of cells. */
export function matrixCommand(
  name: string,
  description: string,
  projectHelp = ANY_PROJECTS,
): Command {
  return workCommand(name, description)
    .option('--project <ids>', projectHelp, joinedList)
    .option('--bug <ids>', 'a comma list, or repeat the flag (default: all)', commaList)
    .option(
      '--candidate <keys>',
      'likewise; "reference" and "noop" are built in (default: all listed)',
      commaList,
    )
    .option('--candidates <file>', 'a candidates file other than candidates.yaml')
    .option('--trials <n>', 'attempts for each bug and candidate (default: 1)', wholeNumber)
    .addOption(
      new Option('--trial <n>', 'only this trial').argParser(wholeNumber).conflicts('trials'),
    )
    .option(
      '--round <name>',
      "a new name drives the cells afresh (default: each candidate's newest)",
      roundName,
    )
    .option('--repo-dir <dir>', 'a checkout to read the history from')
    .option('--results <dir>', 'where the result files are, under cells/', (path) => resolve(path));
}

export function withSpendingFlags(command: Command): Command {
  return command
    .option('--approve <digest>', 'run exactly the plan with this digest')
    .option('--max-cost <usd>', 'start no drive that could take this run past the amount', dollars)
    .addOption(
      new Option('--yes', 'approve whatever the plan is; needs --max-cost').conflicts('approve'),
    )
    .option('--drive-jobs <n>', 'drives to run at once', wholeNumber, 1)
    .option('--queue <url>', 'send arming, drives and scoring to workers, through this Redis')
    .option(
      '--provider-jobs <n>',
      "with --queue: one provider's drives at once (default: --drive-jobs)",
      wholeNumber,
    )
    .option('--plain', 'print a log and the plan, even on a terminal');
}

export function checkSpendingFlags({ yes, maxCost }: SpendingFlags): void {
  if (yes && maxCost === undefined)
    throw new InputError('--yes approves without looking, so it needs --max-cost USD.');
}

let hasNamedEngine = false;

/** Opens the bench, and says once if "auto" has chosen containers for its work. */
export function benchFrom({ sandbox, results }: SharedFlags, options: BenchOptions = {}): Bench {
  const bench = openBench('.', { sandbox, results, ...options });
  const engine = options.readOnly ? undefined : engineOf(bench);
  if (engine && engine !== sandbox && !hasNamedEngine) {
    warn(`Using ${ENGINE_TITLES[engine]} as the sandbox, since bubblewrap cannot run here.`);
    hasNamedEngine = true;
  }
  return bench;
}

export async function matrixFrom(
  flags: SharedFlags,
  options: BenchOptions = {},
  quiet = false,
): Promise<Matrix> {
  const bench = benchFrom(flags, options);
  const matrix = await loadMatrix(bench, flags);
  if (!quiet) printWarnings(matrix.warnings);
  return matrix;
}

export function commaList(value: string, earlier: string[] = []): string[] {
  const items = value.split(',').map((item) => item.trim());
  if (!items.some(Boolean)) throw new InvalidArgumentError('Give at least one name.');
  return [...earlier, ...items.filter(Boolean)];
}

/** A path may hold a comma, so the list is split only where that can be told. */
export function joinedList(value: string, earlier?: string): string {
  return earlier ? `${earlier},${value}` : value;
}

export function wholeNumber(value: string): number {
  if (!/^[1-9]\d*$/.test(value)) throw new InvalidArgumentError('Give a whole number, 1 or more.');
  return Number(value);
}

/** It becomes part of a folder's name, and some file systems ignore case and a last dot. */
function roundName(value: string): string {
  if (!/^[a-z\d]([\w.-]{0,38}[a-z\d])?$/i.test(value)) {
    throw new InvalidArgumentError(
      'Give up to 40 letters and digits, with ".", "_" or "-" between them, such as 2027-01.',
    );
  }
  return value.toLowerCase();
}

function dollars(value: string): number {
  if (!/^\$?(\d+\.?\d*|\.\d+)$/.test(value))
    throw new InvalidArgumentError('Give an amount in USD, such as 12.50.');
  return Number(value.replace('$', ''));
}
