import assert from 'node:assert/strict';
import { join } from 'node:path';
import { test } from 'node:test';
import { Repository } from '../../adapters/git/repository.ts';
import { readTapStreams } from '../../adapters/runners/formats/tap.ts';
import { readNeeds } from '../../domain/audit/needs.ts';
import { CommandFiles } from '../../domain/judge/files/command-files.ts';
import { Repo, scratch, write } from '../rig/repo.ts';

const TAP = {
  'streams whose plans come first': ['1..1\nok 1 a\n1..1\nnot ok 1 b', 'a passed, b failed'],
  'streams whose plans come last': ['ok 1 a\n1..1\nok 1 b\n1..1', 'a passed, b passed'],
  "a harness's own lines": [
    't/a.t .. \nok 1 - a\n1..1\nok\nt/b.t .. \n1..1\nok 1 - b\nok\nAll tests successful.',
    'a passed, b passed',
  ],
  'points with no name': ['1..2\nok 1\nnot ok 2', 'test 1 passed, test 2 failed'],
  'a stream that ends before its plan': ['1..2\nok 1 a', 'a passed', true],
  'a crash, and then another stream': ['ok 1 a\nok 1 b\n1..1', 'a passed, b passed', true],
  'an empty report': ['', '', true],
};

for (const [name, [text, expected, isBroken = false]] of Object.entries(TAP)) {
  test(`TAP: ${name}`, async () => {
    const folder = scratch();
    write(folder, { report: text });
    const { tests, broken } = await readTapStreams(join(folder, 'report'));
    const results = tests.map(({ id, status }) => `${id} ${status}`).join(', ');
    assert.deepEqual([results, broken], [expected, isBroken]);
  });
}

function commitAll(files) {
  const repo = new Repo();
  return { id: repo.commit(files), repository: new Repository(join(repo.folder, '.git')) };
}

test('the scripts and settings that test_cmd leads to judge, and the source does not', async () => {
  const files = {
    Makefile: 'test: src/calc.x\n\tsh ci/run-tests.sh\n',
    'ci/run-tests.sh': 'vendor/bin/xunit src/calc.x\n',
    'xunit.xml.dist': '<xunit bootstrap="bootstrap.x"><covers>src/calc.x</covers></xunit>',
    'bootstrap.x': 'load src/calc.x',
    'strict.ini': '',
    'config.json': '{}',
    'src/calc.x': '',
  };
  const tree = { ...commitAll(files), paths: Object.keys(files) };
  const judgesOf = async (suiteCommand, changed = []) => {
    const ofFix = { ...tree, changedByFix: new Set(changed) };
    const found = await CommandFiles.find({ cwd: '.', suiteCommand }, ofFix);
    return [...tree.paths, 'xunit.xml'].filter((path) => found.has(path));
  };
  const ofXunit = ['xunit.xml.dist', 'bootstrap.x'];
  const ofScript = ['ci/run-tests.sh', ...ofXunit, 'xunit.xml'];
  assert.deepEqual(await judgesOf('make test'), ['Makefile', ...ofScript]);
  assert.deepEqual(await judgesOf('make test', ['Makefile']), ofScript);
  assert.deepEqual(await judgesOf('x bin/xunit --config=strict.ini src/calc.x'), [
    ...ofXunit,
    'strict.ini',
    'xunit.xml',
  ]);
});

test('with no parser, the new names, files and texts that tests need are found', async () => {
  const { id, repository } = commitAll({ 'src/Cart.php': '<?php class Cart {}\n' });
  const source = `<?php
class Coupon {
    public function applyTo($cart) {
        $newTotal = roundCents($cart);
        throw new Exception('The coupon has expired');
    }
}
`;
  const oracle = `<?php
$newTotal = (new Coupon())->applyTo(new Cart());
$this->expectExceptionMessage('coupon has expired');
`;
  const { modules, names, texts } = await readNeeds(repository, {
    baseline: id,
    source: new Map([['src/Coupon.php', source]]),
    oracle: new Map([['tests/CouponTest.php', oracle]]),
  });
  assert.deepEqual(
    { modules, names, texts },
    { modules: ['src/Coupon.php'], names: ['Coupon', 'applyTo'], texts: ['coupon has expired'] },
  );
});
