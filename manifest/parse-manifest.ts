import { readServices, type WrittenService } from './parse-services.ts';
import { checkManifest } from './schema-checks.ts';
import { type Path, Source } from './source.ts';
import type {
  BugSpec,
  Kind,
  Manifest,
  OracleSpec,
  ProjectSpec,
  ReportSpec,
  TestSettings,
  TicketSource,
} from './types.ts';
import { DEFAULT_TEST_TIMEOUT_MS } from './types.ts';
import { validate } from './validate.ts';
import {
  checkKnown,
  checkUnique,
  innerPath,
  listOf,
  milliseconds,
  type OneOrMany,
} from './values.ts';

interface WrittenOracle {
  target?: string;
  inject?: 'write' | 'append';
  match?: string;
  run?: string;
  setup?: string;
  report?: ReportSpec;
}

interface WrittenSettings {
  notes?: string;
  runner?: string;
  runner_args?: string;
  install?: string;
  packages_before?: string;
  needed_only?: boolean;
  toolchain?: Record<string, string>;
  build?: string;
  services?: WrittenService[];
  cwd?: string;
  env?: Record<string, string>;
  timeout?: string;
  repeats?: number;
  tests?: OneOrMany;
  protect?: OneOrMany;
  suite?: boolean | 'related';
  test_cmd?: string;
  report?: ReportSpec;
  oracle?: WrittenOracle;
}

interface WrittenProject extends WrittenSettings {
  id: string;
  title?: string;
  language?: string;
  repo?: string;
  local_only?: boolean;
  repo_envs?: OneOrMany;
  repo_subdir?: string;
  leave_out?: OneOrMany;
  tools?: OneOrMany;
  image?: string;
  dockerfile?: string;
}

interface WrittenBug extends WrittenSettings {
  id: string;
  kind?: Kind;
  title?: string;
  ticket?: string;
  ticket_source?: TicketSource;
  needs_review?: boolean;
  review_reason?: string;
  reviewed?: boolean;
  example_from?: OneOrMany;
  example_is_all?: boolean;
  fix_sha: string;
  baseline_sha?: string;
  fix_source?: OneOrMany;
  oracle_from_fix?: OneOrMany;
  oracle_test?: string;
  oracle_match?: string;
  oracle_leave_out?: OneOrMany;
  audit_allow?: OneOrMany;
  reference_only?: boolean;
  issue_url?: string;
  pr_url?: string;
  ticket_ref?: string;
}

const DEFAULTS: TestSettings = {
  cwd: '.',
  env: {},
  timeoutMs: DEFAULT_TEST_TIMEOUT_MS,
  repeats: 3,
  protect: [],
  suite: true,
};

/** Reads manifest.yaml. Defaults are filled in, so that spelling one out changes nothing. */
export function parseManifest(text: string, name: string, runners: readonly string[]): Manifest {
  const source = new Source(text, name);
  const written = validate<{ project: WrittenProject; bugs?: WrittenBug[] }>(source, checkManifest);
  const project = readProject(source, written.project);
  checkRunner(source, written.project, written.bugs ?? [], runners);
  const bugs = (written.bugs ?? []).map((bug, index) => {
    checkKnown(source, ['bugs', index, 'runner'], bug.runner, runners);
    const oracle = { ...written.project.oracle, ...bug.oracle };
    return readBug(
      source,
      ['bugs', index],
      { notes: project.notes, ...bug, oracle },
      project.settings,
    );
  });
  const ids = bugs.map((bug) => bug.id);
  checkUnique(source, 'bugs', 'id', ids);
  source.throwIfRefused();
  return { project, bugs, warnings: source.warnings };
}

/** Where every oracle brings its own command, a runner that we do not know is only a label. */
function checkRunner(
  source: Source,
  project: WrittenProject,
  bugs: WrittenBug[],
  runners: readonly string[],
): void {
  const isLabel = bugs.length > 0 && bugs.every((bug) => bug.oracle?.run ?? project.oracle?.run);
  if (!isLabel) checkKnown(source, ['project', 'runner'], project.runner, runners);
}

function readProject(source: Source, project: WrittenProject): ProjectSpec {
  const ownVariable = `${project.id.toUpperCase().replaceAll('-', '_')}_REPO`;
  const variables = project.repo_envs ?? [
    'BUGFIX_BAKEOFF_REPO',
    'BUGFIX_BAKEOFF_META_REPO',
    ownVariable,
  ];
  const subdir = project.repo_subdir;
  if (project.image && project.dockerfile)
    source.refuse(
      ['project', 'dockerfile'],
      'The project has an image too. Remove one of the two.',
    );
  return {
    id: project.id,
    title: project.title ?? project.id,
    language: project.language,
    repo: project.repo || '.',
    localOnly: project.local_only ?? false,
    repoEnvs: listOf(variables).flatMap((names) => names.split(/[\s,]+/).filter(Boolean)),
    repoSubdir: subdir ? innerPath(source, ['project', 'repo_subdir'], subdir) : undefined,
    leaveOut: listOf(project.leave_out),
    tools: listOf(project.tools),
    image: project.image,
    dockerfile: project.dockerfile,
    notes: project.notes?.trim() || undefined,
    settings: readSettings(source, ['project'], project, DEFAULTS),
  };
}

function readSettings(
  source: Source,
  at: Path,
  written: WrittenSettings,
  inherited: TestSettings,
): TestSettings {
  const { cwd, timeout, tests } = written;
  return {
    runner: written.runner ?? inherited.runner,
    runnerArgs: command(written.runner_args ?? inherited.runnerArgs),
    install: command(written.install ?? inherited.install),
    packagesBefore: command(written.packages_before ?? inherited.packagesBefore),
    neededOnly: (written.needed_only ?? inherited.neededOnly) || undefined,
    toolchain: written.toolchain
      ? { ...inherited.toolchain, ...written.toolchain }
      : inherited.toolchain,
    build: command(written.build ?? inherited.build),
    services: written.services
      ? readServices(source, [...at, 'services'], written.services)
      : inherited.services,
    cwd: cwd === undefined ? inherited.cwd : innerPath(source, [...at, 'cwd'], cwd),
    env: { ...inherited.env, ...written.env },
    timeoutMs:
      timeout === undefined
        ? inherited.timeoutMs
        : milliseconds(source, [...at, 'timeout'], timeout),
    repeats: written.repeats ?? inherited.repeats,
    tests: tests === undefined ? inherited.tests : listOf(tests),
    protect: [...inherited.protect, ...listOf(written.protect)],
    suite: written.suite ?? inherited.suite,
    suiteCommand: command(written.test_cmd ?? inherited.suiteCommand),
    suiteReport: readReport(source, at, written.report) ?? inherited.suiteReport,
  };
}

function readBug(source: Source, at: Path, bug: WrittenBug, inherited: TestSettings): BugSpec {
  const settings = readSettings(source, at, bug, inherited);
  const oracle = withCommand(readOracle(source, at, bug), settings);
  if (!settings.runner && !oracle.run && !bug.reference_only) {
    source.refuse(
      at,
      `nothing says how to run the oracle of ${bug.id}. Set project.runner, or give test_cmd or oracle.run.`,
    );
  }
  return {
    id: bug.id,
    kind: bug.kind ?? 'fix',
    where: source.where(at),
    title: bug.title?.trim() ?? '',
    ticket: bug.ticket?.trim() ?? '',
    notes: bug.notes?.trim() || undefined,
    ticketSource: bug.ticket_source ?? 'manual',
    needsReview: bug.needs_review ?? false,
    reviewReason: bug.review_reason,
    reviewed: bug.reviewed,
    exampleFrom: bug.example_from ? listOf(bug.example_from) : undefined,
    exampleIsAll: bug.example_is_all,
    fixSha: bug.fix_sha.toLowerCase(),
    baselineSha: bug.baseline_sha?.toLowerCase(),
    fixSource: listOf(bug.fix_source).map((path) => innerPath(source, [...at, 'fix_source'], path)),
    oracle,
    settings,
    auditAllow: listOf(bug.audit_allow),
    referenceOnly: bug.reference_only ?? false,
    link: bug.issue_url ?? bug.pr_url ?? bug.ticket_ref,
  };
}

/** Where nothing can run the oracle's files alone, the suite's command runs them among the others. */
function withCommand(oracle: OracleSpec, settings: TestSettings): OracleSpec {
  if (oracle.run || settings.runner) return oracle;
  return { ...oracle, run: settings.suiteCommand, report: settings.suiteReport };
}

function readOracle(source: Source, at: Path, bug: WrittenBug): OracleSpec {
  const { target, inject = 'append', match, run, setup, report } = bug.oracle ?? {};
  const oracle: OracleSpec = {
    fromFix: listOf(bug.oracle_from_fix).map((path) =>
      innerPath(source, [...at, 'oracle_from_fix'], path),
    ),
    leaveOut: bug.oracle_leave_out?.length ? listOf(bug.oracle_leave_out) : undefined,
    match: (bug.oracle_match ?? match) || undefined,
    run: command(run),
    setup: command(setup),
    report: readReport(source, [...at, 'oracle'], report),
  };
  if (bug.oracle_test && target) {
    const path = innerPath(source, [...at, 'oracle_test'], bug.oracle_test);
    oracle.file = { path, target: innerPath(source, [...at, 'oracle', 'target'], target), inject };
  } else if (bug.oracle_test) {
    source.refuse(
      [...at, 'oracle_test'],
      'this oracle has no place to go. Set oracle.target to a file in the repository.',
    );
  } else if (oracle.fromFix.length === 0 && !bug.reference_only) {
    source.refuse(
      at,
      `${bug.id} has no oracle. List the fix's test files in oracle_from_fix, or give oracle_test.`,
    );
  }
  return oracle;
}

function readReport(
  source: Source,
  at: Path,
  report: ReportSpec | undefined,
): ReportSpec | undefined {
  return (
    report && {
      format: report.format,
      path: innerPath(source, [...at, 'report', 'path'], report.path),
    }
  );
}

function command(written: string | undefined): string | undefined {
  return written?.trim() || undefined;
}
