import { join } from 'node:path';
import type { Conversation, Reply, ToolCall } from '../../../adapters/model/reply.ts';
import { readUntrusted, textFile, writeFiles } from '../../../adapters/system/folders.ts';
import { quote } from '../../../adapters/text/shell.ts';
import type { Tools } from './clis.ts';

const NOTES = 'notes.txt';
const FILES = { [NOTES]: 'first draft\n', 'src/answer.md': 'lookup-word\n' };
const EDIT = { from: 'first draft', to: 'second draft' };

interface Step {
  ability: 'read' | 'search' | 'edit' | 'run a command';
  /** Best first. */
  calls: ToolCall[];
  /** No call holds what this looks for, so an error that repeats the call cannot pass. */
  hasWorked(result: string): boolean;
}

export interface FailedStep {
  ability: Step['ability'];
  result: string;
}

/** What the scripted model has a CLI do, and how that went. */
export class Exercise {
  /** Whether the CLI has sent the model anything. */
  wasAsked = false;
  /** What the CLI offered no known tool for. */
  unknownAbility: Step['ability'] | undefined;
  /** The models that it asked to do the work. An aside may go to a smaller one. */
  readonly models = new Set<string>();
  private results: string[] = [];
  private readonly steps: Step[];

  /** `host` is the workspace's folder on this machine, and `inside` where the CLI finds it. */
  constructor(tools: Tools, host: string, inside: string) {
    const files = Object.entries(FILES).map(([path, text]) => [path, textFile(text)] as const);
    writeFiles(host, new Map(files));
    this.steps = stepsOf(tools, host, inside);
  }

  reply({ model, tools, results }: Conversation): Reply {
    this.wasAsked = true;
    if (model && tools.length > 0) this.models.add(model);
    // A request with no tools is an aside, such as for a title.
    const call = tools.length > 0 ? this.nextCall(tools, results) : undefined;
    const usage = { input: 1, read: 0, output: 1 };
    return { id: String(results.length + 1), content: call ?? 'Done.', usage };
  }

  get isComplete(): boolean {
    return this.results.length >= this.steps.length;
  }

  /** The first step that the CLI tried, and that did not work. */
  findFailure(): FailedStep | undefined {
    for (const [index, { ability, hasWorked }] of this.steps.entries()) {
      const result = this.results[index];
      if (result !== undefined && !hasWorked(result)) return { ability, result };
    }
    return undefined;
  }

  private nextCall(offered: string[], results: string[]): ToolCall | undefined {
    this.results = results;
    const step = this.steps[results.length];
    const call = step?.calls.find(({ name }) => offered.includes(name));
    if (!call) this.unknownAbility = step?.ability;
    return call;
  }
}

function stepsOf(tools: Tools, host: string, inside: string): Step[] {
  const notes = join(inside, NOTES);
  const orShell = (own: ToolCall[] | undefined, command: string): ToolCall[] => [
    ...(own ?? []),
    ...tools.shell(command),
  ];
  return [
    {
      ability: 'run a command',
      calls: tools.shell(`tr a-z A-Z < ${NOTES}`),
      hasWorked: (result) => result.includes(EDIT.from.toUpperCase()),
    },
    {
      ability: 'read',
      calls: orShell(tools.read?.(notes), `cat ${NOTES}`),
      hasWorked: (result) => result.includes(EDIT.from),
    },
    {
      ability: 'search',
      calls: orShell(tools.grep?.('lookup-word'), 'grep -rl lookup-word .'),
      hasWorked: (result) => result.includes('answer.md'),
    },
    {
      ability: 'search',
      calls: orShell(tools.glob?.('**/*.md'), "find . -name '*.md'"),
      hasWorked: (result) => result.includes('answer.md'),
    },
    {
      ability: 'edit',
      calls: orShell(tools.edit({ path: notes, ...EDIT }), `echo ${quote(EDIT.to)} > ${NOTES}`),
      hasWorked: () => readUntrusted(join(host, NOTES))?.trim() === EDIT.to,
    },
  ];
}
