import type { Variables } from '../text/values.ts';

/** Shell text, with the folder and variables that it runs with. Folders are from the repository's root. */
export interface Script {
  text: string;
  cwd: string;
  env: Variables;
}

/** A container that runs beside the tests, as CI, Compose or `docker run` describes it. */
export interface Container {
  image: string;
  /** The name by which the tests may reach it. */
  host?: string;
  env: Variables;
  /** Each is "5432", or "5544:5432" with the port that the tests use first. */
  ports: string[];
  /** The files or folders of the repository with which a database's image fills itself. */
  seeds?: string[];
}

/** A job of a project's CI that may run its tests, with all its expressions filled in. */
export interface TestJob {
  /** Its file and its name there. */
  name: string;
  steps: Script[];
  containers: Container[];
  /** The toolchain versions that it names, such as { python: ['3.8'] }. */
  versions: Record<string, string[]>;
}

/** Chooses the jobs and steps that are worth observing. What they do is then seen. */
export const MAY_RUN_TESTS =
  /test|spec|check|verify|cov|\b([tn]ox|jest|mocha|ava|ci|[mr]ake|mvnw?|gradlew?)\b/i;

const VERSION_KEY = /^(python|node|go|java|rust|ruby)([-_.](version|js))?s?$/;

export function findVersions(job: unknown): TestJob['versions'] {
  const versions: TestJob['versions'] = {};
  for (const [key, text] of textsIn(job, '')) {
    const name = key.match(VERSION_KEY)?.[1];
    const version = text.match(/^\d+(\.\d+)*/)?.[0];
    if (name && version) versions[name] = [...(versions[name] ?? []), version];
  }
  return versions;
}

/** Each text, with the nearest key above it. */
function textsIn(value: unknown, key: string): [key: string, text: string][] {
  if (typeof value === 'string') return [[key, value]];
  if (Array.isArray(value)) return value.flatMap((item) => textsIn(item, key));
  return Object.entries(value ?? {}).flatMap(([name, inner]) => textsIn(inner, name));
}
