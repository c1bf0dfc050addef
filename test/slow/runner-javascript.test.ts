// Selecting by id, and naming what did not load, with each real JavaScript runner.
import assert from 'node:assert/strict';
import { join } from 'node:path';
import { before, describe, test } from 'node:test';
import { quote } from '../../adapters/text/shell.ts';
import { needs } from '../rig/cli.ts';
import { assertExecuted, executed, NODE_22, Project } from '../rig/runner-project.ts';

const PACKAGES = 'ava@6.4.1 jest@29.7.0 mocha@10.8.2 tape@5.9.0 vitest@3.2.4';
const ODD = ['!one (1+1) [a|b]* \\d', `two "$HOME" it's \`x\` #2x`, 'three > 2', 'four › é'];
const TITLES = JSON.stringify([...ODD, 'other', 'three']);

const SUITES = `for (const title of ${TITLES}) it(title, () => {});
describe('outer (1)', () => describe('a > b', () => {
  it('five', () => {});
  it('five more', () => {});
}));`;
const SUBTESTS = `it('parent', async (t) => { await t.test('child', () => {}); });`;
const NODE_TEST = "const { describe, it } = require('node:test');";

const IN_SUITES = [...ODD, 'outer (1) > a > b > five'].map((title) => `a.test.js::${title}`);
const NODE = { runner: 'node-test', header: NODE_TEST, tests: SUITES + SUBTESTS, ids: IN_SUITES };

const CASES = [
  NODE,
  { ...NODE, name: 'node-test on Node 22', bins: [NODE_22], programs: [join(NODE_22, 'node')] },
  { runner: 'jest', header: '', tests: SUITES, ids: IN_SUITES },
  { runner: 'mocha', header: '', tests: SUITES, ids: IN_SUITES, stopsAtLoadError: true },
  {
    runner: 'vitest',
    header: "import { describe, it } from 'vitest';",
    tests: SUITES,
    ids: IN_SUITES,
  },
  {
    runner: 'ava',
    header: "const it = require('ava');",
    tests: `for (const title of ${TITLES}) it(title, (t) => t.pass());`,
    other: "it('elsewhere', (t) => t.pass());",
    ids: [...ODD.slice(0, 3), 'é'],
  },
  {
    runner: 'tape',
    header: "const it = require('tape');",
    tests: `for (const title of ${TITLES.replace(',"three"', '')}) it(title, (t) => t.end());
      it('parent', (t) => t.test('child', (inner) => inner.end()));`,
    other: "it('elsewhere', (t) => t.end());",
    ids: [...ODD, 'parent', 'parent > child'].map((title) => `a.test.js::${title}`),
  },
];

async function testRunner(t, one, installed) {
  const { runner, header, tests, ids, bins, other = "it('elsewhere', () => {});" } = one;
  const files = {
    'package.json': JSON.stringify({ ava: { timeout: '2m' } }),
    'a.test.js': `${header}\n${tests}\n`,
    'b.test.js': `${header}\n${other}\n`,
  };
  const project = new Project(runner, files, { bins });
  await project.install(`ln -s ${quote(join(installed, 'node_modules'))} node_modules`);

  await t.test('only the tests with the given ids run', async () => {
    assertExecuted(await project.run({ ids, match: 'other' }), ids);
  });

  if (runner === 'node-test') {
    await t.test('a subtest runs without the id of its parent', async () => {
      const report = await project.run({ ids: ['a.test.js::parent > child'] });
      assertExecuted(report, ['a.test.js::parent', 'a.test.js::parent > child']);
    });
  }

  if (runner === 'tape') {
    await t.test('a test that sets up for the others still runs', async () => {
      const text = `${header}\nit('setup', (t) => t.end());\n${tests}`;
      const report = await project.runWith({ 'a.test.js': text }, { ids });
      assert.ok(executed(report).includes('a.test.js::setup'));
    });

    await t.test('a test that throws has failed, and says with what', async () => {
      const throws = "it('outer', (t) => t.test('inner', () => null.size));";
      const changes = { 'a.test.js': `${header}\n${other}\n${throws}` };
      const { tests: results } = await project.runWith(changes, { files: ['a.test.js'] });
      assert.deepEqual(
        results.map(({ id, status }) => `${id} ${status}`),
        ['elsewhere passed', 'outer > inner failed', 'outer failed'].map(
          (one) => `a.test.js::${one}`,
        ),
      );
      assert.match(results[1].failure.message, /^TypeError: Cannot read properties of null/);
    });
  }

  if (one.stopsAtLoadError) return;
  await t.test('a file that does not load is named', async () => {
    const report = await project.runWith({ 'b.test.js': `${header}\nthrow new Error('no');` });
    assert.deepEqual(report.unloaded, ['b.test.js'], report.log);
  });
}

describe('the JavaScript runners', { ...needs('npm'), concurrency: 2 }, () => {
  const tools = new Project('jest', { 'package.json': '{}' });
  before(() => tools.install(`npm install --no-audit --no-fund ${PACKAGES}`));

  for (const one of CASES) {
    const options = { ...needs(...(one.programs ?? [])), concurrency: 1 };
    test(one.name ?? one.runner, options, (t) => testRunner(t, one, tools.root));
  }
});

test('an old mocha ends when its options ask for notifications', needs('npm'), async () => {
  const project = new Project('mocha', {
    'package.json': '{}',
    'test/mocha.opts': '--growl\n',
    'a.test.js': "it('passes', function () {});\n",
  });
  await project.install('npm install --no-audit --no-fund mocha@2.0.1');
  const { tests } = await project.run();
  assert.deepEqual(
    tests.map(({ status }) => status),
    ['passed'],
  );
});
