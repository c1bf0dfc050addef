import { counted, someOf } from '../../domain/bench/words.ts';
import type { Funnel } from '../../domain/mining/funnel.ts';
import { paragraphs, table } from './text.ts';

const BAR_WIDTH = 20;

export function progressLine({ total, commits }: Funnel, limit: number): string {
  const filled = Math.min(BAR_WIDTH, Math.round((BAR_WIDTH * total) / limit));
  const { commit = '', verdict = '', subject = '' } = commits.at(-1) ?? {};
  const bar = '█'.repeat(filled) + '░'.repeat(BAR_WIDTH - filled);
  const shortCommit = commit.slice(0, 7);
  const shortSubject = subject.slice(0, 60);
  return `${bar} ${total}/${limit}  ${shortCommit} ${verdict.padEnd(17)} ${shortSubject}`;
}

export function funnelText(funnel: Funnel): string {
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
  const nextStep = total > 0 ? ' Read their tickets, then: bakeoff run' : '';
  return paragraphs([
    table(rows.map(([count, label]) => [String(count).padStart(6), label])),
    thin.length > 0 && `Blocked until you, or --write-tickets, fix their tickets: ${someOf(thin)}.`,
    `The manifest has ${counted(total, 'bug')}.${nextStep}`,
  ]);
}
