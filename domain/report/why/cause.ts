import { firstErrorLine } from '../../../adapters/text/excerpt.ts';
import { sha256 } from '../../../cache/digest.ts';
import { memoize } from '../../bench/maps.ts';
import { counted, someOf } from '../../bench/words.ts';
import type { CellState } from '../../evidence/cell-state.ts';
import { formatUsd } from '../../evidence/cost.ts';
import { readPassedTests } from '../fail-to-pass.ts';
import { wordsOf } from '../wording.ts';
import type { Cause } from './causes.ts';
import { describeMissing } from './missing.ts';
import { isScored, readActivity, readFixPaths, readPatchPaths, type Scored } from './stored.ts';

export interface Diagnosis {
  cause: Cause;
  /** One line. It may quote the transcript, and name a hidden test or a file of the real fix. */
  evidence: string;
  /** The same without any of those, for what is posted in public. */
  public_evidence: string;
}

type Lines = [inPublic: string, inPrivate?: string];

const EMPTY_PATCH = sha256('');
const BUILD_PROBLEMS = ['build-failed', 'load-error'];
const LONGEST_EVIDENCE = 240;

/** Null unless the cell is scored and not solved. */
export function readCause(state: CellState): Cause | null {
  return readDiagnosis(state)?.cause ?? null;
}

export const readDiagnosis = memoize((state: CellState): Diagnosis | undefined => {
  if (!isScored(state) || state.quality === 'solved') return undefined;
  const cause = findCause(state);
  const [inPublic, inPrivate] = EVIDENCE[cause](state);
  return { cause, evidence: oneLine(inPrivate || inPublic), public_evidence: inPublic };
});

/** The causes that take no transcript, patch or proof to tell. */
export function plainCauseOf({ attempt, verdict, quality }: CellState): Cause | undefined {
  if (attempt?.ended === 'timeout' || attempt?.ended === 'budget') return 'cap';
  if (attempt?.patch === EMPTY_PATCH) return 'no-change';
  if (BUILD_PROBLEMS.includes(verdict?.reason ?? '')) return 'does-not-build';
  return quality === 'partial' ? 'broke-tests' : undefined;
}

function findCause(scored: Scored): Cause {
  if (readActivity(scored).obstacles.some(({ blocked }) => blocked)) return 'environment';
  const plain = plainCauseOf(scored);
  if (plain) return plain;
  if ((readPassedTests(scored)?.passed ?? 0) > 0) return 'incomplete';
  const [own, real] = [readPatchPaths(scored), readFixPaths(scored)];
  const isKnown = own.length > 0 && real.length > 0;
  return isKnown && !own.some((path) => real.includes(path)) ? 'wrong-place' : 'wrong-change';
}

const EVIDENCE: Record<Cause, (scored: Scored) => Lines> = {
  environment(scored) {
    const obstacle = readActivity(scored).obstacles.findLast(({ blocked }) => blocked);
    return [obstacle ? describeMissing(obstacle) : '', obstacle?.line];
  },
  cap({ attempt }) {
    const { timeout_s: seconds, cost_usd: usd } = attempt?.caps ?? {};
    if (attempt?.ended === 'timeout') return [`It was stopped at its time cap of ${seconds} s`];
    return [`It was stopped at its cost cap${usd ? ` of ${formatUsd(usd)}` : ''}`];
  },
  'no-change'(scored) {
    const { lastWords } = readActivity(scored);
    return ['It left no patch', lastWords && `It left no patch, and ended with: ${lastWords}`];
  },
  'does-not-build'({ verdict, quality }) {
    const output = quality === 'failed' ? verdict.oracle?.output_tail : undefined;
    return ['The tests did not compile or load with its patch', firstErrorLine(output ?? '')];
  },
  'broke-tests': ({ verdict: { broke } }) => [
    `It broke ${counted(broke.length, 'other test')}`,
    `It broke ${someOf(broke, 2)}`,
  ],
  incomplete(scored) {
    const { passed, total } = readPassedTests(scored) ?? {};
    const line = `It passed ${passed} of ${total} fail-to-pass tests`;
    return [line, `${line}, but not ${someOf(scored.verdict.failed, 2)}`];
  },
  'wrong-place'(scored) {
    const real = `the real ${wordsOf([scored.cell.bug]).change} changed`;
    const [own, wanted] = [readPatchPaths(scored), readFixPaths(scored)];
    return [
      `It changed no file that ${real}`,
      `It changed ${someOf(own, 2)}, and ${real} ${someOf(wanted, 2)}`,
    ];
  },
  'wrong-change'({ verdict: { failed, evidence } }) {
    const line = 'The hidden tests still fail with its patch';
    return evidence === 'per-test' ? [line, `It still fails ${someOf(failed, 2)}`] : [line];
  },
};

export function oneLine(text: string): string {
  const characters = [...text.replace(/\s+/g, ' ').trim()];
  const isCut = characters.length > LONGEST_EVIDENCE;
  return characters.slice(0, LONGEST_EVIDENCE).join('') + (isCut ? '…' : '');
}
