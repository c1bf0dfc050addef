/** The parents of each commit, newest commit first. */
export type Ancestry = Map<string, string[]>;

/** A merge's own first line names a branch. The next says what it is about. */
export function withoutMergeLine(message: string): string {
  return message.replace(/^Merge (pull request|branch|remote-tracking) .*\n*/, '').trim();
}

/**
 * A merge counts only on the main line, and only if no commit that it brings in may be a fix by
 * itself. Nor does that of a branch into which others were merged, such as a release branch.
 */
export function withoutRepeatingMerges<Change extends { id: string; parents: string[] }>(
  commits: Change[],
  ancestry: Ancestry,
): Change[] {
  const [head] = ancestry.keys();
  const mainLine = new Set(firstParents(head, ancestry));
  const plainCommits = new Set(
    commits.filter(({ parents }) => parents.length === 1).map(({ id }) => id),
  );

  function bringsFix(tip: string | undefined): boolean {
    for (const id of firstParents(tip, ancestry)) {
      if (mainLine.has(id)) return false;
      const merged = ancestry.get(id)?.slice(1) ?? [];
      if (plainCommits.has(id) || merged.some((parent) => !mainLine.has(parent))) return true;
    }
    return false;
  }

  return commits.filter(
    ({ id, parents }) => plainCommits.has(id) || (mainLine.has(id) && !bringsFix(parents[1])),
  );
}

function* firstParents(tip: string | undefined, ancestry: Ancestry): Generator<string> {
  for (let id = tip; id !== undefined; id = ancestry.get(id)?.[0]) yield id;
}
