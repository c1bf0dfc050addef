import { posix } from 'node:path';
import {
  listOf,
  readYaml,
  type Table,
  tableOf,
  textOf,
  type Variables,
  variablesOf,
} from '../text/values.ts';
import { fillExpressions, isMet } from './expressions.ts';
import { type Container, findVersions, MAY_RUN_TESTS, type Script, type TestJob } from './job.ts';
import { chooseCombination, isForLinux, isForOthers } from './matrix.ts';

const ON_CHANGES = /push|pull_request|merge_group|workflow_call/;

/** The jobs of a GitHub Actions workflow. `files` holds the actions of the repository's own. */
export async function readGithubJobs(path: string, files: Map<string, string>): Promise<TestJob[]> {
  const workflow = await readYaml(files.get(path) ?? '');
  if (!ON_CHANGES.test(JSON.stringify(workflow.on ?? 'push'))) return [];
  const jobs: TestJob[] = [];
  for (const [name, written] of Object.entries(tableOf(workflow.jobs))) {
    const job = tableOf(written);
    const steps = await Promise.all(listOf(job.steps).map((step) => withOwnActions(step, files)));
    const context = contextOf(workflow, job);
    if (!isForLinux(fillExpressions(job['runs-on'], context))) continue;
    const running = upToTests(steps.flat()).filter((step) => isMet(step.if, context));
    const filled = fillExpressions(running, context);
    const folder = fillExpressions(folderOf(job) || folderOf(workflow), context);
    const services = containersOf(job, context).filter(
      ({ image }) => !isForOthers(image, job.strategy, context.matrix),
    );
    jobs.push({
      name: `${path}: ${name}`,
      steps: filled.flatMap((step) => scriptOf(step, folder, variablesOf(context.env))),
      containers: [...services, ...filled.flatMap(containerOfAction)],
      versions: findVersions([job.strategy, filled]),
    });
  }
  return jobs;
}

function contextOf(workflow: Table, job: Table): Table {
  const inputs = defaultsOf(tableOf(tableOf(workflow.on).workflow_call).inputs);
  const outer = { inputs, env: fillExpressions(variablesOf(workflow.env), { inputs }) };
  const matrix = chooseCombination(fillExpressions(tableOf(job.strategy).matrix, outer));
  const context = { ...outer, matrix, job: { services: publishedPorts(job) } };
  const own = { ...variablesOf(tableOf(job.container).env), ...variablesOf(job.env) };
  return { ...context, env: { ...outer.env, ...fillExpressions(own, context) } };
}

function defaultsOf(inputs: unknown): Table {
  const entries = Object.entries(tableOf(inputs));
  return Object.fromEntries(entries.map(([name, input]) => [name, tableOf(input).default]));
}

/** What `job.services.NAME.ports[5432]` gives. */
function publishedPorts(job: Table): Table {
  const entries = Object.entries(tableOf(job.services)).map(([name, service]) => {
    const pairs = listOf(tableOf(service).ports).map((port) => textOf(port).match(/\d+/g) ?? []);
    return [name, { ports: Object.fromEntries(pairs.map((pair) => [pair.at(-1), pair[0]])) }];
  });
  return Object.fromEntries(entries);
}

function folderOf({ defaults }: Table): string {
  return textOf(tableOf(tableOf(defaults).run)['working-directory']);
}

/** A step that uses a composite action of the repository stands for that action's steps. */
async function withOwnActions(written: unknown, files: Map<string, string>): Promise<Table[]> {
  const step = tableOf(written);
  const paths = ['action.yml', 'action.yaml'].map((name) => posix.join(textOf(step.uses), name));
  const text = paths.map((path) => files.get(path)).find(Boolean);
  if (!text) return [step];
  const action = await readYaml(text);
  const inputs = { ...defaultsOf(action.inputs), ...tableOf(step.with) };
  const withInputs = JSON.stringify(listOf(tableOf(action.runs).steps)).replace(
    /\$\{\{ *inputs\.([\w-]+) *\}\}/g,
    (_, name: string) => JSON.stringify(textOf(inputs[name])).slice(1, -1),
  );
  return listOf(JSON.parse(withInputs)).map((inner) => ({ if: step.if, ...tableOf(inner) }));
}

/** What follows the tests, such as publishing, is never run. */
function upToTests(steps: Table[]): Table[] {
  const last = steps.findLastIndex(({ name, run }) => run && MAY_RUN_TESTS.test(`${name} ${run}`));
  return steps.slice(0, last + 1);
}

function scriptOf(step: Table, folder: string, env: Variables): Script[] {
  if (!step.run || !/^(ba)?sh\b|^$/.test(textOf(step.shell))) return [];
  const cwd = posix.join(textOf(step['working-directory']) || folder, '.');
  return [{ text: textOf(step.run), cwd, env: { ...env, ...variablesOf(step.env) } }];
}

function containersOf(job: Table, context: Table): Container[] {
  return Object.entries(fillExpressions(tableOf(job.services), context)).map(([name, written]) => {
    const { image, env, ports } = tableOf(written);
    return {
      image: textOf(image ?? written),
      host: job.container ? name : undefined,
      env: variablesOf(env),
      ports: job.container ? [] : listOf(ports).map(textOf),
    };
  });
}

/** An action that starts a server is named after it, as "owner/setup-postgres" is. */
function containerOfAction({ uses, with: written }: Table): Container[] {
  const inputs = Object.entries(tableOf(written));
  const input = (name: RegExp): string => textOf(inputs.find(([key]) => name.test(key))?.[1]);
  const words = textOf(uses).split(/[/@]/)[1]?.split('-') ?? [];
  return words.map((word) => ({
    image: `${word}:${input(/version$/)}`,
    env: {},
    ports: [input(/\bport$/)].filter(Boolean),
  }));
}
