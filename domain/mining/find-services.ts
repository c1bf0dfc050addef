import { posix } from 'node:path';
import {
  COMPOSE_FILE,
  DOCKERFILE,
  ENV_FILE,
  readCompose,
  readEnvFile,
} from '../../adapters/ci/compose.ts';
import type { Container } from '../../adapters/ci/job.ts';
import { type Call, valuesOf } from '../../adapters/ecosystems/calls.ts';
import type { Repository } from '../../adapters/git/repository.ts';
import { isInside } from '../../adapters/system/folders.ts';
import { type Variables, variablesOf } from '../../adapters/text/values.ts';
import type { ObservedRun } from '../environment/observed-runs.ts';
import { ownVariables } from '../environment/test-settings.ts';
import { type Surroundings, surroundingsOf } from './service-settings.ts';

const EXAMPLE = /example|sample|template|dist|default/;

/** The Compose files, Dockerfiles and env files of a tree. */
export interface LocalFiles {
  texts: Map<string, string>;
  cwd: string;
}

export async function readLocalFiles(
  repository: Repository,
  treeId: string,
  { paths, cwd }: { paths: string[]; cwd: string },
): Promise<LocalFiles> {
  const wanted = paths.filter((path) =>
    [COMPOSE_FILE, DOCKERFILE, ENV_FILE].some((kind) => kind.test(path)),
  );
  return { texts: await repository.texts(treeId, wanted), cwd };
}

/** The services that the project's own run of its tests starts. */
export async function servicesOfRun(run: ObservedRun, files: LocalFiles): Promise<Surroundings> {
  const composing = run.calls.findLast(isCompose);
  const composed = composing ? await composedBy(composing, files) : [];
  // Tests that Compose runs have the variables of the service that they run in.
  const words = run.calls.filter(isCompose).at(-1)?.argv ?? [];
  const isInService = words.includes('run') || words.includes('exec');
  const inside = composed.find(({ host = '' }) => isInService && words.includes(host));
  const containers = [...(run.job?.containers ?? []), ...composed, ...run.calls.flatMap(startedBy)];
  const env = ownVariables({ ...inside?.env, ...run.env });
  const copied = run.calls.flatMap(({ argv: [program, ...words], cwd }) =>
    program === 'cp' ? words.map((word) => files.texts.get(posix.join(cwd, word))) : [],
  );
  const loaded = Object.assign(loadedVariables(files), ...copied.map((text) => readEnvFile(text)));
  return surroundingsOf(containers, env, loaded);
}

/** The services and variables that a developer gets from the project's Compose and example env files. */
export async function servicesOfFiles(files: LocalFiles): Promise<Surroundings> {
  const loaded = loadedVariables(files);
  const unset = Object.entries(exampleVariables(files)).filter(
    ([name, value]) => value && !(name in loaded),
  );
  const env = ownVariables(Object.fromEntries(unset));
  const all = { ...env, ...loaded };
  const containers = await composed(nearest(files, COMPOSE_FILE), files, all);
  return { ...surroundingsOf(containers, all, {}), env: surroundingsOf([], env, {}).env };
}

function exampleVariables(files: LocalFiles): Variables {
  const example = nearest(files, ENV_FILE).find((path) => EXAMPLE.test(path));
  return readEnvFile(files.texts.get(example ?? ''));
}

/** Those in or above the tests' folder come first, and among them those made for tests. */
function nearest({ texts, cwd }: LocalFiles, kind: RegExp): string[] {
  const cost = (path: string): number =>
    (isInside(cwd, posix.dirname(path)) ? 0 : 4) +
    (/test|\bci\b/.test(path) ? 0 : 1) +
    (/prod/.test(path) ? 2 : 0);
  return [...texts.keys()]
    .filter((path) => kind.test(path))
    .sort((left, right) => cost(left) - cost(right));
}

/** What the project reads from its own env files when it is tested. */
function loadedVariables(files: LocalFiles): Variables {
  const paths = nearest(files, /(^|\/)\.env(\.test(ing)?)?$/).filter((path) =>
    isInside(files.cwd, posix.dirname(path)),
  );
  return Object.assign({}, ...paths.reverse().map((path) => readEnvFile(files.texts.get(path))));
}

function isCompose({ argv }: Call): boolean {
  return /\b(docker|podman)[ -]compose\b/.test(argv.join(' '));
}

function composedBy({ argv, cwd, env }: Call, files: LocalFiles): Promise<Container[]> {
  const named = valuesOf(argv, /^(-f|--file)$/).map((path) => posix.join(cwd, path));
  const usual = nearest({ ...files, cwd }, /(^|\/)(docker-)?compose(\.override)?\.ya?ml$/);
  const variables = { ...exampleVariables(files), ...loadedVariables(files), ...env };
  return composed(named.length > 0 ? named : usual, files, variables);
}

/** Compose merges the services of the same name in the files of one folder. */
async function composed(paths: string[], files: LocalFiles, env: Variables): Promise<Container[]> {
  const together = paths.filter((path) => posix.dirname(path) === posix.dirname(paths[0] ?? ''));
  const all = await Promise.all(together.map((path) => readCompose(path, files.texts, env)));
  const byHost = new Map<string | undefined, Container>();
  for (const one of all.flat()) {
    const first = byHost.get(one.host) ?? one;
    const ports = first.ports.length > 0 ? first.ports : one.ports;
    byHost.set(one.host, {
      ...one,
      image: first.image || one.image,
      ports,
      seeds: [...new Set([first.seeds ?? [], one.seeds ?? []].flat())],
      env: { ...one.env, ...first.env },
    });
  }
  return [...byHost.values()];
}

/** Each word that may name a server: `docker run postgres`, `systemctl start mysql`, `redis-server &`. */
function startedBy({ argv }: Call): Container[] {
  const words = argv[0] === 'sudo' ? argv.slice(1) : argv;
  const [program = ''] = words;
  const ports = valuesOf(words, /^(-p|--publish|--port)$/);
  if (/^(docker|podman)$/.test(program) && words[1] === 'run') {
    const env = variablesOf(valuesOf(words, /^(-e|--env)$/));
    const names = valuesOf(words, /^--(name|hostname)$/);
    return words.filter((word) => !names.includes(word)).map((image) => ({ image, env, ports }));
  }
  const isStart = words.includes('start') || words.includes('restart');
  const names = isStart ? words : words.slice(0, 1).filter((word) => /(-server|d)$/.test(word));
  return names.map((word) => ({
    image: word.replace(/(\.service|-server|(?<=mongo|mysql)d)+$/, ''),
    env: {},
    ports,
  }));
}
