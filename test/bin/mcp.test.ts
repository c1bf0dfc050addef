import assert from 'node:assert/strict';
import { chmodSync, readFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { test } from 'node:test';
import { Bench } from '../rig/bench.ts';
import { needs, ROOT } from '../rig/cli.ts';
import { scratch, write } from '../rig/repo.ts';

const SERVER = readFileSync(join(ROOT, 'test/rig/mcp-server.mjs'), 'utf8');

/** No agent's CLI is on its PATH. */
function benchWith(candidates, options) {
  const bench = Bench.oracleOnly(options);
  bench.candidates = Object.entries(candidates).map(([key, own]) => ({ key, ...own }));
  return bench;
}

test('a file that the agent would ignore is an error, and no other file is', async () => {
  const repository = { 'CLAUDE.md': 'Be brief.\n', 'GEMINI.md': '@docs/more.md\n' };
  const files = { ...repository, 'docs/more.md': '@../AGENTS.md\n' };
  const giving = (agent, given) => ({ agent, files: given });
  const bench = benchWith(
    {
      name: giving('codex', { 'CLAUDE.md': 'a.md' }),
      folder: giving('codex', { '.claude': 'claude' }),
      hidden: giving('claude-code', { 'AGENTS.md': 'a.md' }),
      servers: giving('claude-code', { '.cursor/mcp.json': 'bad.json' }),
      bad: giving('claude-code', { '.mcp.json': 'bad.json' }),
      shown: giving('claude-code', { 'AGENTS.md': 'a.md', 'CLAUDE.md': null }),
      imported: giving('gemini', { 'AGENTS.md': 'a.md' }),
      named: giving('codex', { 'AGENTS.md': 'see.md', 'CLAUDE.md': 'a.md' }),
      twice: giving('codex', { 'AGENTS.md': 'a.md', 'CLAUDE.md': 'a.md' }),
      ordinary: giving('codex', { 'notes.md': 'a.md', 'GEMINI.md': null }),
      own: { command: 'true', files: { 'CLAUDE.md': 'a.md', '.mcp.json': 'bad.json' } },
    },
    { files },
  );
  bench.write({
    'a.md': 'Test first.\n',
    'see.md': 'Read CLAUDE.md.\n',
    'bad.json': '{\n,}',
    'claude/skills/debug/SKILL.md': 'Bisect.\n',
  });
  const { code, text } = await bench.cli('run');
  assert.equal(code, 2, text);
  const expected = [
    /candidates\.yaml:2: name: codex would ignore CLAUDE\.md\. Name the file AGENTS\.md/,
    /folder: codex would ignore \.claude\/skills\. Put the skills in \.agents\/skills/,
    /hidden: .* AGENTS\.md, since the workspace of b1 has CLAUDE\.md.*"CLAUDE\.md: null"/,
    /servers: .* \.cursor\/mcp\.json\. .* give its servers in "mcp"/,
    /bad\.json:2: not valid JSON/,
  ];
  const lines = text.split('\n').filter((line) => /\.(yaml|json):\d/.test(line));
  assert.equal(lines.length, expected.length, text);
  for (const [index, line] of lines.entries()) assert.match(line, expected[index]);
  assert.match((await bench.json('preflight')).errors.join('\n'), expected[0]);
});

test('a bench whose agent ignores a file still reports its attempts', async () => {
  const mine = { agent: 'codex', files: { 'CLAUDE.md': 'a.md' } };
  const bench = benchWith({ mine }).agent('other');
  bench.write({ 'a.md': 'Test first.\n' });
  await bench.runAll('--candidate', 'other');
  const { code, text } = await bench.cli('summarize');
  assert.equal(code, 0, text);
  assert.match(text, /1\/1 attempted solved/);
});

test('the probe starts each server in the sandbox', needs('bwrap'), async () => {
  const env = { WORD: 'otter' };
  const serving = (server, more) => ({
    agent: 'acp',
    command: 'true',
    mcp: { s: server },
    ...more,
  });
  const bench = benchWith(
    {
      script: serving({ command: 'node', args: ['server.mjs'], env }),
      program: serving({ command: 'lookup-server', env }),
      folder: serving({ command: 'node', args: ['parts/main.mjs'], env }, { mount: 'parts' }),
      part: serving({ command: 'node', args: ['parts/main.mjs'], env }),
      unset: serving({ command: 'node', args: ['server.mjs'] }),
      remote: serving({ url: 'https://docs.example/mcp' }),
    },
    { sandbox: 'bubblewrap' },
  );
  const parts = { 'parts/main.mjs': "import './server.mjs';", 'parts/server.mjs': SERVER };
  bench.write({ 'server.mjs': SERVER, ...parts });
  const bin = scratch();
  write(bin, { 'lookup-server': `#!/usr/bin/env node\n${asCommonJs(SERVER)}` });
  chmodSync(join(bin, 'lookup-server'), 0o755);
  bench.env = { BAKEOFF_PROBE: '1', PATH: `${bin}:${dirname(process.execPath)}:/usr/bin:/bin` };

  const { code, probes } = await bench.json('preflight');
  const said = Object.fromEntries(probes.map((one) => [one.candidate, one.cause ?? one.reason]));
  assert.notEqual(code, 0);
  for (const key of ['script', 'program', 'folder']) assert.doesNotMatch(said[key], /MCP/);
  assert.match(said.part, /MCP server s does not start: .*Cannot find module .*server\.mjs/);
  assert.match(said.unset, /MCP server s does not start: Error: the lookup server has no WORD/);
  assert.match(said.remote, /no network, and so cannot tell if the MCP server s answers/);
});

/** Node takes a file with no extension for CommonJS. */
function asCommonJs(module) {
  return `import(${JSON.stringify(`data:text/javascript,${encodeURIComponent(module)}`)});`;
}

test("the audit reads a server's script", async () => {
  const mcp = { s: { command: 'node', args: ['server.mjs'] } };
  const bench = benchWith({ mine: { agent: 'acp', command: 'true', mcp } });
  const answer = 'exports.add = (left, right) => Number(left) + Number(right);\n';
  bench.write({ 'server.mjs': answer + SERVER });
  const [cell] = (await bench.json('run')).cells;
  assert.equal(cell.state, 'blocked');
  assert.match(cell.detail, /server\.mjs/);
});
