import {
  fillVariables,
  listOf,
  readYaml,
  type Table,
  tableOf,
  textOf,
  type Variables,
  variablesOf,
} from '../text/values.ts';
import { type Container, findVersions, MAY_RUN_TESTS, type TestJob } from './job.ts';

const STOCK_IMAGE = /(?:^|\/)(python|node|go|rust)(?:lang)?:(\d[\d.]*)/;
const DEEPEST_EXTENDS = 11;

/** The jobs of a .gitlab-ci.yml. Files that it includes are not read. */
export async function readGitlabJobs(path: string, text: string): Promise<TestJob[]> {
  const file = await readYaml(text);
  const { image, services, before_script, variables } = file;
  const usual = { image, services, before_script, variables, ...tableOf(file.default) };
  return Object.keys(file)
    .filter((name) => !name.startsWith('.'))
    .map((name) => ({ name, job: merged(usual, extended(file, name, DEEPEST_EXTENDS)) }))
    .filter(({ job }) => !job.environment && MAY_RUN_TESTS.test(listOf(job.script).join()))
    .map(({ name, job }) => jobOf(`${path}: ${name}`, job));
}

function extended(file: Table, name: string, depth: number): Table {
  const job = tableOf(file[name]);
  const parents = depth > 0 ? listOf(job.extends).map(textOf) : [];
  return [...parents.map((parent) => extended(file, parent, depth - 1)), job].reduce(merged);
}

function merged(under: Table, over: Table): Table {
  return {
    ...under,
    ...over,
    variables: { ...tableOf(under.variables), ...tableOf(over.variables) },
  };
}

function jobOf(name: string, job: Table): TestJob {
  const env = filledVariables(job);
  const lines = [...listOf(job.before_script), ...listOf(job.script)].map(textOf);
  const [, toolchain = '', version] = imageOf(job.image, env).match(STOCK_IMAGE) ?? [];
  return {
    name,
    steps: [{ text: lines.join('\n'), cwd: '.', env }],
    containers: listOf(job.services).map((service) => containerOf(service, env)),
    versions: findVersions({ [toolchain]: version }),
  };
}

function filledVariables(job: Table): Variables {
  const [firstRow] = listOf(tableOf(job.parallel).matrix);
  const ofMatrix = Object.entries(tableOf(firstRow)).map(([key, all]) => [key, listOf(all)[0]]);
  const written = { ...variablesOf(job.variables), ...variablesOf(Object.fromEntries(ofMatrix)) };
  const known = { ...written, CI_PROJECT_DIR: '.' };
  return Object.fromEntries(
    Object.entries(written).map(([key, value]) => [key, fillVariables(value, known)]),
  );
}

function imageOf(written: unknown, env: Variables): string {
  return fillVariables(textOf(tableOf(written).name ?? written), env);
}

/** A service gets the job's variables, and answers to its alias or to its image's name. */
function containerOf(service: unknown, env: Variables): Container {
  const image = imageOf(service, env);
  const { alias, variables } = tableOf(service);
  const host = textOf(alias).split(/[, ]/)[0] || image.replace(/:.*/, '').replaceAll('/', '-');
  return { image, host, env: { ...env, ...variablesOf(variables) }, ports: [] };
}
