import type { Container, Script } from '../../adapters/ci/job.ts';
import type { DetectedService } from '../../adapters/ecosystems/detected.ts';
import { KNOWN_SERVICES, type KnownService } from '../../adapters/services/known.ts';
import { shellWords } from '../../adapters/text/shell.ts';
import type { Variables } from '../../adapters/text/values.ts';
import { groupBy } from '../bench/maps.ts';
import {
  type Address,
  isRealServer,
  type LoginPart,
  NEARBY_HOST,
  readParts,
  readUrl,
} from './service-address.ts';

/** What tests need around them, as the manifest spells it. */
export interface Surroundings {
  env?: Variables;
  services?: DetectedService[];
  /** They fill the databases as their containers would. */
  steps?: Script[];
}

type Described = Exclude<DetectedService, string>;

/** The variables by which each service's usual image is set up, and which of them make its login. */
const IMAGES: Record<
  KnownService['name'],
  { all: RegExp; login: Partial<Record<LoginPart, string>> }
> = {
  postgres: {
    all: /^POSTGRES_(USER|PASSWORD|DB|HOST_AUTH_METHOD)$/,
    login: { user: 'POSTGRES_USER', password: 'POSTGRES_PASSWORD', database: 'POSTGRES_DB' },
  },
  mysql: {
    all: /^(MYSQL|MARIADB)_(?!HOST|PORT)/,
    login: { user: 'MYSQL_USER', password: 'MYSQL_PASSWORD', database: 'MYSQL_DATABASE' },
  },
  redis: { all: /^REDIS_PASSWORD$/, login: { password: 'REDIS_PASSWORD' } },
  mongodb: {
    all: /^MONGO_INITDB_/,
    login: { user: 'MONGO_INITDB_ROOT_USERNAME', password: 'MONGO_INITDB_ROOT_PASSWORD' },
  },
};

const MYSQL_ROOT_LOGIN = { password: 'MYSQL_ROOT_PASSWORD', database: 'MYSQL_DATABASE' };
const LOOPBACK = /^(localhost|[\d.]*|\[::1\])$/;

/**
 * The known services among `containers`, and those whose URL is in `env`. That is set for the
 * tests, and `loaded` is what they read from files of their own.
 */
export function surroundingsOf(
  containers: Container[],
  env: Variables,
  loaded: Variables,
): Surroundings {
  const services = KNOWN_SERVICES.flatMap((known) => {
    const own = containers.filter(({ image }) => known.images.test(image.replace(/:$/, '')));
    if (own.length === 0 && readUrl(known, env)) own.push({ image: '', env: {}, ports: [] });
    const variables = { ...loaded, ...env };
    const address = readUrl(known, variables) ?? readParts(known, variables);
    const described = own.map((container) => describe(known, container, address));
    return [...groupBy(described, ({ port }) => port).values()].flatMap(([first]) => first ?? []);
  });
  const safe = Object.entries(env).filter(([, value]) => !isRealServer(value));
  return {
    env: safe.length > 0 ? Object.fromEntries(safe) : undefined,
    steps: containers.flatMap(seedStepsOf),
    services: services.length > 0 ? services.map(shortened) : undefined,
  };
}

function seedStepsOf({ image, env, seeds = [] }: Container): Script[] {
  const { name } = KNOWN_SERVICES.find(({ images }) => images.test(image)) ?? {};
  if (name !== 'postgres') return [];
  const { POSTGRES_USER: user = 'postgres', POSTGRES_DB: database = user } = env;
  const psql = shellWords(['psql', '-q', '-U', user, '-d', database]);
  return seeds.map((path) => ({
    text: `cat ${shellWords([path])}${path.endsWith('.sql') ? '' : '/*.sql'} | ${psql}`,
    cwd: '.',
    env: { PGPASSWORD: env.POSTGRES_PASSWORD ?? '' },
  }));
}

function describe(known: KnownService, container: Container, address: Address): Described {
  const host = [address.host, container.host].find(
    (one = '') => NEARBY_HOST.test(one) && !LOOPBACK.test(one),
  );
  // Inside a network of containers, a published port means nothing.
  const published = host && host === address.host ? undefined : publishedPort(container);
  const port = Number(published || address.port) || known.port;
  const own = Object.entries(container.env).filter(
    ([name, value]) => IMAGES[known.name].all.test(name) && value,
  );
  const env = { ...loginVariables(known, address), ...Object.fromEntries(own) };
  return {
    name: known.name,
    version: versionOf(container.image),
    port: port === known.port ? undefined : port,
    host,
    env: Object.keys(env).length > 0 ? env : undefined,
  };
}

/** It may be written with an address before it. */
function publishedPort({ ports: [first] }: Container): string | undefined {
  return first?.replace(/^[\d.]+\.\d+:/, '').match(/^\d+/)?.[0];
}

/** Only an image that is named for the service has its version as its tag. */
function versionOf(image: string): string | undefined {
  return image.match(/(?:^|\/)(?:postgres|mysql|redis|mongo(?:db)?):(\d+(?:\.\d+)?)/)?.[1];
}

function loginVariables({ name }: KnownService, address: Address): Variables {
  const names = name === 'mysql' && address.user === 'root' ? MYSQL_ROOT_LOGIN : IMAGES[name].login;
  const pairs = Object.entries(names).map(([part, variable]) => [
    variable,
    address[part as LoginPart],
  ]);
  return Object.fromEntries(pairs.filter(([, value]) => value));
}

function shortened(service: Described): DetectedService {
  const { name, ...rest } = service;
  return Object.values(rest).some(Boolean) ? service : name;
}
