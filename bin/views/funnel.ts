import { counted, someOf } from '../../domain/bench/words.ts';
import {
  type CommitRow,
  type Forecast,
  type Funnel,
  groupRejections,
  type RejectionGroup,
} from '../../domain/mining/funnel.ts';
import { reachSentence } from '../../domain/report/power.ts';
import { sum } from '../../domain/report/statistics.ts';
import type { MineOptions } from '../../workflows/mine/mine.ts';
import { paragraphs } from './text.ts';

const BAR_WIDTH = 20;
const MOST_GROUPS = 8;

const NOT_TRIED = ['in-the-manifest', 'tried-before', 'not-reached'];

export function progressLine(
  { total, commits }: Funnel,
  limit: number,
  secondsLeft?: number,
): string {
  const filled = Math.min(BAR_WIDTH, Math.round((BAR_WIDTH * total) / limit));
  const { commit = '', verdict = '', subject = '', kind, size } = commits.at(-1) ?? {};
  const bar = '█'.repeat(filled) + '░'.repeat(BAR_WIDTH - filled);
  const result = verdict === 'armed' ? `armed, ${size} ${kind}` : verdict;
  const left = (secondsLeft === undefined ? '' : `${timeText(secondsLeft)} left`).padEnd(12);
  return `${bar} ${total}/${limit}  ${left} ${commit.slice(0, 7)} ${result.padEnd(21)} ${subject.slice(0, 50)}`;
}

export function forecastText(
  { tasks, seconds_left }: Forecast,
  { kinds, limit }: Pick<MineOptions, 'kinds' | 'limit'>,
): string {
  const reaches = sum(kinds.map((kind) => tasks[kind])) >= limit;
  const goal = reaches ? `Reaching ${limit}` : 'Trying every commit';
  const hint = !kinds.includes('feature') && tasks.feature > 0;
  return [
    `At this rate, the history will give about ${kindsText(tasks)}.`,
    `${goal} will take about ${timeText(seconds_left)} more.`,
    ...(hint ? ['For the features, add --kind fix,feature.'] : []),
  ].join(' ');
}

function kindsText({ fix, feature }: Funnel['kinds']): string {
  return `${fix} ${fix === 1 ? 'fix' : 'fixes'} and ${counted(feature, 'feature')}`;
}

function timeText(seconds: number): string {
  return seconds < 90 ? `${Math.ceil(seconds)} s` : `${Math.round(seconds / 60)} min`;
}

/** With `listsCommits`, each line is followed by the commits behind it. */
export function funnelText(funnel: Funnel, listsCommits: boolean): string {
  const all = [...funnel.commits, ...funnel.untried];
  const section = (label: string, verdict: string): string[] => {
    const rows = all.filter((row) => row.verdict === verdict);
    return [countLine(rows.length, label), ...(listsCommits ? rows.map(commitLine) : [])];
  };
  const sections = (prefix: string, verdicts: string[]): string[] =>
    verdicts.flatMap((verdict) => section(`${prefix}: ${verdict}`, verdict));
  const lines = [
    countLine(funnel.scanned, 'commits scanned'),
    countLine(funnel.leads, 'touch source and tests'),
    countLine(funnel.tried, 'tried'),
    ...section('armed', 'armed'),
    ...sections('rejected', Object.keys(funnel.rejected)),
    ...sections('set apart', Object.keys(funnel.set_apart)),
    ...sections(
      'not tried',
      NOT_TRIED.filter((verdict) => all.some((row) => row.verdict === verdict)),
    ),
  ];
  const groups = groupRejections(funnel).slice(0, listsCommits ? undefined : MOST_GROUPS);
  return paragraphs([
    lines.join('\n'),
    groups.length > 0 && ['Why commits were rejected:', ...groups.map(groupText)].join('\n'),
    ...closingLines(funnel),
  ]);
}

export function stoppedText({ verdict, error, remedy, commits }: RejectionGroup): string {
  const cause = [verdict, error].filter(Boolean).join(': ');
  return [
    `Stopped early, since ${commits.length} commits failed in the same way: ${cause}`,
    remedy,
    'Then run "bakeoff mine" again. With nothing changed, it goes on to the next commits.',
  ].join('\n');
}

function countLine(count: number, label: string): string {
  return `${String(count).padStart(6)}  ${label}`;
}

function commitLine({ commit, subject }: CommitRow): string {
  return `          ${commit.slice(0, 10)} ${subject}`;
}

function groupText({ verdict, error, remedy, commits }: RejectionGroup): string {
  const examples = someOf(
    commits.map((commit) => commit.slice(0, 7)),
    3,
  );
  const heading = countLine(commits.length, [verdict, error].filter(Boolean).join(': '));
  return `${heading}\n        ${remedy} (${examples})`;
}

function closingLines({ needs_review: thin, total, kinds, sizes }: Funnel): (string | false)[] {
  const shares = Object.entries(sizes).map(([size, count]) => `${count} ${size}`);
  // After --commit or --since, the sizes are those of only some bugs.
  const isOfAll = sum(Object.values(sizes)) === total;
  const bySize = isOfAll ? `: ${shares.join(', ')}` : '';
  const tasks = kinds.feature > 0 ? kindsText(kinds) : counted(total, 'bug');
  return [
    thin.length > 0 && `Blocked until you review their tickets: ${someOf(thin)}.`,
    total === 0 && 'The manifest has 0 bugs.',
    total > 0 &&
      `The manifest has ${tasks}${bySize}.\n${reachSentence(total)}\nNext: bakeoff review`,
  ];
}
