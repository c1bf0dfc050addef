// How often what a candidate was given was used, so that "no difference" can be told from "never used".

import { groupBy } from '../bench/maps.ts';
import { counted } from '../bench/words.ts';
import type { Evidence } from '../evidence/cell-state.ts';
import { readUses } from '../evidence/tool-use.ts';

export interface UseRow {
  kind: 'mcp' | 'skill';
  name: string;
  /** The scored attempts that used it, of those that were given it. */
  used: number;
  attempts: number;
}

type Offer = Pick<UseRow, 'kind' | 'name'> & { wasUsed: boolean };

/** Undefined if the attempts were given no server and no skill. */
export function readUseRows(scored: Evidence[]): UseRow[] | undefined {
  const groups = groupBy(scored.flatMap(readOffers), ({ kind, name }) => `${kind} ${name}`);
  const rows = [...groups.keys()].sort().flatMap((key) => {
    const offers = groups.get(key) ?? [];
    const used = offers.filter(({ wasUsed }) => wasUsed).length;
    return offers
      .slice(0, 1)
      .map(({ kind, name }) => ({ kind, name, used, attempts: offers.length }));
  });
  return rows.length > 0 ? rows : undefined;
}

function readOffers({ attempt, entry }: Evidence): Offer[] {
  if (!attempt?.given) return [];
  const uses = readUses(entry);
  const { servers, skills } = attempt.given;
  const names = new Map(skills.map(({ folder, name }) => [folder, name]));
  return [
    ...servers.map((name): Offer => ({ kind: 'mcp', name, wasUsed: uses.has(`server ${name}`) })),
    ...[...names].map(([folder, name]): Offer => {
      const wasUsed = uses.has(`skill ${folder}`) || uses.has(`skill ${name}`);
      return { kind: 'skill', name: folder, wasUsed };
    }),
  ];
}

export function labelOfUse({ kind, name }: UseRow): string {
  return `${kind === 'mcp' ? 'MCP server' : 'skill'} ${name}`;
}

export function useText({ used, attempts }: UseRow): string {
  return `used in ${used} of ${counted(attempts, 'attempt')}`;
}

export function useSentence(candidate: string, row: UseRow): string {
  const fact = `${candidate}'s ${labelOfUse(row)} was ${useText(row)}`;
  return row.used > 0 ? `${fact}.` : `${fact}, so these results do not show what it can do.`;
}
