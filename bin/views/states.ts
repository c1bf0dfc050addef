import type { CellStatus } from '../../workflows/status/cell.ts';

/** A scored cell is shown by its verdict, and any other by its state. */
export type Look =
  Exclude<CellStatus['state'], 'scored'> | 'scoring' | 'solved' | 'partial' | 'failed';

export const SYMBOLS: Record<Look, string> = {
  solved: '✓',
  partial: '◐',
  failed: '✗',
  pending: '?',
  ready: '○',
  running: '▸',
  scoring: '▹',
  stale: '~',
  interrupted: '‖',
  blocked: '⊘',
  error: '!',
  unprepared: '·',
};

/** What most needs the reader's attention comes first. */
const URGENCY: Look[] = [
  'running',
  'scoring',
  'error',
  'interrupted',
  'blocked',
  'stale',
  'pending',
  'ready',
  'unprepared',
];

export interface LiveStatus extends CellStatus {
  /** Only a screen that follows a run knows it. */
  isScoring?: boolean;
}

export function lookOf({ state, quality, isScoring }: LiveStatus): Look {
  if (isScoring) return 'scoring';
  return state === 'scored' ? (quality ?? 'error') : state;
}

/** One symbol and a few words for all the trials of a bug and a candidate, such as "✓ 2/3". */
export function foldTrials(looks: Look[]): { look: Look; text: string } {
  const solved = looks.filter((look) => look === 'solved').length;
  const scored = looks.filter((look) => !URGENCY.includes(look)).length;
  const look = URGENCY.find((urgent) => looks.includes(urgent)) ?? sharedVerdict(looks);
  const words = looks.length > 1 && scored > 0 ? `${solved}/${scored}` : look;
  return { look, text: `${SYMBOLS[look]} ${words}` };
}

function sharedVerdict(verdicts: Look[]): Look {
  if (verdicts.every((verdict) => verdict === 'solved')) return 'solved';
  return verdicts.every((verdict) => verdict === 'failed') ? 'failed' : 'partial';
}
