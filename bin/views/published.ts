import type { Bench } from '../../domain/bench/bench.ts';
import { type Published, reportPath } from '../../domain/report/files.ts';
import { fromUser } from './paths.ts';

export function reportText(bench: Bench, { text }: Published): string {
  const place = (name: string): string => fromUser(reportPath(bench, name));
  return `${text}\nReport: ${place('report.md')}\n  Page: ${place('report.html')}`;
}
