import { digestOf, quickHash } from '../cache/digest.ts';
import type { Memo } from '../cache/memo.ts';
import { digestPath } from '../cache/path-digest.ts';
import { logReads, ReadLog, readMark } from '../cache/read-log.ts';

interface Saved<Value> {
  value: Value;
  environment: string;
  paths: string[];
  /** The digest of the paths' marks. */
  marks: string;
  digests: [path: string, digest: string | null][];
  probes: [name: string, answer: string][];
}

export interface Replayable<Value> {
  /** Tells this work from any other, such as by its command line. */
  name: string;
  memo: Memo;
  /** Gives today's answer to something that the work noted with `noteProbe`. */
  probe(name: string): Promise<string>;
  /** `isRepeatable` says that no rule had to run, and that none waits to be tried again. */
  work(): Promise<{ value: Value; isRepeatable: boolean }>;
}

/** Gives the value that the same work last had, if all that it read then is unchanged. */
export async function replayOrRun<Value>(
  replayable: Replayable<Value>,
): Promise<{ value: Value; isReplayed: boolean }> {
  const { name, memo, work } = replayable;
  const saved = memo.get<Saved<Value>>(name);
  if (saved && (await isUnchanged(saved, replayable)))
    return { value: saved.value, isReplayed: true };

  const log = new ReadLog();
  const { value, isRepeatable } = await logReads(log, work);
  if (!isRepeatable) return { value, isReplayed: false };
  memo.set<Saved<Value>>(name, {
    value,
    environment: digestOf(process.env),
    paths: [...log.marks.keys()],
    marks: quickHash([...log.marks.values()].join()),
    digests: [...log.digests],
    probes: [...log.probes],
  });
  return { value, isReplayed: false };
}

async function isUnchanged<Value>(
  saved: Saved<Value>,
  { memo, probe }: Replayable<Value>,
): Promise<boolean> {
  if (saved.environment !== digestOf(process.env)) return false;
  if (saved.marks !== quickHash(saved.paths.map(readMark).join())) return false;
  if (saved.digests.some(([path, digest]) => digest !== (digestPath(path, memo) ?? null)))
    return false;
  const matches = saved.probes.map(async ([name, answer]) => answer === (await probe(name)));
  return (await Promise.all(matches)).every(Boolean);
}
