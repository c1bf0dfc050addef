import { dirname } from 'node:path';
import { type ServiceSpec, USUAL_PORTS } from '../../manifest/types.ts';
import { quote, shellWords } from '../text/shell.ts';
import type { Instance, Server } from './server.ts';

/** A server skips a "loose" option that it does not know. */
const FOR_TESTS = [
  '--bind-address=127.0.0.1',
  '--skip-log-bin',
  '--innodb-flush-log-at-trx-commit=0',
  '--innodb-doublewrite=0',
  '--loose-mysqlx=OFF',
];

/** Each run copies the data folder, most of which would be an empty log. */
const SMALL_FILES = ['--loose-innodb-redo-log-capacity=16M', '--loose-innodb-log-file-size=16M'];

export const mysql: Server = {
  title: 'MySQL',
  images: ['mysql', 'mysql-server', 'mariadb', 'percona', 'percona-server'],
  programs: ['mysqld', 'mariadbd'],
  places: ['/usr/{sbin,libexec}/{mysqld,mariadbd}'],
  clients: ['mysql', 'mysqladmin', 'mysqldump', 'mariadb', 'mariadb-admin', 'mariadb-dump'],
  packages: ['mysql-server', 'mysql-client'],
  usualVersion: '8.4',
  // MariaDB began as MySQL 5, whatever its numbers say.
  positionOf: (version) => (isMariaDb(version) ? 5 + Number.parseFloat(version) / 100 : undefined),
  socketFolders: ['/run/mysqld', '/var/run/mysqld'],

  initialize({ program }) {
    const data = `--datadir="$PWD/data" ${SMALL_FILES.join(' ')}`;
    const home = dirname(dirname(program.path));
    if (!isMariaDb(program.version)) {
      // As in the usual image. Django asks for time zones by name.
      const zones = shellWords([`${home}/bin/mysql_tzinfo_to_sql`, '/usr/share/zoneinfo']);
      return [
        `(echo 'USE mysql;'; ${zones} 2>/dev/null || true) > zones.sql`,
        `${quote(program.path)} --no-defaults --initialize-insecure ${data} --init-file="$PWD/zones.sql"`,
      ].join('\n');
    }
    const install = [`${home}/bin/mariadb-install-db`, '--no-defaults', `--basedir=${home}`];
    return `${shellWords(install)} --auth-root-authentication-method=normal --skip-test-db ${data}`;
  },

  start(instance) {
    const { service, program } = instance;
    const server = [
      ...[program.path, '--no-defaults', `--socket=${socketOf(instance)}`],
      ...['--character-set-server=utf8mb4', ...SMALL_FILES, ...argumentsOf(service)],
    ];
    const settings = quote(`${instance.sockets}/my.cnf`);
    const client = shellWords(['[client]', `socket=${socketOf(instance)}`]);
    return [
      `test -e ${settings} || printf '%s\\n' ${client} > ${settings}`,
      `printf '%s;\\n' ${shellWords(statementsOf(service))} > accounts.sql`,
      `exec ${shellWords(server)} --datadir="$PWD/data" --init-file="$PWD/accounts.sql"`,
    ].join('\n');
  },

  ready: ({ port }) => new RegExp(`ready for connections[^]*port: ${port}\\b`),
  // To most clients, "localhost" means the socket. The machine's my.cnf wins over the variable,
  // and the one in MYSQL_HOME over that.
  clientEnv: (instance) => ({ MYSQL_UNIX_PORT: socketOf(instance), MYSQL_HOME: instance.sockets }),

  image(service) {
    const hasPassword = Boolean(read(service, 'ROOT_PASSWORD'));
    const root: Record<string, string> = hasPassword ? {} : { MYSQL_ALLOW_EMPTY_PASSWORD: 'yes' };
    const renamed = Object.entries(service.env).map(([name, value]) => [
      name.replace(/^MARIADB_/, 'MYSQL_'),
      value,
    ]);
    return {
      name: isMariaDb(service.version ?? '') ? 'mariadb' : 'mysql',
      args: argumentsOf(service),
      env: { ...root, ...service.env, ...Object.fromEntries(renamed) },
      setsUp: true,
    };
  },
};

/** MySQL has no versions from 10 to 19. */
function isMariaDb(version: string): boolean {
  return /^1\d\b/.test(version);
}

function argumentsOf({ port }: ServiceSpec): string[] {
  return [`--port=${port}`, ...FOR_TESTS];
}

function socketOf({ service: { port }, sockets }: Instance): string {
  return `${sockets}/mysqld${port === USUAL_PORTS.mysql ? '' : `-${port}`}.sock`;
}

function read({ env }: ServiceSpec, name: string): string {
  return env[`MARIADB_${name}`] || env[`MYSQL_${name}`] || '';
}

/** The user may do anything, since test runners make databases of their own. */
function statementsOf(service: ServiceSpec): string[] {
  const [user, database] = [read(service, 'USER'), read(service, 'DATABASE')];
  const passwords = new Map([[user || 'root', read(service, 'PASSWORD')]]);
  passwords.set('root', read(service, 'ROOT_PASSWORD'));
  const accounts = [...passwords].flatMap(([name, password]) =>
    ['localhost', '127.0.0.1'].flatMap((host) =>
      grantAll(`${literal(name)}@${literal(host)}`, password),
    ),
  );
  const creation = `CREATE DATABASE IF NOT EXISTS \`${database.replaceAll('`', '``')}\``;
  return database ? [...accounts, creation] : accounts;
}

function grantAll(account: string, password: string): string[] {
  return [
    `CREATE USER IF NOT EXISTS ${account}`,
    `ALTER USER ${account} IDENTIFIED BY ${literal(password)}`,
    `GRANT ALL ON *.* TO ${account} WITH GRANT OPTION`,
  ];
}

function literal(text: string): string {
  return `'${text.replace(/['\\]/g, '$&$&')}'`;
}
