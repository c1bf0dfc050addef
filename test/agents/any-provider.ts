import { realpathSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { Bench } from '../rig/bench.ts';
import { ROOT } from '../rig/cli.ts';
import { NODE_22 } from '../rig/runner-project.ts';
import { KEY } from './clis.ts';
import { CODEX_PACKAGE } from './installs.ts';

const NEWER = join(ROOT, '.tools/newer-agents/node_modules/.bin');
/** opencode needs a ripgrep, and Codex comes with one. */
export const RIPGREP = join(CODEX_PACKAGE, 'codex-path');

export const OPENCODE_1 = {
  name: 'OpenCode 1',
  candidate: { agent: 'opencode' },
  version: /^1\./,
  useServer: { name: 'my-docs_look_up', input: {} },
  useSkill: { name: 'skill', input: { name: 'tidy' } },
};

export const OPENCODE_2 = {
  name: 'OpenCode 2',
  candidate: { agent: 'opencode' },
  bin: NEWER,
  version: /^2\./,
  useServer: { name: 'execute', input: { code: 'return await tools["my-docs"].look_up({})' } },
  useSkill: { name: 'skill', input: { id: 'tidy' } },
  delegate: { name: 'subagent', input: { agent: 'general', description: 'Part', prompt: 'Part' } },
};

export const PI = {
  name: 'Pi',
  get candidate() {
    return { agent: 'pi', mount: realpathSync(dirname(NODE_22)) };
  },
  bin: NEWER,
  version: /^1\./,
  useServer: { name: 'codemode', input: { code: 'return await tools.mcp__my_docs__look_up({})' } },
  useSkill: { name: 'read', input: { path: '.agents/skills/tidy/SKILL.md' } },
};

export const COPILOT = {
  name: 'Copilot',
  candidate: { agent: 'copilot' },
  bin: NEWER,
  version: /^1\.0\.\d+$/,
  useServer: { name: 'my-docs-look_up', input: {} },
  useSkill: { name: 'skill', input: { skill: 'tidy' } },
  delegate: {
    name: 'task',
    input: { agent_type: 'general-purpose', name: 'part', description: 'Part', prompt: 'Part' },
  },
};

/** A bench with a candidate of this CLI for each entry of `settings`, at the script of that name. */
export function benchOf(cli, server, settings) {
  const bench = Bench.oracleOnly({ sandbox: 'bubblewrap' });
  const path = [cli.bin ?? [], RIPGREP, process.env.PATH].flat().join(':');
  bench.env = { PATH: path, ANTHROPIC_API_KEY: KEY };
  for (const [key, own] of Object.entries(settings)) {
    const base_url = server && `${server.url}/${key}/v1`;
    const usual = { key, model: 'anthropic/claude-sonnet-4-6', timeout: '3m', base_url };
    bench.candidates.push({ ...usual, ...cli.candidate, ...own });
  }
  return bench;
}

export function shell({ tools }, command) {
  const name = tools.find((tool) => tool === 'bash' || tool === 'shell');
  return { name, input: { command, description: 'Run' } };
}

/** A script that runs one command, and then goes on as `next` does. */
export function runsThen(command, next = () => 'Done.') {
  return (turn) =>
    turn.results.length === 0 && turn.tools.length > 0 ? shell(turn, command) : next(turn);
}
