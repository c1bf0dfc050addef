import type { TranscriptEvent } from '../../adapters/agents/agent.ts';
import { parseJsonLine } from '../../adapters/text/lines.ts';
import type { Entry } from '../../cache/ledger.ts';
import { memoize } from '../bench/maps.ts';
import { FILES } from './documents.ts';

/** An MCP server or a skill, as "server NAME" or "skill NAME". */
export type Use = `${'server' | 'skill'} ${string}`;

const SKILL_FILE = /([^/\s"'\\]+)\/SKILL\.md/g;
/** Spares parsing the other lines of a transcript. */
const MAY_BE_USE = /"server":|"skill":|SKILL\.md/;

/** What a step uses. To read a skill's SKILL.md is to use the skill. */
export function usesOf(event: TranscriptEvent): Use[] {
  if (event.type !== 'tool') return [];
  const read = [...(event.text ?? '').matchAll(SKILL_FILE)].map(([, folder]) => folder);
  const skills = [event.skill, ...read].flatMap((name): Use[] => (name ? [`skill ${name}`] : []));
  return event.server ? [`server ${event.server}`, ...skills] : skills;
}

/** All that an attempt used, by its stored transcript. */
export const readUses = memoize((entry: Entry): Set<Use> => {
  const lines = String(entry.bytes(FILES.transcript) ?? '').split('\n');
  const events = lines
    .filter((line) => MAY_BE_USE.test(line))
    .flatMap((line) => parseJsonLine<TranscriptEvent>(line) ?? []);
  return new Set(events.flatMap(usesOf));
});
