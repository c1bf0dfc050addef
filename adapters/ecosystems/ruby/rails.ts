import { posix } from 'node:path';
import { parse } from 'yaml';
import { type Table, tableOf, textOf } from '../../text/values.ts';
import type { Dependencies } from '../dependencies.ts';
import type { DetectedService, DetectedSettings } from '../detected.ts';

const ERB_TAG = /<%(=?)(.*?)-?%>/gs;
/** What `ENV.fetch("A", "b")`, `ENV.fetch("A") { "b" }` and `ENV["A"] || "b"` give with no variable. */
const FALLBACK = /(?:,|\{|\|\|)\s*["']?([^"'\s(){}]*)["']?\s*[)}]?\s*$/;

const SERVERS = [
  { name: 'postgres', adapter: /^postg/, port: 5432, prefix: 'POSTGRES' },
  { name: 'mysql', adapter: /^(mysql|trilogy)/, port: 3306, prefix: 'MYSQL' },
];

function has({ paths, cwd }: Dependencies, path: string): boolean {
  return paths.includes(posix.join(cwd, path));
}

export function isRailsApp(tree: Dependencies): boolean {
  return has(tree, 'config/application.rb') && has(tree, 'bin/rails');
}

export function hasDatabase(tree: Dependencies): boolean {
  return isRailsApp(tree) && has(tree, 'config/database.yml');
}

/** The servers that config/database.yml names for tests, and the build that fills them. */
export function databaseSettings(tree: Dependencies): Pick<DetectedSettings, 'build' | 'services'> {
  if (!hasDatabase(tree)) return {};
  const hasSchema = has(tree, 'db/schema.rb') || has(tree, 'db/structure.sql');
  const text = tree.setupFiles?.get(posix.join(tree.cwd, 'config/database.yml')) ?? '';
  const [service] = readTestDatabases(text).flatMap(serviceFor);
  return {
    build: `RAILS_ENV=test bin/rails db:create ${hasSchema ? 'db:schema:load' : 'db:migrate'}`,
    services: service ? [service] : undefined,
  };
}

function readTestDatabases(template: string): Table[] {
  const text = template.replace(ERB_TAG, (_, prints: string, code: string) =>
    prints ? (code.match(FALLBACK)?.[1] ?? '') : '',
  );
  try {
    const options = { merge: true, uniqueKeys: false, logLevel: 'error' } as const;
    const test = tableOf(tableOf(parse(text, options)).test);
    return test.adapter || test.url ? [test] : Object.values(test).map(tableOf);
  } catch {
    // Only running this template would make it YAML.
    return [];
  }
}

function serviceFor(database: Table): DetectedService[] {
  const url = URL.parse(textOf(database.url));
  const server = SERVERS.find(({ adapter }) =>
    adapter.test(url?.protocol ?? textOf(database.adapter)),
  );
  if (!server) return [];
  const { name, prefix } = server;
  const host = url?.hostname || textOf(database.host);
  const port = Number(url?.port || database.port) || server.port;
  const user = url?.username || textOf(database.username ?? database.user);
  const password = url?.password || textOf(database.password);
  const login =
    name === 'mysql' && (user || 'root') === 'root'
      ? { ROOT_PASSWORD: password }
      : { USER: user, PASSWORD: password, DATABASE: name === 'mysql' && textOf(database.database) };
  const env = Object.entries(login).flatMap(([key, value]) =>
    value ? [[`${prefix}_${key}`, value]] : [],
  );
  const details = {
    ...(/^(?!localhost$)[\w-]+$/.test(host) && { host }),
    ...(port !== server.port && { port }),
    ...(env.length > 0 && { env: Object.fromEntries(env) }),
  };
  return [Object.keys(details).length > 0 ? { name, ...details } : name];
}
