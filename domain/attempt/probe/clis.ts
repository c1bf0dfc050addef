import { providerOf, splitModel } from '../../../adapters/agents/providers.ts';
import type { ToolCall } from '../../../adapters/model/reply.ts';

/** A change of one whole line. */
export interface LineEdit {
  path: string;
  from: string;
  to: string;
}

/**
 * The calls by which a CLI may do each thing, best first. Which tools it offers depends on its
 * version and its model. Where it has none of its own for a thing, its shell is used.
 */
export interface Tools {
  shell(command: string): ToolCall[];
  edit(edit: LineEdit): ToolCall[];
  read?(path: string): ToolCall[];
  grep?(pattern: string): ToolCall[];
  glob?(pattern: string): ToolCall[];
}

/** How a CLI is pointed at the scripted model. */
export interface Connection {
  /** The variable that takes the dummy key. */
  keyVariable: string;
  /** What it expects at the end of a base URL. */
  basePath: string;
  /** The candidate's model under another provider, where its own cannot be scripted. */
  model?: string;
}

export interface ProbedCli {
  connection(model: string | undefined): Connection;
  tools: Tools;
  /** Remedies for the faults that it is known for, by how they show. */
  remedies?: { sign: RegExp; remedy: string }[];
}

const claudeCode: ProbedCli = {
  connection: () => ({ keyVariable: 'ANTHROPIC_API_KEY', basePath: '' }),
  tools: {
    shell: (command) => [{ name: 'Bash', input: { command } }],
    edit: ({ path, from, to }) => [
      { name: 'Edit', input: { file_path: path, old_string: from, new_string: to } },
    ],
    read: (path) => [{ name: 'Read', input: { file_path: path } }],
    grep: (pattern) => [{ name: 'Grep', input: { pattern } }],
    glob: (pattern) => [{ name: 'Glob', input: { pattern } }],
  },
};

/** The longest that Codex will wait for a command before it answers without the output. */
const CODEX_WAIT_MS = 30_000;

const codex: ProbedCli = {
  connection: () => ({ keyVariable: 'CODEX_API_KEY', basePath: '/v1' }),
  tools: {
    shell: (cmd) => codexCalls('exec_command', { cmd, yield_time_ms: CODEX_WAIT_MS }),
    edit: (edit) => codexCalls('apply_patch', patchOf(edit)),
  },
  remedies: [
    {
      sign: /code.mode.host/i,
      remedy: 'Install Codex again, whole: this model needs codex-code-mode-host beside codex.',
    },
  ],
};

const gemini: ProbedCli = {
  connection: () => ({ keyVariable: 'GEMINI_API_KEY', basePath: '' }),
  tools: {
    shell: (command) => [{ name: 'run_shell_command', input: { command } }],
    edit: ({ path, from, to }) => [
      {
        name: 'replace',
        input: { file_path: path, instruction: 'Edit', old_string: from, new_string: to },
      },
    ],
    read: (path) => [{ name: 'read_file', input: { file_path: path } }],
    grep: (pattern) =>
      ['grep_search', 'search_file_content'].map((name) => ({ name, input: { pattern } })),
    glob: (pattern) => [{ name: 'glob', input: { pattern } }],
  },
};

const opencode: ProbedCli = {
  connection(model) {
    const { provider, id } = splitModel(model);
    if (provider === 'anthropic' || provider === 'openai') return connectionOf(model);
    if (provider === 'google')
      return { ...connectionOf(model), keyVariable: 'GOOGLE_GENERATIVE_AI_API_KEY' };
    // Its catalogue has providers whose API the scripted model does not speak.
    return { ...connectionOf(model), model: `scripted/${id}` };
  },
  tools: {
    shell: (command) =>
      ['bash', 'shell'].map((name) => ({ name, input: { command, description: 'Run' } })),
    edit: (edit) => [
      {
        name: 'edit',
        input: { ...bothPaths(edit.path), oldString: edit.from, newString: edit.to },
      },
      ...['apply_patch', 'patch'].map((name) => ({ name, input: { patchText: patchOf(edit) } })),
    ],
    read: (path) => [{ name: 'read', input: bothPaths(path) }],
    grep: (pattern) => [{ name: 'grep', input: { pattern } }],
    glob: (pattern) => [{ name: 'glob', input: { pattern } }],
  },
  remedies: [
    {
      sign: /^cannot search/,
      remedy: "Install ripgrep, so that rg is on your PATH, or in the project's image.",
    },
  ],
};

const pi: ProbedCli = {
  connection: connectionOf,
  tools: {
    shell: (command) => [{ name: 'bash', input: { command } }],
    edit: ({ path, from, to }) => [
      { name: 'edit', input: { path, edits: [{ oldText: from, newText: to }] } },
    ],
    read: (path) => [{ name: 'read', input: { path } }],
  },
  remedies: [
    {
      sign: /^cannot start: SyntaxError/,
      remedy: 'Pi needs Node 22.19 or later. Run bakeoff with that Node.',
    },
  ],
};

const copilot: ProbedCli = {
  connection: connectionOf,
  tools: {
    shell: (command) => [{ name: 'bash', input: { command, description: 'Run' } }],
    edit: (edit) => [
      { name: 'edit', input: { path: edit.path, old_str: edit.from, new_str: edit.to } },
      { name: 'apply_patch', input: patchOf(edit) },
    ],
    read: (path) => [{ name: 'view', input: { path } }],
    grep: (pattern) => ['grep', 'rg'].map((name) => ({ name, input: { pattern } })),
    glob: (pattern) => [{ name: 'glob', input: { pattern } }],
  },
};

/** By the name of the agent. */
export const PROBED_CLIS = new Map<string, ProbedCli>([
  ['claude-code', claudeCode],
  ['codex', codex],
  ['gemini', gemini],
  ['opencode', opencode],
  ['pi', pi],
  ['copilot', copilot],
]);

export function hasProbe(agent: string): boolean {
  return PROBED_CLIS.has(agent);
}

/** For a CLI that takes provider/model. */
function connectionOf(model: string | undefined): Connection {
  const basePath = splitModel(model).provider === 'google' ? '/v1beta' : '/v1';
  return { keyVariable: providerOf(model)?.key ?? 'OPENAI_API_KEY', basePath };
}

/** OpenCode 1 takes the first name, and 2 the second. Each ignores the other. */
function bothPaths(path: string): object {
  return { filePath: path, path };
}

/** Most of Codex's models reach a tool only through JavaScript, which a second program runs. */
function codexCalls(name: string, input: ToolCall['input']): ToolCall[] {
  const code = `text(await tools.${name}(${JSON.stringify(input)}));`;
  return [
    { name, input },
    { name: 'exec', input: code },
  ];
}

function patchOf({ path, from, to }: LineEdit): string {
  const lines = [`*** Update File: ${path}`, '@@', `-${from}`, `+${to}`];
  return ['*** Begin Patch', ...lines, '*** End Patch'].join('\n');
}
