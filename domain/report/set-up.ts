// What was compared, on what, and when: all that a reader without the bench needs.

import { posix } from 'node:path';
import type { Candidate } from '../bench/candidates.ts';
import type { Bug, Project } from '../bench/project.ts';
import type { Evidence } from '../evidence/cell-state.ts';
import type { Attempt } from '../evidence/documents.ts';
import { readUseRows, type UseRow } from './use.ts';

export interface CandidateRow {
  key: string;
  agent: string;
  model: string | null;
  effort: string | null;
  profile: string | null;
  /** Those that its scored attempts were made with. */
  cli_versions: string[];
  /** The models that did most of the work in those attempts, as their replies named them. */
  served_models: string[];
  /** What is added to its workspace, such as instruction files, and what is taken from it. */
  files: string[];
  removed_files: string[];
  /** Only if it was given MCP servers or skills. */
  tool_use?: UseRow[];
}

export interface ProjectRow {
  id: string;
  title: string;
  repository: string;
  bugs: number;
}

/** Days in UTC. */
export interface Period {
  first: string;
  last: string;
}

export function candidateRow(candidate: Candidate, evidence: Evidence[]): CandidateRow {
  const scored = evidence.filter(({ state }) => state === 'scored');
  const use = readUseRows(scored);
  const distinct = (read: (attempt: Attempt) => string | undefined): string[] =>
    [...new Set(scored.flatMap(({ attempt }) => (attempt && read(attempt)) ?? []))].sort();
  return {
    key: candidate.key,
    agent: candidate.agent,
    model: candidate.model ?? null,
    effort: candidate.effort ?? null,
    profile: candidate.profile ?? null,
    cli_versions: distinct(({ cli_version: version }) => version),
    served_models: distinct(({ served_models: models }) => models?.[0]),
    files: Object.keys(candidate.files).sort(),
    removed_files: candidate.removedFiles.toSorted(),
    ...(use && { tool_use: use }),
  };
}

/** The candidate's model, with what answered if that has another name. */
export function modelText({ model, profile, served_models: served }: CandidateRow): string {
  const named = model ?? profile ?? 'not named';
  const isAsNamed = served.every((name) => named === name || named.endsWith(`/${name}`));
  return isAsNamed ? named : `${named} (answered by ${served.join(', ')})`;
}

export function filesText({ files, removed_files: removed }: CandidateRow): string {
  const changes = [
    ...files.map((path) => `adds ${path}`),
    ...removed.map((path) => `removes ${path}`),
  ];
  return changes.join(', ') || "the repository's own";
}

export function projectRow(project: Project, bugs: Bug[]): ProjectRow {
  return {
    id: project.id,
    title: project.title ?? '',
    repository: publicName(project.repo),
    bugs: bugs.filter((bug) => bug.project === project).length,
  };
}

/** An address without its login, and of a path only the last part. */
function publicName(repo: string): string {
  const [, host, path] =
    repo.match(/^(?:\w+:\/\/(?:[^/]*@)?|[^/]*@)([^/:@]+)(?::\d+)?[/:]([^?#]*)/) ?? [];
  return (host ? `${host}/${path}` : posix.basename(repo)).replace(/\.git$/, '');
}

export function periodOf(evidence: Evidence[]): Period | null {
  const days = evidence.flatMap(({ attempt }) => attempt?.started_at.slice(0, 10) ?? []).sort();
  const [first, last] = [days[0], days.at(-1)];
  return first && last ? { first, last } : null;
}
