import type { Command } from 'commander';
import { counted } from '../../domain/bench/words.ts';
import type { InitChoices, InitResult } from '../../workflows/mine/init.ts';
import { passOrFail } from '../exit.ts';
import { benchFrom, type SharedFlags, workCommand } from '../flags.ts';
import { fromUser } from '../views/paths.ts';
import { print, printJson } from '../views/print.ts';
import { withLog } from '../with-log.ts';

const MOST_NAMED = 10;

export function initCommand(): Command {
  return workCommand('init', 'add a repository: find out how its tests run, and write a manifest')
    .argument('<repository>', 'a git URL, or the path of a checkout')
    .option('--project <id>', "the project's id (default: the repository's name)")
    .option(
      '--image <name>',
      "the image for its containers (default: the repository's own, or a stock one)",
    )
    .action(async (source: string, flags: SharedFlags & InitChoices) => {
      const { init } = await import('../../workflows/mine/init.ts');
      const bench = benchFrom(flags);
      const result = await withLog(flags, (options) => init(bench, source, flags, options));
      if (flags.json) printJson({ ok: !result.problem, ...result });
      else print(initText(result));
      passOrFail(!result.problem);
    });
}

function initText({
  project,
  settings,
  written,
  observed_in: observedIn,
  agents,
  passed,
  failed,
  failing,
  problem,
  warnings,
}: InitResult): string {
  return [
    ...written.map((path) => `Wrote ${fromUser(path)}`),
    ...(observedIn ? [`Followed the test command of ${observedIn}.`] : []),
    ...servicesLines(settings),
    `Agents on PATH: ${agents.join(', ') || 'none'}`,
    problem ??
      `${settings?.runner} ran the tests: ${counted(passed, 'test')} passed, ${failed} failed.`,
    ...(problem ? [] : failing.slice(0, MOST_NAMED).map((id) => `Fails: ${id}`)),
    ...warnings,
    problem
      ? `Edit projects/${project}/manifest.yaml, and run this again to check it.`
      : `Next: bakeoff mine --project ${project}`,
  ].join('\n');
}

function servicesLines(settings: InitResult['settings']): string[] {
  const names = settings?.services?.map((one) => (typeof one === 'string' ? one : one.name));
  return names?.length ? [`Started for each test run and agent: ${names.join(', ')}`] : [];
}
