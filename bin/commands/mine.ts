import type { Command } from 'commander';
import type { Funnel, MineOptions } from '../../rules/mine/mine.ts';
import { counted, someOf } from '../../rules/words.ts';
import { withLog } from '../execute.ts';
import { passOrFail } from '../exit.ts';
import {
  commaList,
  matrixCommand,
  matrixFrom,
  type SharedFlags,
  type SpendingFlags,
  wholeNumber,
  withSpendingFlags,
} from '../flags.ts';
import { print, printJson, warn } from '../views/print.ts';
import { indent, paragraphs, table } from '../views/text.ts';

const BAR_WIDTH = 20;

type Flags = SharedFlags & SpendingFlags & MineOptions & { writeTickets?: string };

export function mineCommand(): Command {
  const command = matrixCommand('mine', "find the repository's fixed bugs, arm them, and add them to the manifest")
    .option('--limit <n>', 'stop when the manifest has this many bugs', wholeNumber, 30)
    .option('--since <when>', 'only commits after this date, tag or commit')
    .option('--path <paths>', 'only fixes to source below these paths', commaList)
    .option('--commit <ids>', 'only these commits, whatever they look like', commaList)
    .option('--include-features', 'also keep likely features, and oracles that only fail to compile')
    .option('--retry', 'try again the commits that were rejected or removed')
    .option(
      '--write-tickets <candidate>',
      'instead, pay this agent to write the tickets that came from commit messages',
    );
  return withSpendingFlags(command).action(async (flags: Flags) => {
    if (flags.writeTickets) await (await import('../write-tickets.ts')).writeTickets(flags.writeTickets, flags);
    else await mineHistory(flags);
  });
}

async function mineHistory(flags: Flags): Promise<void> {
  const { mine } = await import('../../rules/mine/mine.ts');
  const { project } = await matrixFrom(flags);
  const wanted = { ...flags, path: flags.path?.map((path) => path.replace(/^\.\/|\/$/g, '')) };
  const funnel = await withLog(flags, (options, _, log) => {
    log.listsTasks = false;
    return mine(project, wanted, options, (now) => log.say(progressLine(now, flags.limit)));
  });
  if (flags.json) printJson({ ok: funnel.total > 0, project: project.id, ...funnel });
  else print(funnelText(funnel));
  const failure = funnel.armed === 0 ? funnel.commits.find(({ detail }) => detail) : undefined;
  if (failure) warn(`\n${failure.commit.slice(0, 10)} was ${failure.verdict}:\n${indent(failure.detail ?? '')}`);
  passOrFail(funnel.total > 0);
}

function progressLine({ total, commits }: Funnel, limit: number): string {
  const filled = Math.min(BAR_WIDTH, Math.round((BAR_WIDTH * total) / limit));
  const { commit = '', verdict = '', subject = '' } = commits.at(-1) ?? {};
  const bar = '█'.repeat(filled) + '░'.repeat(BAR_WIDTH - filled);
  return `${bar} ${total}/${limit}  ${commit.slice(0, 7)} ${verdict.padEnd(17)} ${subject.slice(0, 60)}`;
}

function funnelText(funnel: Funnel): string {
  const counts = (prefix: string, tally: Record<string, number>): [number, string][] =>
    Object.entries(tally).map(([reason, count]) => [count, `${prefix}: ${reason}`]);
  const rows: [number, string][] = [
    [funnel.scanned, 'commits scanned'],
    [funnel.leads, 'touch source and tests'],
    [funnel.tried, 'tried'],
    [funnel.armed, 'armed'],
    ...counts('rejected', funnel.rejected),
    ...counts('set apart', funnel.set_apart),
  ];
  const { needs_review: thin, total } = funnel;
  return paragraphs([
    table(rows.map(([count, label]) => [String(count).padStart(6), label])),
    thin.length > 0 && `Blocked until you, or --write-tickets, mend their tickets: ${someOf(thin)}.`,
    `The manifest has ${counted(total, 'bug')}.${total > 0 ? ' Read their tickets, then: bakeoff run' : ''}`,
  ]);
}
