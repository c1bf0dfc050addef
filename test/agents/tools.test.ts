import assert from 'node:assert/strict';
import { describe, test } from 'node:test';
import { states } from '../rig/bench.ts';
import { needs } from '../rig/cli.ts';
import { benchFor, CLIS } from './clis.ts';
import { eventsOf, lookUpServers } from './look-up-servers.ts';
import { modelServer } from './model-server.ts';

const [CLAUDE, CODEX, GEMINI] = CLIS;

/** It has characters that a shell, TOML or a CLI's own variables could spoil. */
const TOKEN = `a$b"c'-of-some-length`;

/** How each CLI's model calls a server's tool, and loads a skill. Codex has no tool for that. */
const CASES = [
  {
    cli: CLAUDE,
    lookUp: (server) => ({ name: `mcp__${server}__look_up`, input: {} }),
    skill: { folder: '.claude', call: { name: 'Skill', input: { skill: 'tidy' } } },
  },
  { cli: CODEX, lookUp: (server) => ({ namespace: `mcp__${server}`, name: 'look_up', input: {} }) },
  {
    cli: GEMINI,
    lookUp: (server) => ({ name: `mcp_${server}_look_up`, input: {} }),
    skill: { folder: '.gemini', call: { name: 'activate_skill', input: { name: 'tidy' } } },
  },
];

describe('the transcript names each MCP server and skill that is used', { concurrency: 2 }, () => {
  for (const { cli, lookUp, skill } of CASES) {
    test(cli.agent, needs('bwrap', cli.program), async () => {
      const calls = [lookUp('docs'), lookUp('docs_site'), skill?.call];
      const server = await modelServer({ uses: ({ results }) => calls[results.length] ?? 'Done.' });
      const files = skill && { [`${skill.folder}/skills/tidy/SKILL.md`]: 'tidy.md' };
      const bench = benchFor(cli, server, { uses: { files } });
      bench.write({ 'tidy.md': '---\nname: tidy\ndescription: Tidies.\n---\nTidy up.\n' });
      Object.assign(bench.candidates[0], await lookUpServers(bench, TOKEN));
      const result = await bench.approve();
      assert.deepEqual(states(result), { 'b1 uses': 'failed' }, result.stderr);

      const used = eventsOf(bench, 'uses', 'tool').map((event) => event.server ?? event.skill);
      assert.deepEqual(used, ['docs', 'docs_site', ...(skill ? ['tidy'] : [])]);
      const outputs = eventsOf(bench, 'uses', 'output').map(({ text }) => text);
      assert.deepEqual(
        outputs.filter((text) => text.startsWith('Found')),
        ['Found by stdio, with the token', 'Found by http, with the token'],
      );
    });
  }
});
