import { type Call, call, type Environment, type Reply } from '../system/process.ts';

/** Settings that hold whoever's machine this is. */
const FIXED = [
  'core.hooksPath=/dev/null',
  'core.fsmonitor=false',
  'gc.auto=0',
  'maintenance.auto=false',
];

/** The user's own git set-up must change no key and no verdict. */
const NEUTRAL = [
  'core.excludesFile=/dev/null',
  'core.attributesFile=/dev/null',
  'core.quotePath=false',
];

const NEUTRAL_ENVIRONMENT: Environment = {
  LC_ALL: 'C',
  GIT_CONFIG_GLOBAL: '/dev/null',
  GIT_CONFIG_NOSYSTEM: '1',
  GIT_ATTR_NOSYSTEM: '1',
  GIT_NO_REPLACE_OBJECTS: '1',
  GIT_AUTHOR_NAME: 'bakeoff',
  GIT_AUTHOR_EMAIL: 'bakeoff@example.invalid',
  GIT_AUTHOR_DATE: '2000-01-01T00:00:00Z',
  GIT_COMMITTER_NAME: 'bakeoff',
  GIT_COMMITTER_EMAIL: 'bakeoff@example.invalid',
  GIT_COMMITTER_DATE: '2000-01-01T00:00:00Z',
};

/** Set when bakeoff is called from a git hook. They would point git at the wrong repository. */
const LOCATION_VARIABLE =
  /^GIT_(DIR|WORK_TREE|INDEX_FILE|OBJECT_DIRECTORY|COMMON_DIR|NAMESPACE|PREFIX)$/;

function configured(settings: string[]): string[] {
  return settings.flatMap((setting) => ['-c', setting]);
}

/** git on a repository of our own, with nothing of the user's configuration. */
export function tryGit(args: string[], options: Call = {}): Promise<Reply> {
  const env = { PATH: process.env.PATH, ...NEUTRAL_ENVIRONMENT, ...options.env };
  return call('git', [...configured([...FIXED, ...NEUTRAL]), ...args], { ...options, env });
}

export async function git(args: string[], options: Call = {}): Promise<Buffer> {
  const reply = await tryGit(args, options);
  if (!reply.ok) throw new Error(`git failed: ${reply.stderr}`);
  return reply.stdout;
}

/**
 * git on the user's repository, which takes the user's credentials, proxies and trusted folders.
 */
export function gitAsUser(args: string[], options: Call = {}): Promise<Reply> {
  const inherited = Object.entries(process.env).filter(([name]) => !LOCATION_VARIABLE.test(name));
  const env = {
    ...Object.fromEntries(inherited),
    GIT_TERMINAL_PROMPT: '0',
    GIT_OPTIONAL_LOCKS: '0',
  };
  return call('git', [...configured(FIXED), ...args], { ...options, env });
}

/** The option that makes a new repository for ids like this one. */
export function objectFormatOf(id: string): string {
  return `--object-format=${id.length === 64 ? 'sha256' : 'sha1'}`;
}

export function line(output: Buffer): string {
  return output.toString().trim();
}

/** Splits the output of a `-z` option. */
export function fields(output: Buffer): string[] {
  return output.toString().split('\0').slice(0, -1);
}

export function joinFields(values: string[]): string {
  return values.map((value) => `${value}\0`).join('');
}
