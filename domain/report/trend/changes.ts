// What differs between a round and those before it.

import { groupBy } from '../../bench/maps.ts';
import { formatUsd } from '../../evidence/cost.ts';
import { resultsBy, type Scored } from './attempts.ts';

export interface Change {
  what: string;
  /** Null where the value is a digest, which tells a reader nothing. */
  from: string | null;
  to: string | null;
}

/** Each bug is set beside the last round that scored it. */
export interface TaskChanges {
  lost: string[];
  won: string[];
  added: string[];
  /** Their ticket, baseline or tests differ, so they are neither lost nor won. */
  edited: string[];
}

type Read = (scored: Scored) => unknown;

export const cliVersion: Read = ({ attempt }) => attempt.cli_version;
export const servedModel: Read = ({ attempt }) => attempt.served_models?.[0];

const SHOWN: Record<string, Read> = {
  agent: ({ inputs }) => inputs.agent,
  model: ({ inputs }) => inputs.model,
  effort: ({ inputs }) => inputs.effort,
  profile: ({ inputs }) => inputs.profile,
  'CLI version': cliVersion,
  'model that answered': servedModel,
  timeout: ({ attempt }) => `${attempt.caps.timeout_s}s`,
  'cost cap': ({ attempt: { caps } }) => caps.cost_usd && formatUsd(caps.cost_usd),
  isolation: ({ attempt }) => attempt.isolation,
  network: ({ attempt }) => attempt.network,
};

const DIGESTS: Record<string, Read> = {
  command: ({ inputs }) => inputs.command,
  files: ({ inputs }) => inputs.files,
  mount: ({ inputs }) => inputs.mount,
  'MCP servers': ({ inputs }) => inputs.mcp,
};

export function distinct(scored: Scored[], read: Read): string[] {
  return [...new Set(scored.map(read).filter(Boolean).map(String))].sort();
}

export function setUpChanges(before: Scored[], after: Scored[]): Change[] {
  if (before.length === 0 || after.length === 0) return [];
  return Object.entries({ ...SHOWN, ...DIGESTS }).flatMap(([what, read]): Change[] => {
    const valueIn = (scored: Scored[]): string => distinct(scored, read).join(', ') || 'none';
    const [from, to] = [valueIn(before), valueIn(after)];
    if (from === to) return [];
    return [what in SHOWN ? { what, from, to } : { what, from: null, to: null }];
  });
}

export function taskChanges(earlier: Scored[][], now: Scored[]): TaskChanges {
  const changes: TaskChanges = { lost: [], won: [], added: [], edited: [] };
  if (earlier.length === 0) return changes;
  const latest = new Map(earlier.flatMap((round) => [...groupBy(round, ({ bug }) => bug)]));
  for (const [bug, own] of groupBy(now, (one) => one.bug)) {
    const change = changeOf(latest.get(bug), own);
    if (change) changes[change].push(bug);
  }
  return changes;
}

function changeOf(before: Scored[] | undefined, after: Scored[]): keyof TaskChanges | undefined {
  if (!before) return 'added';
  const earlier = resultsBy('task', before);
  for (const [task, now] of resultsBy('task', after)) {
    const was = earlier.get(task);
    if (!was) continue;
    const difference = now.passes / now.trials - was.passes / was.trials;
    if (difference === 0) return undefined;
    return difference > 0 ? 'won' : 'lost';
  }
  return 'edited';
}
