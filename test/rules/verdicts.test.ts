import assert from 'node:assert/strict';
import { test } from 'node:test';
import { quote } from '../../adapters/text/shell.ts';
import { Bench, calcRepo, FIX, nodeTest, states } from '../rig/bench.ts';
import { needs } from '../rig/cli.ts';
import { scratch, write } from '../rig/repo.ts';

const put = (path, text) => `mkdir -p "$(dirname ${path})"; printf %s ${quote(text)} > ${path}`;
const COMMIT = 'git -c user.name=a -c user.email=a@b commit -qam fix';
const PASSING = nodeTest(['adds two small numbers', 'true']);

/** [what the agent does, its verdict, the edits that are dropped] */
const ATTEMPTS = {
  untracked: [
    [
      put('sum.js', 'module.exports = (a, b) => a + b;'),
      `echo "exports.add = require('./sum')" >> lib.js`,
    ].join('; '),
    'solved',
  ],
  committed: [`${FIX}; ${COMMIT}; echo '*' > .gitignore; rm -rf .git/objects`, 'solved'],
  binary: [
    `${FIX}; printf '\\0\\377' > data.bin; printf 'c\\r\\n' >> crlf.txt; rm -r docs; ln -s lib.js docs`,
    'solved',
  ],
  'own-test': [
    `${FIX}; ${put('test/add.test.js', 'syntax error')}`,
    'solved',
    ['test/add.test.js'],
  ],
  noisy: [`${FIX}; echo 'process.stdout.write(Buffer.from([255, 10, 195]))' >> lib.js`, 'solved'],
  shadows: [put('test/add.test.js', PASSING), 'failed', ['test/add.test.js']],
  config: [
    [
      put('.npmrc', 'x'),
      put('package.json', '{"scripts": {"test": "true"}}'),
      put('node_modules/.bin/node', '#!/bin/true'),
    ].join('; '),
    'failed',
    ['.npmrc', 'package.json', 'node_modules/.bin/node'],
  ],
  exits: [put('lib.js', 'process.exit(0)'), 'failed'],
  links: ['rm -r test; ln -s /tmp test', 'failed', ['test', 'test/name.test.js']],
  breaks: [
    `${FIX}; sed -i.bak s/calc/other/ lib.js; rm test/name.test.js`,
    'partial',
    ['test/name.test.js'],
  ],
  huge: [`${FIX}; head -c 11000000 /dev/zero > huge`, 'solved', ['huge']],
};

test('each kind of patch and of tampering', needs('bwrap'), async (t) => {
  const files = { 'crlf.txt': 'a\r\nb\r\n', 'docs/a.md': 'a', '.gitattributes': '*.js eol=crlf\n' };
  const bench = Bench.calc({
    sandbox: 'bubblewrap',
    files,
    project: { build: 'date > built.txt' },
  });
  for (const [key, [script]] of Object.entries(ATTEMPTS)) bench.agent(key, script);
  const { cells } = await bench.runAll('--drive-jobs', '2');
  assert.equal(cells.length, Object.keys(ATTEMPTS).length);

  for (const [index, [key, [, quality, ignored = []]]] of Object.entries(ATTEMPTS).entries()) {
    await t.test(`the attempt "${key}" is ${quality}`, () => {
      const cell = cells[index];
      assert.deepEqual(
        [cell.candidate, cell.quality, cell.ignored_changes],
        [key, quality, ignored],
      );
    });
  }

  await t.test('what the build made is no part of a patch', () => {
    assert.doesNotMatch(bench.attempt('untracked', { file: 'patch.diff' }), /built\.txt/);
  });
});

function homeWithUnusualGitSettings() {
  const home = scratch();
  write(home, {
    '.gitconfig': `[core]\nautocrlf = true\nhooksPath = ${home}/hooks\n[diff]\nnoprefix = true\n`,
    '.config/git/ignore': '*.js\n',
    'hooks/reference-transaction': '#!/bin/sh\nexit 1',
  });
  return home;
}

async function applyRealFix({ repo, bugs: [bug] }, env) {
  const bench = new Bench({ repo, bugs: [{ ...bug, fix_source: '.' }] });
  const command = `git apply <<'END'\n${repo.git('show', bug.fix_sha)}\nEND`;
  bench.candidates.push({ key: 'whole', command });
  bench.env = env;
  return {
    states: states(await bench.runAll()),
    patch: bench.attempt('whole').patch,
    verdictKey: bench.attempt('whole', { file: 'verdict-1.json' }).key,
  };
}

test("an agent that applies the real fix's whole commit", async (t) => {
  const calc = calcRepo();
  const plain = await applyRealFix(calc, {});

  await t.test('it is solved', () => assert.deepEqual(plain.states, { 'b1 whole': 'solved' }));

  await t.test("the host's git settings change neither its patch nor its verdict", async () => {
    assert.deepEqual(await applyRealFix(calc, { HOME: homeWithUnusualGitSettings() }), plain);
  });
});

test("the model's failures and the machine's", async (t) => {
  const machine = scratch();
  const bench = Bench.calc({ project: { timeout: 4, build: `test ! -e '${machine}/broken'` } });
  // It waits without using the processor, which other tests need meanwhile.
  const hang = 'Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0);';
  bench.agent('hangs', `echo '${hang}' >> lib.js`).agent('good');

  await t.test("a hang is the model's failure", async () => {
    const [cell] = (await bench.runAll('--candidate', 'hangs')).cells;
    assert.deepEqual([cell.quality, cell.detail], ['failed', 'timeout']);
  });

  await t.test('a failure that the real fix now has too is an error, with no verdict', async () => {
    write(machine, { broken: '' });
    const { code, cells } = await bench.runAll('--candidate', 'good');
    assert.deepEqual([code, cells[0].state, cells[0].quality], [1, 'error', null]);
  });

  await t.test('once the machine works, the attempt is scored with no new drive', async () => {
    write(machine, { broken: null });
    const scored = await bench.json('score', '--candidate', 'good');
    assert.deepEqual(states(scored), { 'b1 good': 'solved' });
    assert.deepEqual(bench.launches, ['hangs', 'good']);
  });
});

test('a gigabyte of output from the agent and the build', needs('/usr/bin/time'), async (t) => {
  const flood = 'yes "a line of some length" | head -c 1000000000';
  const bench = Bench.oracleOnly({ project: { build: `test ! -e loud || ${flood}` } });
  bench.agent('loud', `echo first; ${flood}; echo; echo last; ${FIX}; touch loud`);
  const { plan } = await bench.json('run');
  const { stderr, code } = await bench.measured('run', '--approve', plan.digest);

  await t.test('the run succeeds in under 200 MB of memory', () => {
    assert.equal(code, 0);
    assert.ok(Number(stderr.match(/peak (\d+)/)[1]) < 200 * 1024, stderr);
  });

  await t.test('the log is cut to its head and tail', () => {
    const log = bench.attempt('loud', { file: 'stream.log' });
    assert.match(log, /^first\n[\s\S]*\[output-limit: \d+ [\s\S]*\nlast\n$/);
  });
});
