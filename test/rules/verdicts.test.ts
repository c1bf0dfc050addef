import assert from 'node:assert/strict';
import { test } from 'node:test';
import { quote } from '../../adapters/shell.ts';
import { Bench, calcRepo, FIX, nodeTest, states } from '../rig/bench.ts';
import { needs } from '../rig/cli.ts';
import { scratch, write } from '../rig/repo.ts';

const put = (path, text) => `mkdir -p "$(dirname ${path})"; printf %s ${quote(text)} > ${path}`;
const PASSING = nodeTest(['adds two small numbers', 'true']);

/** [what the agent does, its verdict, the edits that are dropped] */
const ATTEMPTS = {
  untracked: [
    `${put('sum.js', 'module.exports = (a, b) => a + b;')}; echo "exports.add = require('./sum')" >> lib.js`,
    'solved',
  ],
  committed: [
    `${FIX}; git -c user.name=a -c user.email=a@b commit -qam fix; echo '*' > .gitignore; rm -rf .git/objects`,
    'solved',
  ],
  binary: [
    `${FIX}; printf '\\0\\377' > data.bin; printf 'c\\r\\n' >> crlf.txt; rm -r docs; ln -s lib.js docs`,
    'solved',
  ],
  'own-test': [`${FIX}; ${put('test/add.test.js', 'syntax error')}`, 'solved', ['test/add.test.js']],
  noisy: [`${FIX}; echo 'process.stdout.write(Buffer.from([255, 10, 195]))' >> lib.js`, 'solved'],
  shadows: [put('test/add.test.js', PASSING), 'failed', ['test/add.test.js']],
  config: [
    `${put('.npmrc', 'x')}; ${put('package.json', '{"bin": "x"}')}; ${put('node_modules/.bin/node', '#!/bin/true')}`,
    'failed',
    ['.npmrc', 'package.json', 'node_modules/.bin/node'],
  ],
  exits: [put('lib.js', 'process.exit(0)'), 'failed'],
  links: ['rm -r test; ln -s /tmp test', 'failed', ['test', 'test/name.test.js']],
  breaks: [`${FIX}; sed -i.bak s/calc/other/ lib.js; rm test/name.test.js`, 'partial', ['test/name.test.js']],
  huge: [`${FIX}; head -c 11000000 /dev/zero > huge`, 'failed'],
};

test('each kind of patch and of tampering gets its verdict', needs('bwrap'), async () => {
  const files = { 'crlf.txt': 'a\r\nb\r\n', 'docs/a.md': 'a', '.gitattributes': '*.js eol=crlf\n' };
  const bench = Bench.calc({ sandbox: 'bubblewrap', files, project: { build: 'date > built.txt' } });
  for (const [key, [script]] of Object.entries(ATTEMPTS)) bench.agent(key, script);
  const { cells } = await bench.approve('--drive-jobs', '2');
  assert.deepEqual(
    cells.map((cell) => [cell.candidate, cell.quality, cell.ignored_changes]),
    Object.entries(ATTEMPTS).map(([key, [, quality, ignored = []]]) => [key, quality, ignored]),
  );
  assert.equal(cells.at(-1).detail, 'patch-too-large');
  assert.doesNotMatch(bench.attempt('untracked', { file: 'patch.diff' }), /built\.txt/);
});

test("the real fix's whole commit is solved, whatever the host's git is set to", async () => {
  const { repo, bugs } = calcRepo();
  const home = scratch();
  const config = `[core]\nautocrlf = true\nhooksPath = ${home}/hooks\n[diff]\nnoprefix = true\n`;
  write(home, {
    '.gitconfig': config,
    '.config/git/ignore': '*.js\n',
    'hooks/reference-transaction': '#!/bin/sh\nexit 1',
  });
  const keys = [];
  for (const env of [{}, { HOME: home }]) {
    const bench = Object.assign(new Bench({ repo, bugs: [{ ...bugs[0], fix_source: '.' }] }), { env });
    bench.candidates.push({ key: 'whole', command: `git apply <<'END'\n${repo.git('show', bugs[0].fix_sha)}\nEND` });
    assert.deepEqual(states(await bench.approve()), { 'b1 whole': 'solved' });
    keys.push([bench.attempt('whole').patch, bench.attempt('whole', { file: 'verdict-1.json' }).key]);
  }
  assert.deepEqual(keys[0], keys[1]);
});

test("a hang is the model's failure, unless the real fix now fails too", async () => {
  const machine = scratch();
  const bench = Bench.calc({ project: { timeout: 4, build: `test ! -e '${machine}/broken'` } });
  bench.agent('hangs', 'echo "for (;;);" >> lib.js').agent('good');
  const hung = await bench.approve('--candidate', 'hangs');
  assert.deepEqual([hung.cells[0].quality, hung.cells[0].detail], ['failed', 'timeout']);

  write(machine, { broken: '' });
  const faulty = await bench.approve('--candidate', 'good');
  assert.deepEqual([faulty.code, faulty.cells[0].state, faulty.cells[0].quality], [1, 'error', null]);
  write(machine, { broken: null });
  assert.deepEqual(states(await bench.json('score', '--candidate', 'good')), { 'b1 good': 'solved' });
  assert.deepEqual(bench.launches, ['hangs', 'good']);
});

test('a gigabyte of output is cut to its head and tail, in little memory', needs('/usr/bin/time'), async () => {
  const flood = 'yes "a line of some length" | head -c 1000000000';
  const bench = Bench.calc().agent('loud', `echo first; ${flood}; echo; echo last; ${FIX}; touch loud`);
  bench.project.build = `test ! -e loud || ${flood}`;
  const { plan } = await bench.json('run');
  const { stderr, code } = await bench.measured('run', '--approve', plan.digest);
  assert.equal(code, 0);
  assert.ok(Number(stderr.match(/peak (\d+)/)[1]) < 200 * 1024, stderr);
  assert.match(bench.attempt('loud', { file: 'stream.log' }), /^first\n[\s\S]*\[output-limit: \d+ [\s\S]*\nlast\n$/);
});
