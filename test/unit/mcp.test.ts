import assert from 'node:assert/strict';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { test } from 'node:test';
import { comparisonText } from '../../bin/views/comparison.ts';
import { resolveAccess } from '../../domain/attempt/access.ts';
import { Recorder } from '../../domain/attempt/transcript.ts';
import { readCellState } from '../../domain/evidence/cell-state.ts';
import { mcpDigest } from '../../domain/evidence/mcp-digest.ts';
import { readComparison } from '../../domain/report/comparison.ts';
import { markdownReport } from '../../domain/report/formats/markdown.ts';
import { scopeOf } from '../../domain/report/scope.ts';
import { readReport } from '../../domain/report/summary.ts';
import { parseCandidates } from '../../manifest/parse-candidates.ts';
import { parseMcpFile } from '../../manifest/parse-mcp.ts';
import { loadBench, loadCells, storeAttempt, storeScored } from '../rig/ledger.ts';
import { scratch, write } from '../rig/repo.ts';

const CLAUDE = { agent: 'claude-code', command: undefined };
const SECRET = 'a-long-secret-value';

const reference = (name) => `\${${name}}`;

/** A cell of a bench that has these files, and a Claude Code candidate with these settings. */
async function cellWith(settings, files = {}, root = scratch()) {
  write(root, files);
  const [cell] = await loadCells({ root, candidate: { ...CLAUDE, ...settings } });
  return cell;
}

test('a file of servers is read as people save it', async () => {
  const text = `\uFEFF{ // Ours\r
    "mcpServers": {\r
      "a": { "type": "stdio", "command": "node", "args": ["a.mjs", 80], "autoApprove": [], },\r
      "b": { "type": "streamable-http", "url": "https://b.example/mcp" },\r
      "c": { "command": "old", "disabled": true }\r
    } }`;
  const files = { 'team/mcp.json': text, 'team/a.mjs': '' };
  const { candidate, bench } = await cellWith({ mcp: 'team/mcp.json' }, files);
  const script = join(bench.root, 'team/a.mjs');
  assert.deepEqual(candidate.mcp, {
    a: { command: 'node', args: [script, '80'], env: {} },
    b: { type: 'http', url: 'https://b.example/mcp', headers: {} },
  });
  assert.deepEqual(candidate.mount, [script]);
});

for (const [text, message] of [
  [
    '{\n"a": {"command": "x"\n"args": []}}',
    /^m\.json:3: not valid JSON \(comma expected\)\. Check/,
  ],
  ['', /^m\.json:1: not valid JSON/],
  ['[]', /^m\.json:1: this is not a set of MCP servers/],
  ['{"mcpServers": {\n"a": {}}}', /^m\.json:2: the MCP server a cannot be started\. Give it/],
  ['{"a": {"command": "x",\n"args": "y z"}}', /^m\.json:2: "args" must be a list/],
  ['{"a": {"command": "x",\n"arg": []}}', /^m\.json:2: unknown key "arg"\. Did you mean "args"/],
  ['{"a": {"url": "example.com"}}', /^m\.json:1: "url" is not an http/],
  ['{"a b": {"command": "x"}}', /^m\.json:1: "a b" cannot name an MCP server/],
]) {
  test(`a bad file is refused: ${message.source}`, () => {
    assert.throws(() => parseMcpFile(text, 'm.json'), { message });
  });
}

test('a bad server in the candidates file is refused at its line', () => {
  const text = 'candidates:\n  - key: a\n    agent: codex\n    mcp:\n      s:\n        args: [x]';
  const message = /^c\.yaml:5: the MCP server s cannot be started/;
  assert.throws(() => parseCandidates(text, 'c.yaml', ['codex']), { message });
});

test('an agent that takes no servers is refused them', async () => {
  const candidate = { mcp: { a: { command: 'x' } } };
  await assert.rejects(
    loadCells({ candidate }),
    /candidates\.yaml:1: mine: .* takes no MCP servers/,
  );
});

test('a folder that a server names is never mounted unasked', async () => {
  const mcp = { a: { command: 'files', args: ['.', '..', 'projects', 'candidates.yaml'] } };
  const { candidate } = await cellWith({ mcp });
  assert.deepEqual([candidate.mount, candidate.mcp.a.args], [[], mcp.a.args]);
});

function serversWith({ secret = SECRET, mode = 'fast', flag = '--all' } = {}) {
  return {
    a: { command: 'node', args: ['a.mjs', flag, '--token', secret], env: { MODE: mode } },
    b: { url: `https://b.example/mcp?api_key=${secret}`, headers: { Authorization: secret } },
  };
}

// This value is in users' paid attempts. If the test fails, fix the code and not the test.
test('the digest of servers never changes', async () => {
  const { candidate } = await cellWith({ mcp: serversWith() }, { 'a.mjs': '' });
  assert.equal(
    mcpDigest(candidate),
    '7522ac0f573eeca9834ad350cb09d92f4c3c4d215351a9f1d73fa7383c9fc41d',
  );
});

const MOVED = { 'new/m.json': JSON.stringify({ mcpServers: serversWith() }), 'new/a.mjs': 'one' };

for (const [title, settings, files, changed] of [
  ['a move to a file', { mcp: 'new/m.json' }, MOVED, []],
  ['a new secret', { mcp: serversWith({ secret: 'another-secret-value' }) }, {}, []],
  ['a new value of a variable', { mcp: serversWith({ mode: 'slow' }) }, {}, []],
  ['a machine that lacks the file', { mcp: 'absent.json' }, {}, []],
  ['a new argument', { mcp: serversWith({ flag: '--few' }) }, {}, ['mcp']],
  ['an edit to the script', { mcp: serversWith() }, { 'a.mjs': 'two' }, ['mount']],
]) {
  test(`after ${title}, an attempt is ${changed.length > 0 ? 'stale' : 'current'}`, async () => {
    const first = await cellWith({ mcp: serversWith() }, { 'a.mjs': 'one' });
    storeScored(first, 'solved');
    const state = readCellState(await cellWith(settings, files, first.bench.root));
    assert.deepEqual([state.changed, state.needsDrive], [changed, changed.length > 0]);
  });
}

test('a .mcp.json among the files gives servers, and adds nothing to the key', async () => {
  const files = { 'm.json': JSON.stringify({ mcpServers: serversWith() }), 'a.mjs': '' };
  const cell = await cellWith({ files: { '.mcp.json': 'm.json' } }, files);
  assert.deepEqual(Object.keys(cell.candidate.mcp), ['a', 'b']);
  const { inputs } = storeAttempt(cell).document('attempt.json').key;
  assert.deepEqual([inputs.mcp, inputs.mount], [undefined, undefined]);
});

test('a server gets its variables and its host, and its secrets are masked', async () => {
  const headers = { Authorization: `Bearer ${SECRET}`, 'X-Id': reference('MY_TOKEN') };
  const mcp = { b: { url: `https://${reference('NO_SUCH_HOST:-b.example')}/mcp`, headers } };
  const { candidate } = await cellWith({ mcp, env: { MY_TOKEN: 'from-a-variable' } });
  const access = await resolveAccess(candidate);
  assert.equal(access.mcp.b.headers['X-Id'], 'from-a-variable');
  assert.ok(access.hosts.includes('https://b.example'));
  assert.equal(access.secrets.mask(`${SECRET} from-a-variable`), '[masked] [masked]');
});

for (const [server, problem] of [
  [{ command: 'node', env: { A: reference('NO_SUCH_TOKEN') } }, /NO_SUCH_TOKEN is not set/],
  [{ command: 'no-such-server' }, /needs no-such-server, which is not on PATH/],
]) {
  test(`a drive is stopped where ${problem.source}`, async () => {
    const { candidate } = await cellWith({ mcp: { a: server } });
    assert.match((await resolveAccess(candidate)).problems.join('\n'), problem);
  });
}

test('the first use of a server outlasts the cut of a long transcript', () => {
  const folder = scratch();
  const reader = { read: (line) => [JSON.parse(line)], usage() {} };
  const recorder = new Recorder({ pathOf: (name) => join(folder, name) }, reader, (text) => text);
  const outputs = Array(6).fill({ type: 'output', text: 'x'.repeat(2 ** 19) });
  for (const event of [...outputs, { type: 'tool', name: 'find', server: 'a' }, ...outputs])
    recorder.add(Buffer.from(`${JSON.stringify(event)}\n`), 'stdout');
  recorder.close();
  assert.match(readFileSync(join(folder, 'transcript.jsonl'), 'utf8'), /"server":"a".*left out/s);
});

test('reports and comparisons count the attempts that used each server and skill', async () => {
  const matrix = await loadBench({ others: [{ key: 'plain' }], count: 3 });
  const given = { servers: ['a', 'idle'], skills: [{ folder: 'debug', name: 'debugging' }] };
  const steps = {
    b1: [{ server: 'a' }, { server: 'a' }, { skill: 'debugging' }],
    b2: [{ text: 'cat .agents/skills/debug/SKILL.md' }],
    b3: [{ type: 'output', text: 'skills/debug/SKILL.md' }, { text: 'cat my-debug/SKILL.md' }],
  };
  for (const cell of matrix.cells) {
    const entry = storeScored(cell, 'solved', cell.candidate.key === 'mine' ? { given } : {});
    const lines = steps[cell.bug.id].map((step) => JSON.stringify({ type: 'tool', ...step }));
    entry.add('transcript.jsonl', lines.join('\n'));
  }
  const scope = scopeOf(matrix, false);
  const report = readReport(scope);
  const rows = [
    { kind: 'mcp', name: 'a', used: 1, attempts: 3 },
    { kind: 'mcp', name: 'idle', used: 0, attempts: 3 },
    { kind: 'skill', name: 'debug', used: 2, attempts: 3 },
  ];
  const [mine, plain] = report.summary.candidates;
  assert.deepEqual([mine.tool_use, 'tool_use' in plain], [rows, false]);
  assert.match(
    report.summary.warnings.join(),
    /mine's MCP server idle was used in 0 of 3 attempts/,
  );
  assert.match(markdownReport(report), /mine +\| skill debug +\| used in 2 of 3 attempts/);
  const comparison = readComparison(scope, ...matrix.candidates);
  assert.deepEqual(
    comparison.tool_use,
    rows.map((row) => ({ candidate: 'mine', ...row })),
  );
  assert.match(
    comparisonText(comparison, { cells: 0 }, matrix),
    /mine's MCP server a was used in 1 of 3 attempts\.\n.*0 of 3 attempts, so these results/,
  );
});
