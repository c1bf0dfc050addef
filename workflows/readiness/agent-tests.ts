import type { AgentTests } from '../../domain/attempt/agent-tests.ts';
import type { Matrix } from '../../domain/bench/matrix.ts';
import type { Bug } from '../../domain/bench/project.ts';
import { testCommandIn } from '../../domain/bench/prompt.ts';
import { Build } from '../../pipeline/build.ts';
import { agentTests } from '../../rules/agent-tests.ts';
import type { RunOptions } from '../run/run.ts';

export type ProjectAgentTests = { project: string; bug: string } & AgentTests;

/** For each project whose notes name a test command, tries it on one bug, or only reads what is stored. */
export async function checkAgentTests(
  { bench, projects, bugs }: Matrix,
  options: RunOptions,
  readOnly: boolean,
): Promise<ProjectAgentTests[]> {
  const build = new Build({ ...options, records: bench.records, readOnly });
  const told = bugs.filter((bug) => testCommandIn(bug.notes) && !bug.referenceOnly && !bug.problem);
  const chosen = projects.flatMap((project) => {
    const own = told.filter((bug) => bug.project === project);
    return own.find(({ notes }) => notes === project.notes) ?? own[0] ?? [];
  });
  return Promise.all(
    chosen.map(async (bug) => ({
      project: bug.project.id,
      bug: bug.id,
      ...(await check(bug, build, readOnly)),
    })),
  );
}

async function check(bug: Bug, build: Build, readOnly: boolean): Promise<AgentTests> {
  const outcome = await build.resolve(agentTests(bug));
  const command = testCommandIn(bug.notes) ?? '';
  if (outcome.status === 'done') return outcome.output;
  if (outcome.status === 'failed')
    return { status: 'broken', command, cause: outcome.error.message };
  if (readOnly) return { status: 'unproved', command, cause: '"bakeoff preflight" tries it' };
  const remedy = `Run "bakeoff arm --project ${bug.project.id} --bug ${bug.id}" to see why.`;
  return { status: 'broken', command, cause: `Its workspace could not be made. ${remedy}` };
}

/** A message for each check that came out with this status. */
export function agentTestsMessages(
  checks: ProjectAgentTests[],
  status: AgentTests['status'],
): string[] {
  return checks
    .filter((one) => one.status === status)
    .map((one) => `${one.project}: ${describe(one)}`);
}

function describe({ status, command, cause, bug }: ProjectAgentTests): string {
  if (status === 'proved') return `an agent can run the tests: ${command}`;
  if (status === 'unproved') return `"${command}" is not proved to work for an agent: ${cause}`;
  const remedy = 'Correct the command in notes, or set the env, build or services that it needs.';
  return `an agent cannot run the tests of ${bug} with "${command}". ${cause}\n${remedy}`;
}
