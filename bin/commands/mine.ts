import { type Command, InvalidArgumentError, Option } from 'commander';
import { shellWords } from '../../adapters/text/shell.ts';
import { onlyProject } from '../../domain/bench/projects.ts';
import { counted, someOf } from '../../domain/bench/words.ts';
import { SIZES } from '../../domain/judge/size.ts';
import {
  type CommitRow,
  type Forecast,
  type Funnel,
  groupRejections,
} from '../../domain/mining/funnel.ts';
import { KINDS, type Kind } from '../../manifest/types.ts';
import type { MineOptions } from '../../workflows/mine/mine.ts';
import type { WrittenTickets } from '../../workflows/mine/write-tickets.ts';
import { EXIT } from '../../workflows/run/exit-codes.ts';
import { passOrFail } from '../exit.ts';
import {
  checkSpendingFlags,
  commaList,
  matrixCommand,
  matrixFrom,
  type SharedFlags,
  type SpendingFlags,
  wholeNumber,
  withSpendingFlags,
} from '../flags.ts';
import { loadScreen, wantsTui } from '../tui/index.ts';
import { forecastText, funnelText, progressLine, stoppedText } from '../views/funnel.ts';
import { planJson } from '../views/json.ts';
import { argumentsWithoutApproval } from '../views/outcome.ts';
import { planText } from '../views/plan.ts';
import { print, printJson, warn } from '../views/print.ts';
import { indent } from '../views/text.ts';
import { withLog } from '../with-log.ts';

type Flags = SharedFlags &
  SpendingFlags &
  Omit<MineOptions, 'kinds'> & {
    kind?: Kind[];
    writeTickets?: string;
    refreshTickets?: boolean;
    list?: boolean;
  };

export function mineCommand(): Command {
  const command = matrixCommand(
    'mine',
    "find the repository's fixes and features, prove that their tests fail before and pass after, " +
      'and list them in the manifest',
    'a project, or the path of a manifest (default: the only one)',
  )
    .option('--limit <n>', 'stop when the manifest has this many bugs', wholeNumber, 30)
    .option('--kind <kinds>', 'fix, feature or both (default: fix)', listAmong(KINDS))
    .option('--since <when>', 'only commits after this date, tag or commit')
    .option('--path <paths>', 'only fixes to source below these paths', commaList)
    .option(
      '--size <sizes>',
      'only small, medium or large fixes (default: equal shares)',
      listAmong(SIZES),
    )
    .option('--commit <ids>', 'only these commits, whatever they look like', commaList)
    .addOption(
      new Option('--include-features', 'the same as --kind fix,feature').implies({ kind: KINDS }),
    )
    .option('--list', 'list the commits behind each line of the summary')
    .option('--retry', 'try again the commits that were rejected or removed')
    .option(
      '--write-tickets <candidate>',
      'instead, pay this agent to write the tickets that are marked, or have no issue or changelog',
    )
    .addOption(
      new Option(
        '--refresh-tickets',
        'instead, make the mined tickets again, except where an attempt rests on one',
      ).conflicts('writeTickets'),
    );
  return withSpendingFlags(command).action(async (flags: Flags) => {
    if (flags.writeTickets) await askForTickets(flags.writeTickets, flags);
    else if (flags.refreshTickets) await refresh(flags);
    else await mineHistory(flags);
  });
}

function listAmong<Name extends string>(all: readonly Name[]): (text: string) => Name[] {
  return (text) => {
    const names = text.split(',').map((name) => name.trim());
    const chosen = all.filter((name) => names.includes(name));
    if (chosen.length === new Set(names).size) return chosen;
    throw new InvalidArgumentError(`Choose among ${all.join(', ')}.`);
  };
}

async function mineHistory(flags: Flags): Promise<void> {
  const { mine } = await import('../../workflows/mine/mine.ts');
  const project = onlyProject((await matrixFrom(flags)).projects);
  const wanted: MineOptions = {
    ...flags,
    kinds: flags.kind ?? (flags.commit ? KINDS : ['fix']),
    path: flags.path?.map((path) => path.replace(/^\.\/|\/$/g, '')),
  };
  const funnel = await withLog(flags, (options, _, log) => {
    log.listsTasks = false;
    let told: Forecast | undefined;
    return mine(project, wanted, options, (now, secondsLeft) => {
      log.say(progressLine(now, flags.limit, secondsLeft));
      if (now.forecast && !told) log.say(forecastText(now.forecast, wanted));
      told = now.forecast;
    });
  });
  const ok = funnel.total > 0 && !funnel.stopped;
  if (flags.json)
    printJson({
      ok,
      project: project.id,
      ...funnel,
      rejections: groupRejections(funnel),
    });
  else print(funnelText(funnel, flags.list === true || flags.commit !== undefined));
  const failure = findTypicalFailure(funnel);
  if (failure)
    warn(
      `\n${failure.commit.slice(0, 10)} was ${failure.verdict}:\n${indent(failure.detail ?? '')}`,
    );
  if (funnel.stopped) warn(`\n${stoppedText(funnel.stopped)}`);
  passOrFail(ok);
}

/** The commit whose whole log is worth showing, if mining went badly. */
function findTypicalFailure({ commits, armed, stopped }: Funnel): CommitRow | undefined {
  const logged = commits.filter(({ detail }) => detail);
  if (stopped) return logged.find(({ commit }) => stopped.commits.includes(commit));
  return armed === 0 ? logged[0] : undefined;
}

async function refresh(flags: Flags): Promise<void> {
  const { refreshTickets } = await import('../../workflows/mine/refresh-tickets.ts');
  const matrix = await matrixFrom(flags);
  const result = await withLog(flags, (options) => refreshTickets(matrix, options));
  if (flags.json) {
    printJson({ ok: true, ...result });
    return;
  }
  const { refreshed, needs_review: marked, kept } = result;
  print(
    `Made ${counted(refreshed.length, 'ticket')} anew, and marked ${marked.length}. Next: bakeoff review`,
  );
  if (kept.attempted.length > 0)
    print(`Kept, since attempts rest on them: ${someOf(kept.attempted)}.`);
  if (kept.not_mined.length > 0)
    print(`Kept, since they were reviewed or written by someone: ${someOf(kept.not_mined)}.`);
}

async function askForTickets(key: string, flags: Flags): Promise<void> {
  checkSpendingFlags(flags);
  const { writeTickets } = await import('../../workflows/mine/write-tickets.ts');
  const matrix = await matrixFrom({ ...flags, candidate: [key] });
  const screen = wantsTui({ flags, spending: flags })
    ? await loadScreen(() => import('../tui/approve.tsx'))
    : undefined;
  const result = await withLog(flags, (options, { stopStarting }) =>
    writeTickets(matrix, flags, options, { stopStarting, ask: screen?.askApproval }),
  );
  const { written, plan, errors, exitCode } = result;
  for (const { message } of errors) warn(`error: ${message}`);
  if (flags.json) printJson({ ok: exitCode === EXIT.done, written, plan: planJson(plan) });
  else print(ticketsText(result));
  process.exitCode ??= exitCode;
}

function ticketsText({ wanted, written, plan }: WrittenTickets): string {
  if (plan.offers.length === 0) {
    return `Wrote ${written.length} of ${counted(wanted, 'ticket')}. Check them: bakeoff review`;
  }
  const command = shellWords(['bakeoff', ...argumentsWithoutApproval(), '--approve', plan.digest]);
  return `${planText(plan)}\n\nTo have exactly these tickets written:\n  ${command}`;
}
