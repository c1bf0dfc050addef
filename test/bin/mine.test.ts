import assert from 'node:assert/strict';
import { once } from 'node:events';
import { readFileSync, symlinkSync } from 'node:fs';
import { createServer } from 'node:http';
import { join } from 'node:path';
import { describe, test } from 'node:test';
import { parse } from 'yaml';
import { detect } from '../../adapters/runners/detect.ts';
import { findProgram } from '../../adapters/toolchains/toolchains.ts';
import { nodeTest, states } from '../rig/bench.ts';
import { bakeoff, NODE_ONLY_PATH, needs } from '../rig/cli.ts';
import { assertFields } from '../rig/fields.ts';
import { Repo, scratch, write } from '../rig/repo.ts';

const MANIFEST = 'projects/repo/manifest.yaml';

/** A repository whose library exports values that start as zero, and ways to add commits to it. */
function history() {
  const repo = new Repo();
  const values = { a: 0, b: 0, c: 0, d: 0 };

  function source() {
    const lines = Object.entries(values).map(([name, value]) => `exports.${name} = ${value};\n`);
    return lines.join('');
  }

  function change(name, value) {
    values[name] = value;
    return { 'lib.js': source() };
  }

  function check(name, value) {
    return { [`test/${name}.test.js`]: nodeTest([name, `lib.${name} === ${value}`]) };
  }

  function fix(name, message, expected = 1) {
    return repo.commit({ ...change(name, 1), ...check(name, expected) }, message);
  }

  repo.commit({ 'lib.js': source(), 'test/first.test.js': nodeTest(['first', 'true']) }, 'Begin');
  return { repo, change, check, fix };
}

/** A plain fix, a fix that fails its own test, a feature, and a merged fix with a thin message. */
function mixedHistory() {
  const { repo, change, check, fix } = history();
  const subject = 'Fix the first value being zero in lib.js, since 0a1b2c3d';
  const plain = fix('a', `${subject}\n\n\`\`\`\nexports.a = 1;\n\`\`\``);
  fix('b', 'Fix something that its own test denies', 2);
  fix('extra', 'Add an extra value');
  repo.git('checkout', '-q', '-b', 'topic');
  repo.commit(check('c', 1));
  repo.commit(change('c', 1));
  repo.git('checkout', '-q', 'main');
  repo.git('merge', '--no-ff', '-m', 'Merge branch topic\n\nFixes #106', 'topic');
  return { repo, fix, plain };
}

async function benchOn(repo, variables = {}) {
  const folder = scratch();
  const env = { PATH: NODE_ONLY_PATH, ...variables };
  const cli = async (...args) => {
    const { code, stdout } = await bakeoff(folder, [...args, '--sandbox', 'none', '--json'], {
      env,
    });
    return { code, ...JSON.parse(stdout) };
  };
  const text = () => readFileSync(join(folder, MANIFEST), 'utf8');
  const started = await cli('init', repo.folder);
  assert.deepEqual([started.code, started.settings], [0, { runner: 'node-test' }]);
  const withOneRepeat = text().replace('runner:', 'repeats: 1\n  runner:');
  write(folder, { [MANIFEST]: `# My own note\n${withOneRepeat}` });
  return { folder, cli, text, bugs: () => parse(text()).bugs };
}

function addTicketWriter(folder) {
  const command = "printf '# A value is zero\\nI read it, and expected to get one.' > TICKET.md";
  const candidates = [{ key: 'writer', command }];
  write(folder, { 'candidates.yaml': JSON.stringify({ candidates }) });
}

test('from init to an armed benchmark', async (t) => {
  const { repo, fix, plain } = mixedHistory();
  const { folder, cli, text, bugs } = await benchOn(repo);

  await t.test('init, run again, checks the manifest as edited and changes nothing', async () => {
    const before = text();
    assertFields(await cli('init', repo.folder), { code: 0, ok: true, written: [] });
    write(folder, {
      [MANIFEST]: before.replace('runner:', 'runner_args: --no-such-flag\n  runner:'),
    });
    assertFields(await cli('init', repo.folder), { code: 1, ok: false, written: [] });
    assert.match(text(), /no-such-flag/);
    write(folder, { [MANIFEST]: before });
  });

  const funnel = await cli('mine');

  await t.test('mine counts the commits that it scanned, tried and armed', () => {
    assert.deepEqual([funnel.scanned, funnel.tried, funnel.armed], [7, 3, 2]);
  });

  await t.test('a fix that fails its own test is rejected', () => {
    assert.deepEqual(funnel.rejected, { 'red-at-fix': 1 });
  });

  await t.test('a feature is set apart', () => {
    assert.deepEqual(funnel.set_apart, { 'likely-feature': 1 });
  });

  await t.test('paths, commit ids and code are left out of a ticket from a commit', () => {
    const mined = bugs().find(({ fix_sha }) => fix_sha === plain);
    assert.equal(mined.title, 'Fix the first value being zero');
    assert.equal(mined.ticket_source, 'commit');
    assert.doesNotMatch(mined.ticket, /lib\.js|0a1b2c3d|exports\.a/);
  });

  await t.test(
    'the controls run on the mined bugs without proving their oracles again',
    async () => {
      const proved = (await cli('status')).bugs.map(({ proved, armed }) => [proved, armed]);
      assert.deepEqual(proved, [
        [true, false],
        [true, false],
      ]);
      const controls = await cli('run', '--candidate', 'reference,noop');
      assert.deepEqual(Object.values(states(controls)), ['solved', 'failed', 'solved', 'failed']);
    },
  );

  await t.test('mining again tries only new commits', async () => {
    fix('d', 'Fix the last value being zero as well');
    assert.equal((await cli('mine')).tried, 1);
    assert.equal((await cli('mine')).tried, 0);
    assert.equal(bugs().length, 3);
  });

  await t.test("the manifest's comments are kept", () => {
    assert.match(text(), /^# My own note\n# "bakeoff mine" adds/);
  });

  addTicketWriter(folder);
  const thin = bugs().find(({ ticket_source }) => ticket_source === 'observed').id;

  await t.test('--write-tickets writes a ticket only after approval', async () => {
    const command = ['mine', '--write-tickets', 'writer', '--bug', thin];
    const asked = await cli(...command);
    assert.equal(asked.code, 3);
    assert.deepEqual((await cli(...command, '--approve', asked.plan.digest)).written, [thin]);
  });

  await t.test('the written ticket passes the audit', async () => {
    assert.equal((await cli('audit', '--bug', thin)).code, 0);
  });
});

const ISSUE = {
  title: 'The value is zero',
  body: 'I expected one.\r\nIt is not.',
  html_url: 'https://example.invalid/7',
};

/** A local GitHub that limits the first request, and links the issue on a second page. */
async function localGitHub() {
  const requests = [];
  const server = createServer((request, response) => {
    requests.push(request.url);
    const { status = 200, body, headers } = answerTo(request.url);
    response.writeHead(status, { 'content-type': 'application/json', ...headers });
    response.end(JSON.stringify(body));
  });
  await once(server.listen(0, '127.0.0.1').unref(), 'listening');
  const url = `http://127.0.0.1:${server.address().port}`;

  function answerTo(path) {
    if (requests.length === 1) {
      const now = String(Math.floor(Date.now() / 1000));
      const headers = { 'x-ratelimit-remaining': '0', 'x-ratelimit-reset': now };
      return { status: 403, body: { message: 'limit' }, headers };
    }
    if (path.endsWith('/pulls')) {
      return { body: [{ body: null }], headers: { link: `<${url}${path}?page=2>; rel="next"` } };
    }
    return { body: path.endsWith('page=2') ? [{ body: 'Closes #7' }] : ISSUE };
  }

  return { url, requests };
}

test('a fix with a linked issue', async (t) => {
  const { url, requests } = await localGitHub();
  const { repo, fix } = history();
  repo.git('remote', 'add', 'origin', 'git@github.com:someone/calc.git');
  const commit = fix('a', 'Fix it');
  const { folder, cli, text, bugs } = await benchOn(repo, { GITHUB_API_URL: url });
  const empty = text();

  await t.test("the ticket is the issue's text, found through pages and a rate limit", async () => {
    await cli('mine');
    const [{ ticket, ticket_source }] = bugs();
    assert.deepEqual([ticket, ticket_source], ['I expected one.\nIt is not.\n', 'issue']);
    assert.equal(requests[3], '/repos/someone/calc/issues/7');
  });

  await t.test('mining the commit again does not ask GitHub again', async () => {
    write(folder, { [MANIFEST]: empty });
    await cli('mine', '--commit', commit);
    assert.deepEqual([bugs()[0].ticket_source, requests.length], ['issue', 4]);
  });
});

test('a commit whose source announces something new is set apart', async () => {
  const { repo, change, check } = history();
  const source = `/** @since 2.0 */\n${change('a', 1)['lib.js']}`;
  repo.commit({ 'lib.js': source, ...check('a', 1) }, 'Enable a first value');
  const { cli } = await benchOn(repo);
  assert.deepEqual((await cli('mine')).set_apart, { 'likely-feature': 1 });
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

/** What init prints, then the manifest that it writes, where one test needs a built module. */
async function initWith(json) {
  const { repo } = history();
  const test = `require('built');\n${nodeTest(['is built', 'true'])}`;
  repo.commit({ 'package.json': JSON.stringify(json), 'test/built.test.js': test });
  const folder = scratch();
  const env = { PATH: NODE_ONLY_PATH };
  const { stdout } = await bakeoff(folder, ['init', repo.folder, '--sandbox', 'none'], { env });
  return stdout + readFileSync(join(folder, MANIFEST), 'utf8');
}

test('init with a useful build and a supported Node', needs('npm'), async (t) => {
  const build = 'mkdir -p node_modules && touch node_modules/built.js';
  const output = await initWith({ scripts: { build }, engines: { node: '>=8' } });

  await t.test('it keeps the build, since more tests pass', () => {
    assert.match(output, /2 tests passed, 0 failed.\nNext[\s\S]*^ {2}build: npm run build/m);
  });

  await t.test('it says nothing about the version of Node', () => {
    assert.doesNotMatch(output, /asks for Node/);
  });
});

test('init with a useless build and an unsupported Node', needs('npm'), async (t) => {
  const output = await initWith({ scripts: { build: 'true' }, engines: { node: '>=999' } });

  await t.test('it leaves the build out, and says that some tests did not load', () => {
    assert.match(output, /1 test passed[\s\S]*Some tests did not load[\s\S]*^ {2}# build:/m);
  });

  await t.test('it says that the package asks for another Node', () => {
    assert.match(output, /asks for Node >=999, and this machine has \d+/);
  });
});

test('a rejection says why each other setting failed too', needs('npm'), async () => {
  const { repo, fix } = history();
  repo.commit({
    'package.json': JSON.stringify({ scripts: { build: 'echo No compiler here; exit 1' } }),
  });
  fix('a', 'Fix something that its own test denies', 2);
  const { commits } = await (await benchOn(repo)).cli('mine');
  assert.match(commits[0].detail, /Then, with {"build":.*\n[\s\S]*^No compiler here$/m);
});

describe('each part of a monorepo gets its own runner and folder', () => {
  const files = new Map([
    ['package.json', '{"devDependencies": {"jest": "29"}}'],
    ['web/package.json', '{"scripts": {"test": "x"}, "devDependencies": {"mocha": "10"}}'],
    ['api/go.mod', ''],
    ['py/setup.py', ''],
    ['Cargo.toml', ''],
    ['crates/a/Cargo.toml', ''],
    ['jvm/pom.xml', ''],
  ]);

  for (const [path, expected] of Object.entries({
    'a.test.js': 'jest',
    'web/test/a.js': 'mocha web',
    'api/x/a_test.go': 'go api',
    'py/tests/test_a.py': 'pytest py',
    'crates/a/src/lib.rs': 'cargo',
    'jvm/src/test/ATest.java': 'maven jvm',
  })) {
    test(`${path} gets ${expected}`, () => {
      const guess = detect({ files, paths: [], cwd: '.' }, path);
      assert.equal(Object.values(guess).filter(Boolean).join(' '), expected);
    });
  }
});
