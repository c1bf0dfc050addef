import { shellWords } from '../../shell.ts';
import { type Agent, flag } from '../agent.ts';
import { installPlugin } from './plugin.ts';
import { OpencodeReader } from './reader.ts';

/** For any other provider, the candidate names its key in `env` and its host in `allow_hosts`. */
const PROVIDERS: Record<string, { key: string; host: string }> = {
  anthropic: { key: 'ANTHROPIC_API_KEY', host: 'api.anthropic.com' },
  openai: { key: 'OPENAI_API_KEY', host: 'api.openai.com' },
  google: { key: 'GOOGLE_GENERATIVE_AI_API_KEY', host: 'generativelanguage.googleapis.com' },
  openrouter: { key: 'OPENROUTER_API_KEY', host: 'openrouter.ai' },
  opencode: { key: 'OPENCODE_API_KEY', host: 'opencode.ai' },
};

const FLAGS = 'run --format json --auto --title bakeoff --print-logs --log-level ERROR';
const DISABLED = ['AUTOUPDATE', 'MODELS_FETCH', 'LSP_DOWNLOAD', 'DEFAULT_PLUGINS', 'CLAUDE_CODE'];

export const opencode: Agent = {
  name: 'opencode',
  metering: 'cost',

  async needs({ model }) {
    const known = PROVIDERS[providerOf(model)];
    return {
      programs: ['opencode'],
      hosts: known ? [`${known.host}:443`] : [],
      login: {
        keys: known ? [known.key] : [],
        subscriptions: [],
        file: '.local/share/opencode/auth.json',
      },
      problems: model?.includes('/')
        ? []
        : ['opencode needs a model with its provider. Write it as provider/model.'],
    };
  },

  drive(job) {
    const provider = job.baseUrl
      ? { [providerOf(job.model)]: { options: { baseURL: job.baseUrl } } }
      : {};
    const config = {
      share: 'disabled',
      snapshot: false,
      provider,
      plugin: [installPlugin(job)],
      permission: { webfetch: 'deny', websearch: 'deny' },
    };
    const env = Object.fromEntries(DISABLED.map((feature) => [`OPENCODE_DISABLE_${feature}`, '1']));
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

function providerOf(model: string | undefined): string {
  return model?.split('/')[0] ?? '';
}
