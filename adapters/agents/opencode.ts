import type { Exit } from '../process.ts';
import { shellWords } from '../shell.ts';
import { type Agent, type Ending, flag, type TranscriptEvent, type Usage } from './agent.ts';
import { StreamReader, sumOfCalls } from './stream-reader.ts';

/** For any other provider, the candidate names its key in `env` and its host in `allow_hosts`. */
const PROVIDERS: Record<string, { key: string; host: string }> = {
  anthropic: { key: 'ANTHROPIC_API_KEY', host: 'api.anthropic.com' },
  openai: { key: 'OPENAI_API_KEY', host: 'api.openai.com' },
  google: { key: 'GOOGLE_GENERATIVE_AI_API_KEY', host: 'generativelanguage.googleapis.com' },
  openrouter: { key: 'OPENROUTER_API_KEY', host: 'openrouter.ai' },
  opencode: { key: 'OPENCODE_API_KEY', host: 'opencode.ai' },
};

const FLAGS = 'run --format json --auto --pure --title bakeoff --print-logs --log-level ERROR';
const DISABLED = ['AUTOUPDATE', 'MODELS_FETCH', 'LSP_DOWNLOAD', 'DEFAULT_PLUGINS', 'CLAUDE_CODE'];
const FAILURES_BEFORE_GIVING_UP = 3;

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

interface Step {
  cost: number;
  tokens: {
    input: number;
    output: number;
    reasoning: number;
    cache: { read: number; write: number };
  };
}

type Line =
  | { type: 'text'; part: { text: string } }
  | { type: 'tool_use'; part: { tool: string; state: { input: object; output?: string } } }
  | { type: 'step_finish'; part: Step }
  | { type: 'error'; error: { name: string; data?: { message?: string } } };

class OpencodeReader extends StreamReader<Line> {
  private readonly steps: Step[] = [];
  private failures: string[] = [];

  /** It gives a cost of 0 for a model whose price it does not know. */
  usage(): Usage | undefined {
    const calls = this.steps.map(({ tokens }) => ({
      ...tokens.cache,
      input: tokens.input,
      output: tokens.output + tokens.reasoning,
    }));
    const cost = this.steps.reduce((sum, step) => sum + step.cost, 0);
    return calls.length > 0 ? sumOfCalls(calls, cost || null) : undefined;
  }

  /** It has no setting for retries, which take over a minute. Only its log tells of them. */
  givesUp(): Ending | undefined {
    const reason = this.failures.at(FAILURES_BEFORE_GIVING_UP - 1);
    return reason ? { kind: this.hasSpoken() ? 'interrupted' : 'blocked', reason } : undefined;
  }

  /** It has no final event. */
  override ending(exit: Exit, changedFiles: boolean): Ending {
    if (exit.code === 0 && !this.outcome) this.finish();
    return super.ending(exit, changedFiles);
  }

  protected take(line: Line): TranscriptEvent[] {
    if (line.type === 'error') return this.fail(line.error.data?.message ?? line.error.name);
    if (line.type === 'text') return [{ type: 'message', text: line.part.text }];
    if (line.type === 'step_finish') {
      this.steps.push(line.part);
      this.failures = [];
    }
    if (line.type !== 'tool_use') return [];
    const { tool: name, state } = line.part;
    return [
      { type: 'tool', name, text: JSON.stringify(state.input) },
      { type: 'output', text: state.output ?? '' },
    ];
  }

  protected override takeText(text: string): TranscriptEvent[] {
    if (!text.includes('stream error')) return super.takeText(text);
    const cause = text.match(/error[\w.]*="([^"]+)"/)?.[1] ?? 'see stream.log';
    const failure = `the provider keeps failing: ${cause}`.slice(0, 300);
    this.failures.push(failure);
    return [{ type: 'error', text: failure }];
  }
}
