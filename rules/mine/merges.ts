/** The parents of each commit, newest commit first. */
export type Ancestry = Map<string, string[]>;

/** A merge's own first line names a branch. The next says what it is about. */
export function withoutMergeLine(message: string): string {
  return message.replace(/^Merge (pull request|branch|remote-tracking) .*\n*/, '').trim();
}

/** A merge counts only on the main line, and only if no commit that it brings in is a lead by itself. */
export function withoutRepeatingMerges<Lead extends { id: string; parents: string[] }>(
  leads: Lead[],
  ancestry: Ancestry,
): Lead[] {
  const [head] = ancestry.keys();
  const mainLine = new Set(firstParents(head, ancestry));
  const plainLeads = new Set(
    leads.filter(({ parents }) => parents.length === 1).map(({ id }) => id),
  );

  function bringsLead(tip: string | undefined): boolean {
    for (const id of firstParents(tip, ancestry)) {
      if (mainLine.has(id)) return false;
      if (plainLeads.has(id)) return true;
    }
    return false;
  }

  return leads.filter(
    ({ id, parents }) => plainLeads.has(id) || (mainLine.has(id) && !bringsLead(parents[1])),
  );
}

function* firstParents(tip: string | undefined, ancestry: Ancestry): Generator<string> {
  for (let id = tip; id !== undefined; id = ancestry.get(id)?.[0]) yield id;
}
