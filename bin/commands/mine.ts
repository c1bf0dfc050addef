import type { Command } from 'commander';
import type { MineOptions } from '../../rules/mine/mine.ts';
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
import { funnelText, progressLine } from '../views/funnel.ts';
import { print, printJson, warn } from '../views/print.ts';
import { indent } from '../views/text.ts';
import { withLog } from '../with-log.ts';

type Flags = SharedFlags & SpendingFlags & MineOptions & { writeTickets?: string };

export function mineCommand(): Command {
  const command = matrixCommand(
    'mine',
    "find the repository's fixed bugs, arm them, and add them to the manifest",
  )
    .option('--limit <n>', 'stop when the manifest has this many bugs', wholeNumber, 30)
    .option('--since <when>', 'only commits after this date, tag or commit')
    .option('--path <paths>', 'only fixes to source below these paths', commaList)
    .option('--commit <ids>', 'only these commits, whatever they look like', commaList)
    .option(
      '--include-features',
      'also keep likely features, and oracles that only fail to compile',
    )
    .option('--retry', 'try again the commits that were rejected or removed')
    .option(
      '--write-tickets <candidate>',
      'instead, pay this agent to write the tickets that came from commit messages',
    );
  return withSpendingFlags(command).action(async (flags: Flags) => {
    if (!flags.writeTickets) return mineHistory(flags);
    const { writeTickets } = await import('../write-tickets.ts');
    return writeTickets(flags.writeTickets, flags);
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
  if (failure)
    warn(
      `\n${failure.commit.slice(0, 10)} was ${failure.verdict}:\n${indent(failure.detail ?? '')}`,
    );
  passOrFail(funnel.total > 0);
}
