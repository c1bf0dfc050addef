export interface Move {
  from: string;
  to: string;
}

/** A test file, which may have moved too, and the paths of the tree that it is now in. */
export interface MovedTest extends Move {
  paths: string[];
}

/** The parts of two paths from the first that differs, and the part before those. */
export function differingParts(
  from: string,
  to: string,
): { parent?: string; old: string[]; now: string[] } {
  const [old, now] = [from.split('/'), to.split('/')];
  let common = 0;
  while (common < Math.min(old.length, now.length) - 1 && old[common] === now[common]) common++;
  return { parent: old[common - 1], old: old.slice(common), now: now.slice(common) };
}
