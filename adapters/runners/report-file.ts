import { createReadStream, lstatSync, readFileSync } from 'node:fs';
import { LineSplitter } from '../text/lines.ts';

const MAX_REPORT_MB = 16;
export const MAX_LOG_LENGTH = 32_000;

/** The run left no report that can be read. The message is the reason's name. */
export class NoReport extends Error {}

/** The code under test may have put anything at this path, such as a link or a pipe. */
function sizeOfReport(path: string): number {
  const stats = lstatSync(path, { throwIfNoEntry: false });
  if (!stats?.isFile()) throw new NoReport('no-report');
  return stats.size;
}

export function reportText(path: string): string {
  if (sizeOfReport(path) > MAX_REPORT_MB * 2 ** 20) throw new NoReport('report-too-large');
  return readFileSync(path, 'utf8');
}

/** For a report of any size. */
export async function eachReportLine(path: string, onLine: (line: string) => void): Promise<void> {
  sizeOfReport(path);
  const splitter = new LineSplitter((block) => {
    for (const line of block.split('\n')) onLine(line);
  });
  for await (const chunk of createReadStream(path)) splitter.add(chunk as Buffer);
  splitter.end();
}
