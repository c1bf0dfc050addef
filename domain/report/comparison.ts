// One comparison that was planned beforehand, so its test is not corrected for other pairs.

import { digestOf, sha256 } from '../../cache/digest.ts';
import { type Candidate, loadedFileDigests } from '../bench/candidates.ts';
import { type Evidence, readEvidence } from '../evidence/cell-state.ts';
import { mcpDigest } from '../evidence/mcp-digest.ts';
import { type Difference, differenceOf } from './decision/difference.ts';
import { countSkippedCells } from './decision/early-stop.ts';
import { type Lost, readLost } from './decision/lost.ts';
import { type Entrant, entrantOf } from './decision/outcomes.ts';
import { pairOf } from './pairs.ts';
import { readRecorded, recordedCells, type Scope } from './scope.ts';
import { type CandidateRow, candidateRow, filesText } from './set-up.ts';
import type { UseRow } from './use.ts';
import { wordsOf } from './wording.ts';

export interface Setting {
  name: string;
  a: string;
  b: string;
}

export interface Comparison extends Difference {
  /** The settings in which the two are not alike. */
  differs: Setting[];
  /** Only if either was given MCP servers or skills. */
  tool_use?: ({ candidate: string } & UseRow)[];
  wins: number;
  losses: number;
  ties: number;
  /** Null if a run stopped early by its results. */
  p: number | null;
  winner: string | null;
}

/** Undefined if the two have no scored bug in common. */
export function readComparison(scope: Scope, a: Candidate, b: Candidate): Comparison | undefined {
  const [first, second] = [readSide(scope, a), readSide(scope, b)];
  const difference = differenceOf(first.entrant, second.entrant, scope.matrix.decision);
  if (!difference) return undefined;
  const isTestValid = countSkippedCells(scope.bugs, [a, b], readRecorded(scope).roundFor) === 0;
  const { wins, losses, ties, p, winner } = pairOf(
    first.entrant,
    second.entrant,
    1,
    isTestValid,
    wordsOf(scope.bugs),
  );
  const differs = differingSettings(settingsOf(a, first.row), settingsOf(b, second.row));
  const use = [first.row, second.row].flatMap(({ key, tool_use: rows = [] }) =>
    rows.map((row) => ({ candidate: key, ...row })),
  );
  const comparison = { ...difference, differs, wins, losses, ties, p, winner };
  return use.length > 0 ? { ...comparison, tool_use: use } : comparison;
}

export function readLostIn(scope: Scope): Lost {
  return readLost(readEvidenceIn(scope));
}

function readEvidenceIn(scope: Scope): Evidence[] {
  return recordedCells(scope).flatMap((cell) => readEvidence(cell) ?? []);
}

function readSide(scope: Scope, candidate: Candidate): { entrant: Entrant; row: CandidateRow } {
  const evidence = readEvidenceIn({ ...scope, candidates: [candidate] });
  return { entrant: entrantOf(candidate.key, evidence), row: candidateRow(candidate, evidence) };
}

/** A command or a variable may hold a secret, so only its digest is shown. */
function settingsOf(candidate: Candidate, row: CandidateRow): Record<string, string> {
  const { command, maxCostUsd, timeoutMs, network, passEnv, setEnv, baseUrl } = candidate;
  const { files, mount } = loadedFileDigests(candidate);
  const mcp = mcpDigest(candidate);
  const servers = Object.keys(candidate.mcp ?? {}).sort();
  const short = (digest: string | undefined): string => digest?.slice(0, 7) ?? 'none';
  return {
    agent: row.agent,
    model: row.model ?? 'not named',
    effort: row.effort ?? 'default',
    profile: row.profile ?? 'none',
    'CLI version': row.cli_versions.join(', ') || 'unknown',
    files: row.files.length > 0 ? `${filesText(row)} (digest ${short(files)})` : filesText(row),
    mcp: servers.length > 0 ? `${servers.join(', ')} (digest ${short(mcp ?? files)})` : 'none',
    'mount (digest)': short(mount),
    'command (digest)': short(command && sha256(command)),
    'env (digest)': short(digestOf([passEnv, setEnv])),
    provider: baseUrl ? new URL(baseUrl).host : "the agent's own",
    network,
    max_cost_usd: String(maxCostUsd ?? 'none'),
    timeout: `${timeoutMs / 1000} s`,
  };
}

function differingSettings(ofA: Record<string, string>, ofB: Record<string, string>): Setting[] {
  const settings = Object.entries(ofA).map(([name, a]) => ({ name, a, b: ofB[name] ?? '' }));
  return settings.filter(({ a, b }) => a !== b);
}
