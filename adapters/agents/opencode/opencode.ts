import { join } from 'node:path';
import type { Command } from '../../sandbox/workspace.ts';
import { readUntrusted } from '../../system/folders.ts';
import { shellWords } from '../../text/shell.ts';
import { type Agent, type AgentJob, type Ending, flag } from '../agent.ts';
import type { Login } from '../login.ts';
import { hostsOf, keyLoginOf, modelProblems, SAVED_ENTRY, splitModel } from '../providers.ts';
import { configOf } from './config.ts';
import { installPlugin1, installPlugin2 } from './plugins.ts';
import { OpencodeReader } from './reader.ts';

const RUN = 'exec opencode run --format json --auto --title bakeoff --print-logs';
const DISABLED = ['AUTOUPDATE', 'MODELS_FETCH', 'LSP_DOWNLOAD', 'CLAUDE_CODE'];
const VERSION_FILE = '.opencode-version';

/** It would renew a copied token in its own database, and the user's would then be void. */
const NO_SHARED_LOGIN: Ending = {
  kind: 'blocked',
  reason: "OpenCode 2's logins cannot be shared. Remove share_login, and export the provider's key",
};

export const opencode: Agent = {
  name: 'opencode',
  package: 'opencode-ai',
  metering: 'cost',
  takesMcp: true,

  async needs(settings) {
    return {
      programs: ['opencode'],
      hosts: hostsOf(settings),
      login: loginOf(settings.model),
      problems: modelProblems('opencode', settings.model),
    };
  },

  async drive(job) {
    // Both versions have the same name, and a container's is known only inside it.
    const asked = await job.run({ script: `opencode --version >"$HOME/${VERSION_FILE}"` });
    const major = readUntrusted(join(job.host.home, VERSION_FILE))?.match(/(\d+)\.\d/)?.[1];
    const isSecond = Number(major) >= 2;
    if (isSecond && job.shareLogin) return { ...asked, ending: NO_SHARED_LOGIN };
    const { script, env } = isSecond ? prepareVersion2(job) : prepareVersion1(job);
    return job.run({ script, env: { ...switchesOf(job), ...env }, input: job.prompt });
  },

  reader: () => new OpencodeReader(),
};

function loginOf(model: string | undefined): Login {
  const { provider } = splitModel(model);
  const file = {
    ...SAVED_ENTRY,
    path: '.local/share/opencode/auth.json',
    moved: { variable: 'XDG_DATA_HOME', path: 'opencode/auth.json' },
    entry: provider,
  };
  const google = provider === 'google' && { keys: ['GOOGLE_GENERATIVE_AI_API_KEY'] };
  return { ...keyLoginOf(model), ...google, file };
}

function switchesOf({ shareLogin }: AgentJob): Record<string, string> {
  // Its own plugins are what uses a subscription's login.
  const disabled = shareLogin ? DISABLED : [...DISABLED, 'DEFAULT_PLUGINS'];
  return Object.fromEntries(disabled.map((feature) => [`OPENCODE_DISABLE_${feature}`, '1']));
}

function prepareVersion1(job: AgentJob): Pick<Command, 'script' | 'env'> {
  const config = { ...configOf(job, 1), plugin: [installPlugin1(job)] };
  const chosen = shellWords([...flag('-m', job.model), ...flag('--variant', job.effort)]);
  return {
    script: `${RUN} --log-level ERROR ${chosen}`,
    env: { OPENCODE_CONFIG_CONTENT: JSON.stringify(config) },
  };
}

/** Without --standalone, it would leave a server running, or use the user's own. */
function prepareVersion2(job: AgentJob): Pick<Command, 'script' | 'env'> {
  installPlugin2(job);
  // Our plugin names them too, but on stderr, which may be read after a call on stdout.
  if (job.mcp) job.record(JSON.stringify({ type: 'servers', names: Object.keys(job.mcp) }));
  const model = job.effort ? `${job.model}#${job.effort}` : job.model;
  return {
    script: `${RUN} --standalone ${shellWords(flag('-m', model))}`,
    env: { OPENCODE_CONFIG_CONTENT: JSON.stringify(configOf(job, 2)), OPENCODE_LOG_LEVEL: 'error' },
  };
}
