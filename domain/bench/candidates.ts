import { existsSync } from 'node:fs';
import { homedir } from 'node:os';
import { basename, dirname, resolve } from 'node:path';
import { AGENTS } from '../../adapters/agents/index.ts';
import { digestOf } from '../../cache/digest.ts';
import { digestPath, digestPortably } from '../../cache/path-digest.ts';
import { readUserText } from '../../manifest/read-text.ts';
import type { CandidateSpec, DecisionSettings } from '../../manifest/types.ts';
import { type Bench, shownPath } from './bench.ts';
import { memoize } from './maps.ts';
import { type LocatedCandidate, type ServersOfFiles, withServers } from './mcp.ts';

/** Its paths are absolute here, and `mount` has the scripts of its MCP servers too. */
export type Candidate = LocatedCandidate & ServersOfFiles;

export const CONTROLS = ['reference', 'noop'];

/** The agent of a candidate that a person drives, with `prepare --to` and `score --tree`. */
export const MANUAL = 'manual';

export function isControl(candidate: { agent: string }): boolean {
  return CONTROLS.includes(candidate.agent);
}

/** The candidates of the bench's own file, which it need not have, or of `file`. */
export async function loadCandidates(
  bench: Bench,
  file?: string,
): Promise<{ listed: Candidate[]; decision: DecisionSettings; warnings: string[] }> {
  const path = resolve(bench.root, file ?? 'candidates.yaml');
  if (!file && !existsSync(path)) return { listed: [], decision: {}, warnings: [] };
  const shown = shownPath(bench, path);
  const text = readUserText(path, shown);
  const { candidates, ...rest } = await bench.records.memo.getOrCompute(
    `candidates ${shown}\n${text}`,
    async () => {
      const { parseCandidates } = await import('../../manifest/parse-candidates.ts');
      const agents = [...AGENTS.map((agent) => agent.name), MANUAL];
      return parseCandidates(text, shown, agents);
    },
  );
  const listed = candidates.map((spec) => withServers(located(spec, bench, dirname(path))));
  return { listed: await Promise.all(listed), ...rest };
}

function located(spec: CandidateSpec, bench: Bench, folder: string): Candidate {
  const locate = (path: string): string => resolve(folder, path.replace(/^~(?=\/|$)/, homedir()));
  const files = Object.entries(spec.files).map(([target, from]) => [target, locate(from)]);
  return {
    ...spec,
    bench,
    folder,
    mount: spec.mount.map(locate),
    files: Object.fromEntries(files),
    mcpFile: spec.mcpFile && locate(spec.mcpFile),
  };
}

export function control(bench: Bench, key: string): Candidate {
  return {
    key,
    agent: key,
    where: 'built in',
    bench,
    folder: bench.root,
    timeoutMs: 0,
    network: 'provider',
    mount: [],
    files: {},
    removedFiles: [],
    passEnv: [],
    setEnv: {},
    allowHosts: [],
    shareLogin: false,
    rehearsal: false,
  };
}

export function missingPaths(candidate: Candidate): string[] {
  const { mount, files, mcpFile } = candidate;
  return [...mount, ...Object.values(files), ...(mcpFile ? [mcpFile] : [])]
    .filter((path) => !existsSync(path))
    .map((path) => {
      const problem = `${candidate.key} needs ${path}, which does not exist.`;
      return `${candidate.where}: ${problem} Create it, or correct the path.`;
    });
}

export interface FileDigests {
  mount?: string;
  files?: string;
}

/**
 * Digests of what a candidate brings along. A mount is known by its name and content, not by where
 * it lies.
 */
export function readFileDigests(candidate: Candidate, digestOne = digestPortably): FileDigests {
  const digest = (path: string): string | undefined =>
    digestOne(path, candidate.bench.records.memo);
  const mount = candidate.mount.map((path) => `${basename(path)} ${digest(path)}`).sort();
  const files = [
    ...Object.entries(candidate.files).map(([target, from]) => `${target} ${digest(from)}`),
    ...candidate.removedFiles.map((target) => `${target} removed`),
  ];
  return {
    mount: mount.length > 0 ? digestOf(mount) : undefined,
    files: files.length > 0 ? digestOf(files.sort()) : undefined,
  };
}

export const loadedFileDigests = memoize((candidate: Candidate) => readFileDigests(candidate));

/** With line ends and .git folders, which the agent can read though no drive depends on them. */
export const exactFileDigests = memoize((candidate: Candidate) =>
  readFileDigests(candidate, digestPath),
);
