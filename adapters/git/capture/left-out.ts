import { parentsOf } from '../../system/folders.ts';
import type { Reasons } from './output.ts';

export interface LeftOut {
  /** A folder's ends with "/". */
  path: string;
  reason: string;
}

/** A folder of several files is one entry, unless it holds a path in `others` too. */
export function listLeftOut(reasons: Reasons, others: string[]): LeftOut[] {
  const shared = new Set(others.flatMap(parentsOf));
  const groups = new Map<string, LeftOut[]>();
  for (const [path, reason] of reasons) {
    const top = parentsOf(path).find((folder) => !shared.has(folder)) ?? path;
    const group = groups.get(top) ?? [];
    group.push({ path, reason });
    groups.set(top, group);
  }
  const entries = [...groups].flatMap(([top, files]) =>
    files.length === 1 ? files : [{ path: `${top}/`, reason: joinReasons(files) }],
  );
  return entries.sort((one, other) => (one.path < other.path ? -1 : 1));
}

function joinReasons(files: LeftOut[]): string {
  return [...new Set(files.map(({ reason }) => reason))].join(', ');
}
