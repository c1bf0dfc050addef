import { unescape as decode } from 'node:querystring';
import type { Container } from '../../adapters/ci/job.ts';
import type { DetectedService } from '../../adapters/ecosystems/ecosystem.ts';
import { KNOWN_SERVICES, type KnownService } from '../../adapters/services/known.ts';
import type { Variables } from '../../adapters/text/values.ts';

/** What tests need around them, as the manifest spells it. */
export interface Surroundings {
  env?: Variables;
  services?: DetectedService[];
}

type Part = 'user' | 'password' | 'database';

/** Where the tests expect a service, and as whom they log in. */
type Address = Partial<Record<Part | 'host' | 'port', string>>;

/** The variables by which each service's usual image is set up. */
const IMAGE_VARIABLES: Record<KnownService['name'], Partial<Record<Part, string>>> = {
  postgres: { user: 'POSTGRES_USER', password: 'POSTGRES_PASSWORD', database: 'POSTGRES_DB' },
  mysql: { user: 'MYSQL_USER', password: 'MYSQL_PASSWORD', database: 'MYSQL_DATABASE' },
  redis: { password: 'REDIS_PASSWORD' },
  mongodb: { user: 'MONGO_INITDB_ROOT_USERNAME', password: 'MONGO_INITDB_ROOT_PASSWORD' },
};

const IMAGE_VARIABLE =
  /^(POSTGRES_(USER|PASSWORD|DB|HOST_AUTH_METHOD)$|(MYSQL|MARIADB)_(?!HOST|PORT)|MONGO_INITDB_|REDIS_PASSWORD$)/;

/** A name with no dot is a container's. Any other is somebody's real server. */
const NEARBY_HOST = /^([\w-]*|127\.0\.0\.1|0\.0\.0\.0|\[::1\])$/;
const LOOPBACK = /^(localhost|[\d.]*|\[::1\])$/;

/**
 * The known services among `containers`, and those whose address is in a variable. `env` is set for
 * the tests, and `loaded` is what they read from files of their own.
 */
export function surroundingsOf(
  containers: Container[],
  env: Variables,
  loaded: Variables,
  { trustsAddresses }: { trustsAddresses: 'set' | 'all' },
): Surroundings {
  const variables = { ...loaded, ...env };
  const services = KNOWN_SERVICES.flatMap((known) => {
    const own = containers.filter(({ image }) => known.images.test(image.replace(/:$/, '')));
    const address = readUrl(known, variables);
    const isNamed = trustsAddresses === 'all' ? address : readUrl(known, env);
    const all = own.length === 0 && isNamed ? [{ image: '', env: {}, ports: [] }] : own;
    const described = all.map((one) =>
      describe(known, one, address ?? readParts(known, variables)),
    );
    return [...new Map(described.reverse().map((one) => [one.port, one])).values()].reverse();
  });
  return {
    env: Object.keys(env).length > 0 ? env : undefined,
    services: services.length > 0 ? services.map(shortened) : undefined,
  };
}

type Described = Exclude<DetectedService, string>;

function describe(known: KnownService, container: Container, address: Address): Described {
  const published = container.ports[0]?.replace(/^[\d.]+\.\d+:/, '').match(/^\d+/)?.[0];
  const hosts = [address.host, container.host].filter((host) => host && NEARBY_HOST.test(host));
  const host = hosts.find((one = '') => !LOOPBACK.test(one));
  // Inside a network of containers, a published port means nothing.
  const isByName = host !== undefined && host === address.host;
  const port = Number((isByName ? address.port : (published ?? address.port)) || known.port);
  const own = Object.entries(container.env).filter(
    ([name, value]) => IMAGE_VARIABLE.test(name) && value && name.startsWith(prefixOf(known, name)),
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

function prefixOf({ name }: KnownService, variable: string): string {
  return name === 'mysql' && variable.startsWith('MARIADB')
    ? 'MARIADB'
    : name.slice(0, 5).toUpperCase();
}

/** Only an image that is named for the service has its version as its tag. */
function versionOf(image: string): string | undefined {
  return image.match(/(?:^|\/)(?:postgres|mysql|redis|mongo(?:db)?):(\d+(?:\.\d+)?)/)?.[1];
}

function loginVariables({ name }: KnownService, address: Address): Variables {
  const isRoot = name === 'mysql' && address.user === 'root';
  const names = {
    ...IMAGE_VARIABLES[name],
    ...(isRoot && { user: undefined, password: 'MYSQL_ROOT_PASSWORD' }),
  };
  const pairs = Object.entries(names).map(([part, variable]) => [variable, address[part as Part]]);
  return Object.fromEntries(pairs.filter(([variable, value]) => variable && value));
}

/** From a variable such as DATABASE_URL. One that is named for tests wins. */
function readUrl(known: KnownService, variables: Variables): Address | undefined {
  const forTestsFirst = Object.entries(variables).sort(
    ([left], [right]) => Number(/TEST/.test(right)) - Number(/TEST/.test(left)),
  );
  const url = forTestsFirst
    .flatMap(([, value]) => URL.parse(value.replace(/^jdbc:/, '')) ?? [])
    .find(
      ({ protocol, hostname }) =>
        known.images.test(protocol.replace(/[+:].*/, '')) && NEARBY_HOST.test(hostname),
    );
  if (!url) return undefined;
  const [user, password] = [url.username, url.password].map((text) => decode(text));
  return { host: url.hostname, port: url.port, user, password, database: url.pathname.slice(1) };
}

/** From variables such as DB_USER, PGPASSWORD and REDIS_HOST. */
function readParts({ name }: KnownService, variables: Variables): Address {
  const isSql = name === 'postgres' || name === 'mysql';
  const owner = `(${name.slice(0, 5)}[a-z]*${isSql ? '|DB|DATABASE' : ''}${name === 'postgres' ? '|PG' : ''})`;
  const read = (part: string): string | undefined => {
    const pattern = new RegExp(`(^|_)${owner}_?(${part})$`, 'i');
    return Object.entries(variables).find(([variable]) => pattern.test(variable))?.[1];
  };
  return {
    host: read('HOST|SERVER'),
    port: read('PORT'),
    user: read('USER|USERNAME'),
    password: read('PASS|PASSWORD'),
    database: read('NAME|DB|DATABASE'),
  };
}

function shortened(service: Described): DetectedService {
  const { name, ...rest } = service;
  return Object.values(rest).some(Boolean) ? service : name;
}
