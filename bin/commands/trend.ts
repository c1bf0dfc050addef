import type { Command } from 'commander';
import { idOf } from '../../domain/bench/projects.ts';
import { readRecorded, scopeOf } from '../../domain/report/scope.ts';
import { trendTables } from '../../domain/report/tables/trend.ts';
import { trendSentences } from '../../domain/report/trend/sentences.ts';
import { readTrend, type Trend } from '../../domain/report/trend/trend.ts';
import { InputError } from '../../manifest/input-error.ts';
import { passOrFail } from '../exit.ts';
import { matrixCommand, matrixFrom, type SharedFlags } from '../flags.ts';
import { print, printJson } from '../views/print.ts';
import { paragraphs, table } from '../views/text.ts';

/** The shared flags that choose a part of a candidate's attempts. */
const REFUSED = ['round', 'trial', 'trials'] as const;

export function trendCommand(): Command {
  const command = matrixCommand('trend', 'set each round beside the earlier ones; only reads');
  for (const option of command.options)
    option.hideHelp(REFUSED.some((name) => name === option.name()));
  return command
    .option('--check', "fail if a candidate's newest round is worse by more than chance")
    .action(trend);
}

async function trend(flags: SharedFlags & { check?: boolean }): Promise<void> {
  const refused = REFUSED.find((name) => flags[name] !== undefined);
  if (refused) throw new InputError(`trend reads every round and trial. Leave out --${refused}.`);
  const matrix = await matrixFrom(flags, { readOnly: true });
  const found = readTrend(readRecorded(scopeOf(matrix, true)).ofEveryRound, matrix.projects);
  const ok = !(flags.check && found.alarm);
  if (flags.json) printJson({ ok, project: idOf(matrix.projects), ...found });
  else print(trendText(found));
  passOrFail(ok);
}

function trendText(found: Trend): string {
  if (found.candidates.length === 0)
    return 'No agent has an attempt yet. "bakeoff run --round NAME" drives a round.';
  return paragraphs([
    ...trendTables(found).map(({ columns, rows }) => table([columns, ...rows])),
    ...found.candidates.map((one) => trendSentences(one).join('\n')),
  ]);
}
