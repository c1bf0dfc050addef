import type { Repository } from './repository.ts';

export interface Commit {
  id: string;
  parents: string[];
  /** When it was committed, in seconds. */
  time: number;
  message: string;
  /** What it adds or changes against its first parent. */
  paths: string[];
}

const SEPARATOR = Buffer.from('\x01\x02');
const FORMAT = '--format=%x01%x02%H %ct %P%x00%B';

/** Newest first. `selection` is anything that `git log` takes. */
export async function* commitsIn(
  repository: Repository,
  selection: string[],
): AsyncGenerator<Commit> {
  const flags = ['-z', '--name-only', '--no-renames', '--diff-merges=first-parent', FORMAT];
  const output = await repository.run(['log', ...flags, ...selection]);
  for (let start = output.indexOf(SEPARATOR); start >= 0; ) {
    const end = output.indexOf(SEPARATOR, start + 1);
    yield commitOf(output.toString('utf8', start + SEPARATOR.length, end < 0 ? undefined : end));
    start = end;
  }
}

function commitOf(record: string): Commit {
  const [heading = '', message = '', ...names] = record.split('\0');
  const [id = '', time, ...parents] = heading.trim().split(' ');
  const paths = names.map((name) => name.replace(/^\n/, '')).filter(Boolean);
  return { id, parents, time: Number(time), message, paths };
}

/** The earliest author date after `from` and up to `to`: a merge is later than the work in it. */
export async function readFirstDay(
  repository: Repository,
  from: string,
  to: string,
): Promise<string> {
  const range = from === to ? ['-1', to] : ['-200', `^${from}`, to];
  const output = await repository.run(['log', '--format=%as', ...range, '--']);
  return String(output).trim().split('\n').sort()[0] ?? '';
}
