const PLAN = /^1\.\.(\d+)/;
const POINT = /^(?:not )?ok\b *(\d*)/;

interface Stream {
  lines: string[];
  planned?: number;
  points: number;
}

/** A command that runs one test file after another writes a stream for each, numbered from 1. */
export function splitStreams(text: string): string[] {
  let stream: Stream = { lines: [], points: 0 };
  const streams = [stream];
  for (const line of text.split(/\r?\n/)) {
    if (startsAnother(line, stream)) {
      stream = { lines: [], points: 0 };
      streams.push(stream);
    }
    // A harness such as prove adds a bare "ok" after each file.
    if (isComplete(stream) && /^(not )?ok *$/.test(line)) continue;
    if (PLAN.test(line)) stream.planned = Number(line.match(PLAN)?.[1]);
    if (POINT.test(line)) stream.points += 1;
    stream.lines.push(line);
  }
  return streams.map(({ lines }) => `${lines.join('\n')}\n`);
}

function isComplete({ planned, points }: Stream): boolean {
  return planned !== undefined && points >= planned;
}

function startsAnother(line: string, stream: Stream): boolean {
  const { planned, points } = stream;
  if (planned === undefined && points === 0) return false;
  if (line.startsWith('TAP version ')) return true;
  if (PLAN.test(line)) return planned !== undefined || Number(line.match(PLAN)?.[1]) !== points;
  if (isComplete(stream)) return line.startsWith('# Subtest') || Boolean(line.match(POINT)?.[1]);
  return points > 0 && line.match(POINT)?.[1] === '1';
}
