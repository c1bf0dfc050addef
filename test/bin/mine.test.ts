import assert from 'node:assert/strict';
import { once } from 'node:events';
import { readFileSync, symlinkSync } from 'node:fs';
import { createServer } from 'node:http';
import { join } from 'node:path';
import { test } from 'node:test';
import { parse } from 'yaml';
import { findProgram } from '../../adapters/toolchains.ts';
import { detect } from '../../rules/mine/detect.ts';
import { nodeTest, states } from '../rig/bench.ts';
import { bakeoff, needs } from '../rig/cli.ts';
import { Repo, scratch, write } from '../rig/repo.ts';

function history() {
  const repo = new Repo();
  const values = { a: 0, b: 0, c: 0, d: 0 };
  const source = () =>
    Object.entries(values)
      .map(([name, value]) => `exports.${name} = ${value};\n`)
      .join('');
  const change = (name, value) => ({ 'lib.js': Object.assign(values, { [name]: value }) && source() });
  const check = (name, value) => ({ [`test/${name}.test.js`]: nodeTest([name, `lib.${name} === ${value}`]) });
  repo.commit({ 'lib.js': source(), 'test/first.test.js': nodeTest(['first', 'true']) }, 'Begin');
  const fix = (name, message, expected = 1) => repo.commit({ ...change(name, 1), ...check(name, expected) }, message);
  return { repo, change, check, fix };
}

async function benchOn(repo, env = {}) {
  const folder = scratch();
  const path = 'projects/repo/manifest.yaml';
  const cli = async (...args) => {
    const { code, stdout } = await bakeoff(folder, [...args, '--sandbox', 'none', '--json'], { env });
    return { code, ...JSON.parse(stdout) };
  };
  const text = () => readFileSync(join(folder, path), 'utf8');
  const started = await cli('init', repo.folder);
  assert.deepEqual([started.code, started.settings], [0, { runner: 'node-test' }]);
  write(folder, { [path]: `# My own note\n${text().replace('runner:', 'repeats: 1\n  runner:')}` });
  return { folder, cli, text, bugs: () => parse(text()).bugs };
}

test('init and mine make an armed benchmark, and later try only what is new', async () => {
  const { repo, change, check, fix } = history();
  const plain = fix('a', 'Fix the first value being zero in lib.js, since 0a1b2c3d\n\n```\nexports.a = 1;\n```');
  fix('b', 'Fix something that its own test denies', 2);
  fix('extra', 'Add an extra value');
  repo.git('checkout', '-q', '-b', 'topic');
  repo.commit(check('c', 1));
  repo.commit(change('c', 1));
  repo.git('checkout', '-q', 'main');
  repo.git('merge', '--no-ff', '-m', 'Merge branch topic\n\nFixes #106', 'topic');

  const { folder, cli, text, bugs } = await benchOn(repo);
  assert.equal((await cli('init', repo.folder)).code, 2);
  const funnel = await cli('mine');
  assert.deepEqual([funnel.scanned, funnel.tried, funnel.armed], [7, 3, 2]);
  assert.deepEqual([funnel.rejected, funnel.set_apart], [{ 'red-at-fix': 1 }, { 'likely-feature': 1 }]);
  const mined = bugs().find(({ fix_sha }) => fix_sha === plain);
  assert.deepEqual(
    [mined.title, mined.ticket, mined.ticket_source],
    ['Fix the first value being zero in , since', undefined, 'commit'],
  );
  const controls = await cli('run', '--candidate', 'reference,noop');
  assert.deepEqual([controls.ran.arm, Object.values(states(controls))], [0, ['solved', 'failed', 'solved', 'failed']]);

  fix('d', 'Fix the last value being zero as well');
  assert.deepEqual([(await cli('mine')).tried, (await cli('mine')).tried, bugs().length], [1, 0, 3]);
  assert.match(text(), /^# My own note\n# "bakeoff mine" adds/);

  const command = "printf '# A value is zero\\nI read it, and expected to get one.' > TICKET.md";
  write(folder, { 'candidates.yaml': JSON.stringify({ candidates: [{ key: 'writer', command }] }) });
  const thin = ['--bug', funnel.needs_review[0]];
  assert.equal((await cli('audit', ...thin)).code, 1);
  const asked = await cli('mine', '--write-tickets', 'writer', ...thin);
  assert.equal(asked.code, 3);
  assert.deepEqual((await cli('mine', '--write-tickets', 'writer', ...thin, '--approve', asked.plan.digest)).written, [
    thin[1],
  ]);
  assert.equal((await cli('audit', ...thin)).code, 0);
});

test("a ticket is the linked issue's text, found through pages and a rate limit, and asked for once", async () => {
  const asked = [];
  const server = createServer((request, response) => {
    const send = (status, body, headers) =>
      response.writeHead(status, { 'content-type': 'application/json', ...headers }).end(JSON.stringify(body));
    const reset = String(Math.floor(Date.now() / 1000));
    if (asked.push(request.url) === 1) {
      return send(403, { message: 'limit' }, { 'x-ratelimit-remaining': '0', 'x-ratelimit-reset': reset });
    }
    if (request.url.endsWith('/pulls')) {
      return send(200, [{ body: null }], { link: `<${url}${request.url}?page=2>; rel="next"` });
    }
    if (request.url.endsWith('page=2')) return send(200, [{ body: 'Closes #7' }]);
    send(200, {
      title: 'The value is zero',
      body: 'I expected one.\r\nIt is not.',
      html_url: 'https://example.invalid/7',
    });
  });
  await once(server.listen(0, '127.0.0.1').unref(), 'listening');
  const url = `http://127.0.0.1:${server.address().port}`;
  const { repo, fix } = history();
  repo.git('remote', 'add', 'origin', 'git@github.com:someone/calc.git');
  const commit = fix('a', 'Fix it');
  const { folder, cli, text, bugs } = await benchOn(repo, { GITHUB_API_URL: url });
  const empty = text();
  await cli('mine');
  assert.deepEqual([bugs()[0].ticket, bugs()[0].ticket_source], ['I expected one.\nIt is not.\n', 'issue']);
  write(folder, { 'projects/repo/manifest.yaml': empty });
  await cli('mine', '--commit', commit);
  assert.deepEqual([bugs()[0].ticket_source, asked.length, asked[3]], ['issue', 4, '/repos/someone/calc/issues/7']);
});

test('a rejected commit is tried again once the toolchains have changed', needs('go'), async () => {
  const { repo, fix } = history();
  fix('a', 'Fix something that its own test denies', 2);
  const bin = scratch();
  const install = (name) => symlinkSync(findProgram(name), join(bin, name));
  ['git', 'node', 'sh', 'bash', 'cp', 'mv', 'rm', 'chmod'].forEach(install);
  const { cli } = await benchOn(repo, { PATH: bin });
  assert.deepEqual([(await cli('mine')).tried, (await cli('mine')).tried], [1, 0]);
  install('go');
  assert.equal((await cli('mine')).tried, 1);
});

async function initWith(json) {
  const { repo } = history();
  const test = `require('built');\n${nodeTest(['is built', 'true'])}`;
  repo.commit({ 'package.json': JSON.stringify(json), 'test/built.test.js': test });
  const folder = scratch();
  const { stdout } = await bakeoff(folder, ['init', repo.folder, '--sandbox', 'none']);
  return stdout + readFileSync(join(folder, 'projects/repo/manifest.yaml'), 'utf8');
}

test('init keeps a build that makes more tests pass, and else says that some did not load', needs('npm'), async () => {
  const helps = await initWith({ scripts: { build: 'mkdir -p node_modules && touch node_modules/built.js' } });
  assert.match(helps, /2 tests passed, 0 failed.\nNext[\s\S]*^ {2}build: npm run build/m);
  const idle = await initWith({ scripts: { build: 'true' } });
  assert.match(idle, /1 test passed[\s\S]*Some tests did not load[\s\S]*^ {2}# build:/m);
});

test('init says when the Node on PATH is not one that the package asks for', needs('npm'), async () => {
  assert.match(await initWith({ engines: { node: '>=999' } }), /asks for Node >=999, and PATH has \d+/);
  assert.doesNotMatch(await initWith({ engines: { node: '>=8' } }), /asks for Node/);
});

test('a rejection says why each other setting failed too', needs('npm'), async () => {
  const { repo, fix } = history();
  repo.commit({ 'package.json': JSON.stringify({ scripts: { build: 'echo No compiler here; exit 1' } }) });
  fix('a', 'Fix something that its own test denies', 2);
  const { commits } = await (await benchOn(repo)).cli('mine');
  assert.match(commits[0].detail, /Then, with {"build":.*\n[\s\S]*^No compiler here$/m);
});

test('each part of a monorepo gets its own runner and folder', () => {
  const files = new Map([
    ['package.json', '{"devDependencies": {"jest": "29"}}'],
    ['web/package.json', '{"scripts": {"test": "eslint -c x . && mocha -r setup.js --bail"}}'],
    ...['api/go.mod', 'py/setup.py', 'Cargo.toml', 'crates/a/Cargo.toml', 'jvm/pom.xml'].map((path) => [path, '']),
  ]);
  const tests = [
    'a.test.js',
    'web/test/a.js',
    'api/x/a_test.go',
    'py/tests/test_a.py',
    'crates/a/src/lib.rs',
    'jvm/src/test/ATest.java',
  ];
  const guesses = tests.map((path) =>
    Object.values(detect({ files, paths: [], cwd: '.' }, path))
      .filter(Boolean)
      .join(' '),
  );
  assert.deepEqual(guesses, ['jest', 'mocha web -r setup.js', 'go api', 'pytest py', 'cargo', 'maven jvm']);
});
