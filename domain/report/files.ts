import { join } from 'node:path';
import { quickHash } from '../../cache/digest.ts';
import { holds, readText, writeIfChanged } from '../../cache/files.ts';
import type { Bench } from '../bench/bench.ts';
import { resultPath } from '../bench/cell.ts';
import { getOrAdd, memoize } from '../bench/maps.ts';
import type { Project } from '../bench/project.ts';
import { idOf } from '../bench/projects.ts';
import type { Lost } from './decision/lost.ts';
import type { Recommendation } from './decision/recommendation.ts';
import { matchesEvidence } from './results.ts';
import { type Scope, scopeOfProject } from './scope.ts';
import {
  partOf,
  type Report,
  type ReportWithoutCauses,
  readReportWithoutCauses,
  withCauses,
} from './summary.ts';
import { terminalText } from './terminal-text.ts';

const REPORT_FILES = ['report.md', 'report.html', 'deck.slidey.json', 'summary.json'];

/** Where else a file is wanted, by its usual name. */
export type Copies = Record<string, string | undefined>;

export interface ReportRequest extends Scope {
  copies: Copies;
}

/** The causes are added only when a file is rendered, so an unchanged run reads no transcript. */
export const reportFor = memoize((request: ReportRequest) => readReportWithoutCauses(request));

/**
 * The summary, and what the page shows beside it. A stored attempt never changes, so its number
 * stands for it.
 */
export function digestOfReport({ summary, evidence, byBug }: ReportWithoutCauses): string {
  const attempts = evidence.map(({ entry, attempt, verdict }) => [
    entry.number,
    attempt?.started_at,
    verdict?.proof,
  ]);
  // Cell by cell, since the whole would be one string of tens of megabytes.
  const cells = summary.cells.map((cell) => quickHash(JSON.stringify(cell)));
  return quickHash(
    JSON.stringify([
      { ...summary, cells },
      attempts,
      [...byBug.keys()].map(({ ticket }) => ticket),
    ]),
  );
}

export function reportPath(bench: Bench, name: string): string {
  return join(bench.output, 'report', name);
}

interface Destination {
  name: string;
  path: string;
  /** Set for a project's own report, where the request has several. */
  project?: Project;
}

/** report/, the copies, and each project's own folder, which only ever holds its whole report. */
function destinationsOf({ matrix, projects, isNarrowed, copies }: ReportRequest): Destination[] {
  const { bench } = matrix;
  const ofProjects = (isNarrowed ? [] : projects).flatMap((project) =>
    REPORT_FILES.map((name) => ({
      name,
      path: join(bench.output, 'reports', project.id, name),
      project: projects.length > 1 ? project : undefined,
    })),
  );
  return [
    ...REPORT_FILES.map((name) => ({ name, path: reportPath(bench, name) })),
    ...Object.entries(copies).flatMap(([name, path]) => (path ? [{ name, path }] : [])),
    ...ofProjects,
  ];
}

/** What each report file should hold, by its path. */
async function renderFiles(
  request: ReportRequest,
  whole: Report,
): Promise<[path: string, bytes: Buffer][]> {
  const { FORMATS } = await import('./formats/index.ts');
  const reportOf = memoize((project: Project) => partOf(whole, scopeOfProject(request, project)));
  const rendered = new Map<string, Buffer>();
  return destinationsOf(request).map(({ name, path, project }) => {
    const render = (): Buffer =>
      FORMATS[name]?.(project ? reportOf(project) : whole) ?? Buffer.alloc(0);
    return [path, getOrAdd(rendered, `${name} ${project?.id ?? ''}`, render)];
  });
}

/** What a command says of the reports that it wrote. */
export interface Published {
  text: string;
  recommendation: Recommendation | null;
  lost: Lost;
}

export async function writeReports(request: ReportRequest): Promise<Published> {
  const whole = withCauses(reportFor(request));
  const { summary } = whole;
  for (const [path, bytes] of await renderFiles(request, whole)) writeIfChanged(path, bytes);
  return {
    text: terminalText(summary),
    recommendation: summary.recommendation,
    lost: summary.lost,
  };
}

/** The files on disk that are not what the evidence gives. */
export async function differingFiles(request: ReportRequest): Promise<string[]> {
  const skipped = holdsOtherProjects(request)
    ? REPORT_FILES.map((name) => reportPath(request.matrix.bench, name))
    : [];
  const whole = withCauses(reportFor(request));
  const reports = (await renderFiles(request, whole)).filter(
    ([path, bytes]) => !skipped.includes(path) && !holds(path, bytes),
  );
  const results = whole.evidence.filter((one) => one.quality && !matchesEvidence(one.cell));
  return [...reports.map(([path]) => path), ...results.map(({ cell }) => resultPath(cell))];
}

/** Whether report/ was last written for other projects, so that only reports/ can be checked. */
function holdsOtherProjects({ matrix, projects, isNarrowed }: ReportRequest): boolean {
  const text = readText(reportPath(matrix.bench, 'summary.json'));
  const last = text?.match(/^ {2}"project": "(.*)",$/m)?.[1];
  return !isNarrowed && last !== undefined && last !== idOf(projects);
}

/** Every file that `writeReports` writes, by a name of its own. */
export function reportOutputs(request: ReportRequest): Record<string, string> {
  const reports = destinationsOf(request).map(({ name, path }, index) => [
    `${name} ${index}`,
    path,
  ]);
  return Object.fromEntries(reports);
}
