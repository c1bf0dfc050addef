import assert from 'node:assert/strict';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { test } from 'node:test';
import { parse } from 'yaml';
import { nodeTest } from '../rig/bench.ts';
import { bakeoff, NODE_ONLY_PATH, needs } from '../rig/cli.ts';
import { Repo, scratch, write } from '../rig/repo.ts';

async function benchOn(repo, env) {
  const folder = scratch();
  const say = (...args) => bakeoff(folder, [...args, '--sandbox', 'none'], { env });
  const cli = async (...args) => JSON.parse((await say(...args, '--json')).stdout);
  assert.equal((await cli('init', repo.folder)).ok, true);
  const bugOf = (commit) => {
    const { bugs } = parse(readFileSync(join(folder, 'projects/repo/manifest.yaml'), 'utf8'));
    return bugs.find(({ fix_sha }) => commit.startsWith(fix_sha));
  };
  return { folder, say, cli, bugOf };
}

const verdictsOf = ({ commits, untried }) =>
  Object.fromEntries([...commits, ...untried].map(({ commit, verdict }) => [commit, verdict]));

function shop() {
  const repo = new Repo();
  let source = "exports.rate = (land) => require('./rates/' + land).vat;\n";
  const add = (code, tests, message, more = {}) => {
    source += `${code}\n`;
    const path = `test/${tests[0][0].replaceAll(' ', '-')}.test.js`;
    return repo.commit({ 'lib.js': source, [path]: nodeTest(...tests), ...more }, message);
  };
  const first = add('', [['starts', 'true']], 'Begin', { 'rates/de.json': '{"vat": 16}\n' });
  const data = add('', [['taxes', "lib.rate('de') === 19"]], 'German orders have too little tax', {
    'lib.js': source,
    'rates/de.json': '{"vat": 19}\n',
  });
  const feature = add(
    'function discountFor(total) {\n  return total > 100 ? 5 : 0;\n}\nexports.discountFor = discountFor;',
    [
      ['gives a discount', 'lib.discountFor(101) === 5'],
      ['gives none at exactly a hundred', 'lib.discountFor(100) === 0'],
    ],
    'Add a discount of five for orders over a hundred',
  );
  const check = add(
    'const plain = exports.rate;\nexports.rate = (land) => (land ? plain(land) : 0);',
    [['takes nothing', 'lib.rate() === 0']],
    'Add null check to prevent a crash when an order has no country',
  );
  const onlyTests = repo.commit({ 'test/more.test.js': nodeTest(['more', 'true']) }, 'Test more');
  const onlyDocs = repo.commit({ 'README.md': 'A shop.\n' }, 'Describe it');
  return { repo, first, data, feature, check, onlyTests, onlyDocs };
}

test('fixes and features', async (t) => {
  const { repo, first, data, feature, check, onlyTests, onlyDocs } = shop();
  const { say, cli, bugOf } = await benchOn(repo, { PATH: NODE_ONLY_PATH });
  const fixes = verdictsOf(await cli('mine'));

  await t.test('a fix in a data file is mined', () => assert.equal(fixes[data], 'armed'));

  await t.test('a fix that is worded like a feature is mined as a fix', () => {
    assert.deepEqual([fixes[check], bugOf(check).kind], ['armed', undefined]);
  });

  await t.test('a feature waits for --kind, and its ticket has the interface', async () => {
    assert.equal(fixes[feature], 'likely-feature');
    const { stdout } = await say('mine', '--kind', 'fix,feature');
    assert.match(stdout, /The manifest has 2 fixes and 1 feature/);
    assert.equal(bugOf(feature).kind, 'feature');
    assert.match(bugOf(feature).ticket, /`function discountFor\(total\)`/);
  });

  await t.test("a feature's ticket tells of each test, and is not marked for it", () => {
    const { ticket, needs_review } = bugOf(feature);
    assert.match(ticket, /^- gives a discount\n- gives none at exactly a hundred$/m);
    assert.equal(needs_review, undefined);
  });

  await t.test('--commit accounts for every commit named', async () => {
    const named = [first, data, onlyTests, onlyDocs];
    assert.deepEqual(verdictsOf(await cli('mine', '--commit', named.join())), {
      [first]: 'no-baseline',
      [data]: 'in-the-manifest',
      [onlyTests]: 'no-source',
      [onlyDocs]: 'no-tests',
    });
  });
});

test('a test that needs a private name does not judge', async () => {
  const repo = new Repo();
  repo.commit({
    'lib.js': 'exports.price = () => 1.004;\n',
    'test/a.test.js': nodeTest(['starts', 'true']),
  });
  const source = (name) =>
    `function ${name}(value) {\n  return Math.round(value);\n}\nmodule.exports = { price: () => ${name}(1.004), ${name} };\n`;
  const tests = nodeTest(['is whole', 'lib.price() === 1'], ['rounds', 'lib._round(2.1) === 2']);
  const mixed = repo.commit(
    { 'lib.js': source('_round'), 'test/a.test.js': tests },
    'Fix prices having fractions of a cent',
  );
  const inner = repo.commit(
    {
      'lib.js': `${source('_round')}function _cents() {\n  return 5;\n}\nmodule.exports._cents = _cents;\n`,
      'test/b.test.js': nodeTest(['has cents', 'lib._cents() === 5']),
    },
    'Fix cents being unknown to the shop',
  );
  const { folder, cli, bugOf } = await benchOn(repo, { PATH: NODE_ONLY_PATH });
  assert.deepEqual(verdictsOf(await cli('mine')), { [mixed]: 'armed', [inner]: 'unfair-oracle' });
  assert.deepEqual(bugOf(mixed).oracle_leave_out, ['test/a.test.js::rounds']);
  assert.doesNotMatch(bugOf(mixed).ticket, /_round/);

  const command = "echo 'exports.price = () => 1;' > lib.js";
  write(folder, { 'candidates.yaml': JSON.stringify({ candidates: [{ key: 'own', command }] }) });
  const { plan } = await cli('run');
  const { cells } = await cli('run', '--approve', plan.digest);
  assert.deepEqual(
    cells.map(({ quality }) => quality),
    ['solved'],
  );
});

test('a Go fix whose tests compile only with its new function is a task', needs('go'), async () => {
  const repo = new Repo();
  const testOf = (body) => `package shop\n\nimport "testing"\n\n${body}\n`;
  repo.commit({
    'go.mod': 'module example.invalid/shop\n\ngo 1.18\n',
    'shop.go': 'package shop\n',
    'shop_test.go': testOf('func TestStarts(t *testing.T) {}'),
  });
  const commit = repo.commit(
    {
      'shop.go': 'package shop\n\nfunc IsAdult(age int) bool {\n\treturn age >= 18\n}\n',
      'age_test.go': testOf(
        'func TestAge(t *testing.T) {\n\tif !IsAdult(18) {\n\t\tt.Fail()\n\t}\n}',
      ),
    },
    'Fix customers of exactly eighteen being turned away',
  );
  const { cli, bugOf } = await benchOn(repo);
  assert.deepEqual(verdictsOf(await cli('mine')), { [commit]: 'armed' });
  assert.match(bugOf(commit).ticket, /`func IsAdult\(age int\) bool`/);
});

test('a commit that changes only test data is proved on the tests that name it', async () => {
  const repo = new Repo();
  const text = "require('fs').readFileSync('test/fixtures/values.sql', 'utf8')";
  const reads = ['is as listed', `${text}.includes(lib.value())`];
  const change = (value) => ({
    'lib.js': `exports.value = () => ${value};\n`,
    'test/fixtures/values.sql': `SELECT ${value};\n`,
  });
  repo.commit({
    ...change(1),
    'test/values.test.js': nodeTest(reads),
    'test/other.test.js': nodeTest(['starts', 'true']),
  });
  const commit = repo.commit(change(2), 'Fix the value being one less than listed');
  const { cli, bugOf } = await benchOn(repo, { PATH: NODE_ONLY_PATH });
  await cli('mine');
  assert.deepEqual(bugOf(commit).oracle_from_fix, [
    'test/fixtures/values.sql',
    'test/values.test.js',
  ]);
});
