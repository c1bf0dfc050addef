// One drive for each CLI shows that it gets a server and a skill, and which files it reads.
import assert from 'node:assert/strict';
import { once } from 'node:events';
import { readFileSync } from 'node:fs';
import { createServer } from 'node:http';
import { extname, join } from 'node:path';
import { json } from 'node:stream/consumers';
import { test } from 'node:test';
import { FILES_READ, SPECIAL_PATHS } from '../../adapters/agents/workspace-files.ts';
import { listFiles } from '../../adapters/system/folders.ts';
import { Bench, FIX, OUT, states } from '../rig/bench.ts';
import { needs, ROOT } from '../rig/cli.ts';
import { COPILOT, OPENCODE_1, OPENCODE_2, PI, RIPGREP } from './any-provider.ts';
import { CLIS, KEY } from './clis.ts';
import { modelServer, shell } from './model-server.ts';

const SECRET = 'Otter7-of-some-length';

const CALLS = {
  'claude-code': {
    useServer: { name: 'mcp__my-docs__look_up', input: {} },
    useSkill: { name: 'Skill', input: { skill: 'tidy' } },
  },
  codex: {
    useServer: { namespace: 'mcp__my_docs', name: 'look_up', input: {} },
    useSkill: { name: 'exec_command', input: { cmd: 'cat .agents/skills/tidy/SKILL.md' } },
  },
  gemini: {
    useServer: { name: 'mcp_my-docs_look_up', input: {} },
    useSkill: { name: 'activate_skill', input: { name: 'tidy' } },
  },
};

const SUBJECTS = [
  ...CLIS.filter(({ agent }) => CALLS[agent]).map(({ agent, model, variable, path }) => ({
    name: agent,
    candidate: { agent, model },
    env: { [variable]: KEY },
    path,
    ...CALLS[agent],
  })),
  ...[OPENCODE_1, OPENCODE_2, PI, COPILOT].map((cli) => ({
    ...cli,
    candidate: { model: 'anthropic/claude-sonnet-4-6', ...cli.candidate },
    env: {
      ANTHROPIC_API_KEY: KEY,
      PATH: [cli.bin ?? [], RIPGREP, process.env.PATH].flat().join(':'),
    },
    path: '/v1',
  })),
];

/** With these two, no CLI would show that it reads AGENTS.md. */
const NOT_PLANTED = ['AGENTS.override.md', 'CLAUDE.local.md'];
const PLACES = [...new Set([...SPECIAL_PATHS.instructions, ...SPECIAL_PATHS.skills])].filter(
  (place) => !NOT_PLANTED.includes(place),
);

function skillText(name) {
  return `---\nname: ${name}\ndescription: For ${name}\n---\nDo it well.\n`;
}

function markOf(place) {
  return `mark-${PLACES.indexOf(place)}-end`;
}

/** A file in the place, whose mark is in a request if the CLI reads it. */
function plantedAt(place) {
  const mark = markOf(place);
  if (SPECIAL_PATHS.skills.includes(place)) {
    // Gemini lists the names of folders, whatever they hold, so the mark is not the folder's name.
    return [`${place}/own-${PLACES.indexOf(place)}/SKILL.md`, skillText(mark)];
  }
  const isFile = extname(place) === '.md' || !place.includes('/');
  return isFile
    ? [place, mark]
    : [`${place}/a.instructions.md`, `---\napplyTo: "**"\n---\n${mark}`];
}

/** A server at an address. `tokens` has what each request was authorised by. */
async function remoteServer() {
  const tokens = new Set();
  const server = createServer(async (request, response) => {
    if (request.method !== 'POST') return response.writeHead(405).end();
    tokens.add(request.headers.authorization);
    const { id, params } = await json(request);
    if (id === undefined) return response.writeHead(202).end();
    const serverInfo = { name: 'idle', version: '1' };
    const tools = [{ name: 'rest', description: 'Rests', inputSchema: { type: 'object' } }];
    const { protocolVersion } = params ?? {};
    const result = { protocolVersion, capabilities: { tools: {} }, serverInfo, tools };
    response.writeHead(200, { 'content-type': 'application/json' });
    response.end(JSON.stringify({ jsonrpc: '2.0', id, result }));
  });
  await once(server.listen(0, '127.0.0.1').unref(), 'listening');
  return { url: `http://127.0.0.1:${server.address().port}/mcp`, tokens };
}

function benchOf({ candidate, env, path }, url, remoteUrl) {
  const files = Object.fromEntries(PLACES.map(plantedAt));
  const bench = Bench.oracleOnly({ sandbox: 'bubblewrap', files });
  const server = {
    type: 'stdio',
    command: 'node',
    args: ['server.mjs'],
    env: { WORD: `\${WORD}` },
  };
  const idle = { url: remoteUrl, headers: { Authorization: `Bearer \${WORD}` } };
  bench.write({
    'team/mcp.json': JSON.stringify({ mcpServers: { 'my-docs': server, idle } }),
    'team/server.mjs': readFileSync(join(ROOT, 'test/rig/mcp-server.mjs'), 'utf8'),
    'skills/tidy/SKILL.md': skillText('tidy'),
    'skills/unused/SKILL.md': skillText('unused'),
  });
  const [folder] = FILES_READ.get(candidate.agent).skills.toSorted();
  const tuned = { mcp: 'team/mcp.json', files: { [folder]: 'skills' } };
  bench.candidates.push({ key: 'mine', base_url: `${url}/mine${path}`, ...candidate, ...tuned });
  bench.env = { ...env, WORD: SECRET };
  return bench;
}

for (const subject of SUBJECTS) {
  test(`${subject.name} with servers and skills`, needs('bwrap'), async (t) => {
    const script = (turn) =>
      (turn.tools.length > 0 &&
        [subject.useServer, subject.useSkill, shell(turn, FIX)][turn.results.length]) ||
      'Done.';
    const server = await modelServer({ mine: script });
    const remote = await remoteServer();
    const bench = benchOf(subject, server.url, remote.url);
    const result = await bench.runAll();
    const sent = server.requestsTo('mine').map(({ body }) => body);

    await t.test('the server answers with its secret, which is not stored', () => {
      assert.deepEqual(states(result), { 'b1 mine': 'solved' }, bench.attempt('mine').reason);
      assert.ok(
        sent.at(-1).includes(`The word is ${SECRET}`),
        bench.attempt('mine', { file: 'transcript.jsonl' }),
      );
      for (const file of listFiles(bench.path('.artifacts/attempts')))
        assert.ok(!bench.read(`.artifacts/attempts/${file}`).includes(SECRET), file);
    });

    await t.test('a server at an address is reached, with its header', () => {
      assert.deepEqual([...remote.tokens], [`Bearer ${SECRET}`]);
    });

    await t.test('the report counts what was used', () => {
      const [{ tool_use: rows }] = bench.readJson(`${OUT}/report/summary.json`).candidates;
      assert.deepEqual(
        rows.map(({ name, used, attempts }) => `${name} ${used}/${attempts}`),
        ['idle 0/1', 'my-docs 1/1', 'tidy 1/1', 'unused 0/1'],
      );
      assert.match(bench.read(`${OUT}/report/report.html`), /used in 0 of 1 attempt/);
    });

    await t.test('it reads the files that bakeoff takes it to read, and no others', () => {
      const { instructions, skills, hiddenBy = {} } = FILES_READ.get(subject.candidate.agent);
      const isRead = (place) =>
        [...instructions, ...skills].includes(place) &&
        !hiddenBy[place]?.some((other) => PLACES.includes(other));
      const seen = PLACES.filter((place) => sent.some((body) => body.includes(markOf(place))));
      assert.deepEqual(seen, PLACES.filter(isRead));
    });
  });
}
