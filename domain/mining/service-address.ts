import { unescape as decode } from 'node:querystring';
import { KNOWN_SERVICES, type KnownService } from '../../adapters/services/known.ts';
import type { Variables } from '../../adapters/text/values.ts';

export type LoginPart = 'user' | 'password' | 'database';

/** Where the tests expect a service, and as whom they log in. */
export type Address = Partial<Record<LoginPart | 'host' | 'port', string>>;

/** A name with no dot is a container's. Any other is somebody's real server. */
export const NEARBY_HOST = /^([\w-]*|127\.0\.0\.1|0\.0\.0\.0|\[::1\])$/;

/** How the names of the variables for each service begin. */
const OWNERS: Record<KnownService['name'], string> = {
  postgres: 'POSTGRES(QL)?|PG|DB|DATABASE',
  mysql: 'MYSQL|MARIADB|DB|DATABASE',
  redis: 'REDIS|VALKEY',
  mongodb: 'MONGO(DB)?',
};

/** From a variable such as DATABASE_URL. One that is named for tests wins. */
export function readUrl(known: KnownService, variables: Variables): Address | undefined {
  const names = Object.keys(variables);
  const forTestsFirst = [...names.filter((name) => name.includes('TEST')), ...names];
  const url = forTestsFirst
    .flatMap((name) => urlOf(known, variables[name] ?? '') ?? [])
    .find(({ hostname }) => NEARBY_HOST.test(hostname));
  if (!url) return undefined;
  const [user, password] = [decode(url.username), decode(url.password)];
  return { host: url.hostname, port: url.port, user, password, database: url.pathname.slice(1) };
}

/** Those that say where a service is, or how to log in to it. */
export function serviceVariables(variables: Variables): Variables {
  const isOfService = ([name, value]: [string, string]): boolean =>
    KNOWN_SERVICES.some(
      (known) => urlOf(known, value) ?? new RegExp(`(^|_)(${OWNERS[known.name]})`).test(name),
    );
  return Object.fromEntries(Object.entries(variables).filter(isOfService));
}

/** Tests must never be pointed at one. */
export function isRealServer(value: string): boolean {
  return KNOWN_SERVICES.some((known) => !NEARBY_HOST.test(urlOf(known, value)?.hostname ?? ''));
}

function urlOf({ images }: KnownService, value: string): URL | undefined {
  const url = URL.parse(value.replace(/^jdbc:/, ''));
  return url && images.test(url.protocol.replace(/[+:].*/, '')) ? url : undefined;
}

/** From variables such as DB_USER, PGPASSWORD and REDIS_HOST. */
export function readParts({ name }: KnownService, variables: Variables): Address {
  const read = (part: string): string | undefined => {
    const pattern = new RegExp(`(^|_)(${OWNERS[name]})_?(${part})$`, 'i');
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
