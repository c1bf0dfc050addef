import { readLadders } from './parse-ladders.ts';
import { readServers } from './parse-mcp.ts';
import { checkCandidates } from './schema-checks.ts';
import { type Path, Source } from './source.ts';
import type { CandidateSpec, CandidatesFile, Count, DecisionSettings, Price } from './types.ts';
import { validate } from './validate.ts';
import {
  checkKnown,
  checkUnique,
  innerPath,
  listOf,
  milliseconds,
  type OneOrMany,
} from './values.ts';

interface WrittenCandidate {
  key: string;
  agent?: string;
  model?: string;
  effort?: string;
  profile?: string;
  provider?: string;
  short?: string;
  cutoff?: string;
  command?: string;
  package?: string;
  mount?: OneOrMany;
  files?: OneOrMany | Record<string, string>;
  mcp?: string | object;
  env?: OneOrMany | Record<string, string>;
  base_url?: string;
  allow_hosts?: OneOrMany;
  network?: 'provider' | 'open';
  share_login?: boolean;
  metered?: boolean;
  max_cost_usd?: number;
  timeout?: string;
  price?: Price;
  rehearsal?: boolean;
  kitsoki_root?: string;
  stall_timeout?: string;
}

interface WrittenFile {
  candidates?: WrittenCandidate[];
  decision?: { worth_usd?: number; baseline?: string; bugs_per_month?: number; count?: Count };
  ladders?: unknown;
}

const CONTROLS = ['reference', 'noop'];

/** Reads candidates.yaml. `agents` are the names that `agent` may have, beside the controls. */
export function parseCandidates(
  text: string,
  name: string,
  agents: readonly string[],
): CandidatesFile {
  const source = new Source(text, name);
  const written = validate<WrittenFile>(source, checkCandidates);
  const candidates = (written.candidates ?? []).map((candidate, index) => {
    checkKnown(source, ['candidates', index, 'agent'], candidate.agent, [...agents, ...CONTROLS]);
    return readCandidate(source, ['candidates', index], candidate);
  });
  const keys = candidates.map((candidate) => candidate.key);
  checkUnique(source, 'candidates', 'key', keys);
  const decision = readDecision(source, written.decision, keys);
  const ladders = readLadders(source, written.ladders, keys);
  if (ladders.length > 0) decision.ladders = ladders;
  source.throwIfRefused();
  return { candidates, decision, warnings: source.warnings };
}

function readCandidate(source: Source, at: Path, candidate: WrittenCandidate): CandidateSpec {
  const { env, base_url: baseUrl } = candidate;
  if (baseUrl && !URL.canParse(baseUrl))
    source.refuse([...at, 'base_url'], `"${baseUrl}" is not a URL. Correct it.`);
  return {
    key: candidate.key,
    where: source.where(at),
    agent: readAgent(source, at, candidate),
    model: candidate.model,
    effort: candidate.effort,
    profile: candidate.profile,
    provider: candidate.provider,
    short: candidate.short,
    cutoff: candidate.cutoff,
    command: candidate.command?.trim(),
    package: candidate.package,
    mount: listOf(candidate.mount),
    ...readFiles(source, [...at, 'files'], candidate.files),
    ...readMcp(source, [...at, 'mcp'], candidate.mcp),
    passEnv: isMapping(env) ? [] : listOf(env),
    setEnv: isMapping(env) ? env : {},
    baseUrl,
    allowHosts: listOf(candidate.allow_hosts),
    network: candidate.network ?? 'provider',
    shareLogin: candidate.share_login ?? false,
    metered: candidate.metered,
    maxCostUsd: candidate.max_cost_usd,
    timeoutMs: milliseconds(source, [...at, 'timeout'], candidate.timeout ?? '30m'),
    price: candidate.price,
    rehearsal: candidate.rehearsal ?? false,
    kitsokiRoot: candidate.kitsoki_root,
    stallTimeoutMs: milliseconds(
      source,
      [...at, 'stall_timeout'],
      candidate.stall_timeout ?? '15m',
    ),
  };
}

function readAgent(source: Source, at: Path, candidate: WrittenCandidate): string {
  const { key, command, profile } = candidate;
  const control = CONTROLS.find((name) => name === key.toLowerCase());
  const agent =
    candidate.agent ?? (profile && 'kitsoki') ?? (command && 'command') ?? control ?? '';
  if (!agent) source.refuse(at, `${key} has no "agent". Add one, such as "agent: claude-code".`);
  if (control && agent !== key) {
    source.refuse([...at, 'key'], `"${control}" is a built-in control. Choose another key.`);
  }
  if (['command', 'acp'].includes(agent) && !command?.trim())
    source.refuse(at, `${key} has no "command". Add the command to run.`);
  if (agent === 'kitsoki' && !profile)
    source.refuse(at, `${key} has no "profile". Add the harness profile to use.`);
  return agent;
}

/** In a list, each file keeps its own path. A source of null removes the file. */
function readFiles(
  source: Source,
  at: Path,
  written: WrittenCandidate['files'],
): Pick<CandidateSpec, 'files' | 'removedFiles'> {
  const pairs = isMapping(written)
    ? Object.entries(written)
    : listOf(written).map((path) => [path, path] as const);
  const inside = (path: string): string => innerPath(source, at, path);
  return {
    files: Object.fromEntries(pairs.map(([target, from]) => [inside(target), from])),
    removedFiles: isMapping(written) ? source.nullKeys(at).map(inside) : [],
  };
}

function readMcp(
  source: Source,
  at: Path,
  written: WrittenCandidate['mcp'],
): Pick<CandidateSpec, 'mcp' | 'mcpFile'> {
  if (typeof written !== 'object') return written ? { mcpFile: written } : {};
  return { mcp: readServers(source, at, written) };
}

function isMapping<Value>(
  value: OneOrMany | Record<string, Value> | undefined,
): value is Record<string, Value> {
  return typeof value === 'object' && !Array.isArray(value);
}

function readDecision(
  source: Source,
  written: WrittenFile['decision'] = {},
  keys: string[],
): DecisionSettings {
  checkKnown(source, ['decision', 'baseline'], written.baseline, keys);
  return {
    worthUsd: written.worth_usd,
    baseline: written.baseline,
    bugsPerMonth: written.bugs_per_month,
    count: written.count,
  };
}
