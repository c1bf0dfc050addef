import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { GUEST_FOLDER } from '../../guest-folder.ts';
import { textFile, writeFiles } from '../../system/folders.ts';
import { shellWords } from '../../text/shell.ts';
import { type Agent, type AgentJob, flag } from '../agent.ts';
import { hostsOf, loginOf, providerConfigOf } from './providers.ts';
import { OpencodeReader } from './reader.ts';

const FLAGS = 'run --format json --auto --title bakeoff --print-logs --log-level ERROR';
const DISABLED = ['AUTOUPDATE', 'MODELS_FETCH', 'LSP_DOWNLOAD', 'CLAUDE_CODE'];

const PLUGIN = 'opencode-plugin.mjs';

export const opencode: Agent = {
  name: 'opencode',
  package: 'opencode-ai',
  metering: 'cost',

  async needs(settings) {
    const { model } = settings;
    return {
      programs: ['opencode'],
      hosts: hostsOf(settings),
      login: loginOf(model),
      problems: model?.includes('/')
        ? []
        : ['opencode needs a model with its provider. Write it as provider/model.'],
    };
  },

  drive(job) {
    const config = {
      share: 'disabled',
      snapshot: false,
      provider: providerConfigOf(job),
      plugin: [installPlugin(job)],
      permission: { webfetch: 'deny', websearch: 'deny' },
    };
    // Its own plugins are what uses a subscription's login.
    const disabled = job.shareLogin ? DISABLED : [...DISABLED, 'DEFAULT_PLUGINS'];
    const env = Object.fromEntries(disabled.map((feature) => [`OPENCODE_DISABLE_${feature}`, '1']));
    const chosen = shellWords([...flag('-m', job.model), ...flag('--variant', job.effort)]);
    const script = `exec opencode ${FLAGS} ${chosen}`;
    return job.run({
      script,
      env: { ...env, OPENCODE_CONFIG_CONTENT: JSON.stringify(config) },
      input: job.prompt,
    });
  },

  reader: () => new OpencodeReader(),
};

/** Puts our plugin where opencode can load it, and gives its URL there. */
function installPlugin({ host, inside }: AgentJob): string {
  const source = readFileSync(join(GUEST_FOLDER, PLUGIN), 'utf8');
  writeFiles(host.io, new Map([[PLUGIN, textFile(source)]]));
  // Before it loads any plugin, opencode downloads a library for plugins unless that seems to be
  // installed. Ours does not use it.
  const lock = { packages: { '': { dependencies: { '@opencode-ai/plugin': '*' } } } };
  const files = new Map([
    ['.config/opencode/package-lock.json', textFile(JSON.stringify(lock))],
    ['.config/opencode/node_modules/.keep', textFile('')],
  ]);
  writeFiles(host.home, files);
  return pathToFileURL(join(inside.io, PLUGIN)).href;
}
