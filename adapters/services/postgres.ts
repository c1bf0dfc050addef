import { userInfo } from 'node:os';
import { dirname, join } from 'node:path';
import type { ServiceSpec } from '../../manifest/types.ts';
import { shellWords } from '../text/shell.ts';
import type { Instance, Server } from './server.ts';

const FOR_TESTS = {
  listen_addresses: 'localhost',
  fsync: 'off',
  synchronous_commit: 'off',
  full_page_writes: 'off',
  max_connections: '200',
  // The default outlives a server that is killed.
  dynamic_shared_memory_type: 'mmap',
};

/** The usual image sorts text as American English does, and tests depend on the order. */
const LOCALES = [
  '--locale=en_US.UTF-8',
  '--locale=C.UTF-8 --locale-provider=icu --icu-locale=en-US',
  '--locale=C.UTF-8',
  '--locale=C',
];

export const postgres: Server = {
  title: 'PostgreSQL',
  images: ['postgres', 'postgresql', 'postgis', 'pgvector', 'timescaledb'],
  programs: ['postgres'],
  places: [
    '/usr/lib/postgresql/*/bin/postgres',
    '/usr/pgsql-*/bin/postgres',
    '/{opt/homebrew,usr/local}/opt/postgresql*/bin/postgres',
  ],
  clients: [
    ...['psql', 'createdb', 'dropdb', 'createuser', 'dropuser'],
    ...['pg_dump', 'pg_dumpall', 'pg_restore', 'pg_isready'],
  ],
  packages: ['postgresql'],
  usualVersion: '16',
  releaseOf: (version) => version.match(/^9\.\d+|^\d+/)?.[0] ?? version,
  socketFolders: ['/run/postgresql', '/var/run/postgresql'],
  initialize,

  start({ service, program, sockets, isSandboxed }) {
    const folders = isSandboxed ? `${sockets},/tmp` : sockets;
    return `exec ${shellWords([program.path, '-D', 'data', '-k', folders, ...settingsOf(service)])}`;
  },

  stopSignal: 'QUIT',
  ready: () => /database system is ready to accept connections/,
  clientEnv: ({ sockets, isSandboxed }): Record<string, string> =>
    isSandboxed ? {} : { PGHOST: sockets },

  image: (service) => ({
    name: 'postgres',
    args: settingsOf(service),
    env: { POSTGRES_HOST_AUTH_METHOD: accountOf(service).method, ...service.env },
    clientEnv: { PGHOST: 'localhost' },
    setsUp: true,
  }),
};

function settingsOf({ port }: ServiceSpec): string[] {
  const settings = Object.entries({ ...FOR_TESTS, port });
  return settings.flatMap(([name, value]) => ['-c', `${name}=${value}`]);
}

interface Account {
  user: string;
  password: string;
  database: string;
  /** How a client that comes over TCP proves who it is. */
  method: string;
}

function accountOf({ env }: ServiceSpec): Account {
  const user = env.POSTGRES_USER || 'postgres';
  const password = env.POSTGRES_PASSWORD ?? '';
  const method = env.POSTGRES_HOST_AUTH_METHOD || (password ? 'md5' : 'trust');
  return { user, password, method, database: env.POSTGRES_DB || user };
}

function initialize(instance: Instance): string {
  const { service, program } = instance;
  const { user, method } = accountOf(service);
  const initdb = shellWords([
    join(dirname(program.path), 'initdb'),
    ...['--pgdata=data', '--encoding=UTF8', '--nosync', `--username=${user}`, '--auth=trust'],
  ]);
  const more = service.env.POSTGRES_INITDB_ARGS ?? '';
  const access = ['local all all trust', `host all all all ${method}`];
  const alone = [program.path, '--single', '-F', '-D', 'data', '-c', 'exit_on_error=on'];
  return [
    LOCALES.map((locale) => `${initdb} ${locale} ${more}`).join(' || '),
    `printf '%s\\n' ${shellWords(access)} > data/pg_hba.conf`,
    `printf '%s\\n' ${shellWords(statementsOf(instance))} | ${shellWords(alone)} template1`,
  ].join('\n');
}

/** A client that names no user takes its own login's name, as on a developer's machine. */
function statementsOf({ service, isSandboxed }: Instance): string[] {
  const { user, password, database } = accountOf(service);
  const logins = ['postgres', 'agent', ...(isSandboxed ? [] : [userInfo().username])];
  const roles = [...new Set(logins)].filter((role) => role !== user);
  const secret = `'${password.replaceAll("'", "''")}'`;
  return [
    ...(password ? [`ALTER ROLE ${identifier(user)} PASSWORD ${secret}`] : []),
    ...roles.map((role) => `CREATE ROLE ${identifier(role)} SUPERUSER LOGIN`),
    ...(database === 'postgres' ? [] : [`CREATE DATABASE ${identifier(database)}`]),
  ];
}

function identifier(name: string): string {
  return `"${name.replaceAll('"', '""')}"`;
}
