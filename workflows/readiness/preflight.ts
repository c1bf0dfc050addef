import { howToInstall } from '../../adapters/system/machine.ts';
import { findProgram } from '../../adapters/toolchains/toolchains.ts';
import { findAgentProblems } from '../../domain/attempt/access.ts';
import { engineOf, findSandbox } from '../../domain/bench/bench.ts';
import type { Candidate } from '../../domain/bench/candidates.ts';
import type { Matrix } from '../../domain/bench/matrix.ts';
import type { Bug, Project } from '../../domain/bench/project.ts';
import { idOf } from '../../domain/bench/projects.ts';
import { findSource, namedCheckout } from '../../domain/bench/source.ts';
import { findImage } from '../../domain/environment/image.ts';
import { findChoices, toolVersion } from '../../domain/environment/tool-versions.ts';
import { oracleFromFix } from '../../domain/judge/files/oracle.ts';
import { outputOf } from '../../pipeline/outcome.ts';
import { inspect } from '../../rules/inspect.ts';
import { findFileProblems } from '../run/ignored-files.ts';
import { Run, type RunOptions } from '../run/run.ts';
import { agentTestsMessages, checkAgentTests, type ProjectAgentTests } from './agent-tests.ts';
import { commandFor } from './commands.ts';
import { type CandidateProbe, probeCandidates, probeMessages } from './probes.ts';

export interface Preflight {
  ok: boolean;
  project: string;
  local_only: boolean;
  repo_dir: string | null;
  bugs: string[];
  candidates: string[];
  errors: string[];
  warnings: string[];
  commands: string[];
  probes: CandidateProbe[];
  agent_tests: ProjectAgentTests[];
}

interface PreflightScope {
  /** The candidates whose agent and login still matter. */
  toDrive?: Candidate[];
  /** Start no agent or test, and go by what earlier probes found. */
  storedProbesOnly?: boolean;
}

/**
 * Every problem that would stop the chosen cells, at once. It clones, probes the agents, and tries
 * the test command that they are told.
 */
export async function preflight(
  matrix: Matrix,
  options: RunOptions,
  { toDrive = matrix.candidates, storedProbesOnly = false }: PreflightScope = {},
): Promise<Preflight> {
  const { projects, bugs, candidates } = matrix;
  const { unavailableReason, stoppedEngine } = await findSandbox(matrix.bench);
  const limit = stoppedEngine ? 'no agent can start' : 'a drive needs --sandbox none';
  const probes = await probeCandidates(matrix, toDrive, options, storedProbesOnly);
  const problems = await repositoryProblems(matrix, options);
  const tests = problems.length > 0 ? [] : await checkAgentTests(matrix, options, storedProbesOnly);
  const errors = new Set([
    ...problems,
    ...bugs.flatMap((bug) => bug.problem ?? []),
    ...(bugs.length === 0 ? ['The manifest has no bugs. Run "bakeoff mine" to find some.'] : []),
    ...(await Promise.all(toDrive.map(findAgentProblems))).flat(),
    ...probeMessages(probes, 'broken'),
    ...agentTestsMessages(tests, 'broken'),
  ]);
  return {
    ok: errors.size === 0,
    project: idOf(projects),
    local_only: projects.some(({ localOnly }) => localOnly),
    repo_dir: await findCheckout(projects),
    bugs: bugs.map(({ label }) => label),
    candidates: candidates.map(({ key }) => key),
    errors: [...errors],
    warnings: [
      ...matrix.warnings,
      ...(unavailableReason ? [`${unavailableReason}. Until then, ${limit}.`] : []),
      ...probeMessages(probes, 'unproved'),
      ...agentTestsMessages(tests, 'unproved'),
    ],
    commands: [commandFor(matrix, 'smoke'), commandFor(matrix, 'run')],
    probes,
    agent_tests: tests,
  };
}

/** The checkout that a lone project's history is read from, if it names one. */
async function findCheckout([project, ...others]: Project[]): Promise<string | null> {
  if (!project || others.length > 0 || !namedCheckout(project)) return null;
  return findSource(project).catch(() => null);
}

async function repositoryProblems(matrix: Matrix, options: RunOptions): Promise<string[]> {
  if (!findProgram('git')) return [`git is not on PATH. ${howToInstall('git')}.`];
  const run = new Run(matrix, 'clone', options);
  await run.doFreeWork();
  const problems = [...run.errors].map(({ message }) => message);
  for (const project of matrix.projects) problems.push(...(await messageOf(findSource(project))));
  for (const bug of matrix.bugs) problems.push(...(await bugProblems(bug, run)));
  return [...problems, ...(await findFileProblems(matrix.cells, run.build))];
}

async function bugProblems(bug: Bug, run: Run): Promise<string[]> {
  const resolved = outputOf(run.peek(inspect(bug)));
  if (!resolved?.found) return resolved ? [resolved.why] : [];
  const problems = await messageOf(oracleFromFix(bug, resolved));
  if (engineOf(bug.bench)) return [...problems, ...(await messageOf(findImage(bug)))];
  const chosen = await findChoices(bug.bench, bug.settings.toolchain);
  for (const tool of resolved.installs.fix.toolchain) {
    if (chosen.some(({ toolchain }) => toolchain.program === tool)) continue;
    const isMissing = (await toolVersion(bug.bench.records.memo, tool)) === 'missing';
    if (isMissing) problems.push(`The tests need ${tool}, which is not on PATH. Install it.`);
  }
  return problems;
}

function messageOf(check: Promise<unknown>): Promise<string[]> {
  return check.then(
    () => [],
    (error: Error) => [error.message],
  );
}
