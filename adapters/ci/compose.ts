import { posix } from 'node:path';
import { parseEnv } from 'node:util';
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
import type { Container } from './job.ts';

export const COMPOSE_FILE = /^([^/]+\/){0,2}(docker-)?compose[^/]*\.ya?ml$/;

export const DOCKERFILE = /^([^/]+\/){0,3}[^/]*Dockerfile[^/]*$/;

/** An env file that the project loads by itself, or that its developers copy to one. */
export const ENV_FILE = /^([^/]+\/){0,2}(\.env(\.[\w.]+)?|\w+\.env|env\.\w+)$/;

export function readEnvFile(text = ''): Variables {
  const written = parseEnv(text.replace(/^\uFEFF/, '')) as Variables;
  return Object.fromEntries(
    Object.entries(written).map(([name, value]) => [name, fillVariables(value, written)]),
  );
}

/** The services of a Compose file. `files` holds it, the env files and the Dockerfiles, and `env` fills it in. */
export async function readCompose(
  path: string,
  files: Map<string, string>,
  env: Variables,
): Promise<Container[]> {
  const { services } = await readYaml(fillVariables(files.get(path) ?? '', env));
  return Object.entries(tableOf(services)).map(([host, written]) => {
    const { image, build, ports, volumes, environment, env_file } = tableOf(written);
    const ofFiles = listOf(env_file).map((file) => {
      const text = files.get(posix.join(path, '..', textOf(tableOf(file).path ?? file)));
      // A file that is not in the repository is a copy of its example.
      return text === undefined ? env : readEnvFile(text);
    });
    return {
      image: textOf(image) || baseImageOf(files.get(dockerfileOf(path, build))),
      host,
      env: Object.assign({}, ...ofFiles, variablesOf(environment)),
      ports: listOf(ports).map((port) => textOf(port) || portOf(tableOf(port))),
      seeds: listOf(volumes).flatMap((volume) => seedOf(path, textOf(volume))),
    };
  });
}

function dockerfileOf(path: string, build: unknown): string {
  const { context = build, dockerfile = 'Dockerfile' } = tableOf(build);
  return posix.join(path, '..', textOf(context), textOf(dockerfile));
}

function baseImageOf(dockerfile = ''): string {
  return [...dockerfile.matchAll(/^FROM +(?:--\S+ +)*(\S+)/gim)].at(-1)?.[1] ?? '';
}

function seedOf(path: string, volume: string): string[] {
  const [from = '', to = ''] = volume.split(':');
  return to.startsWith('/docker-entrypoint-initdb.d') ? [posix.join(path, '..', from)] : [];
}

function portOf({ published, target }: Table): string {
  return `${published ?? target}:${target}`;
}
