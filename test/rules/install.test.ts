import assert from 'node:assert/strict';
import { test } from 'node:test';
import { Bench, FIX, nodeTest, states, TICKETS } from '../rig/bench.ts';
import { needs } from '../rig/cli.ts';
import { Repo } from '../rig/repo.ts';

const INSTALL = 'mkdir -p node_modules/dep && echo "module.exports = 1" > node_modules/dep/index.js';

for (const sandbox of ['none', 'bubblewrap']) {
  const options = sandbox === 'none' ? {} : needs('bwrap');

  test(`each agent gets the layer as its own (sandbox: ${sandbox})`, options, async () => {
    const bench = Bench.calc({ sandbox, project: { install: INSTALL } });
    bench.agent('vandal', 'echo "throw 1" > node_modules/dep/index.js; rm lib.js');
    bench.agent('next', `node -e "require('dep')" && ${FIX}`);
    const result = await bench.approve();
    assert.deepEqual(states(result), { 'b1 vandal': 'failed', 'b1 next': 'solved' });
    assert.deepEqual(result.cells[0].ignored_changes, ['node_modules/dep/index.js']);
    assert.equal(bench.attempt('next').isolation, sandbox);
  });
}

test('bugs share an install across releases, and a failed one is tried again', needs('npm'), async () => {
  const repo = new Repo();
  const release = (version, value) => ({
    'package.json': JSON.stringify({ name: 'calc', version, scripts: { lint: version } }),
    'lib.js': `exports.value = ${value};\n`,
    'test/value.test.js': nodeTest([`is ${value}`, `lib.value === ${value}`]),
  });
  const [, ...fixes] = [1, 2, 3].map((number) => repo.commit(release(`${number}.0.0`, number)));
  const bugs = fixes.map((fix_sha, index) => ({
    id: `b${index}`,
    fix_sha,
    ticket: TICKETS.b1,
    oracle_from_fix: 'test',
  }));
  const bench = new Bench({ repo, bugs, project: { install: 'npm ci' } });

  for (let tries = 0; tries < 2; tries += 1) {
    const failed = await bench.json('arm');
    assert.deepEqual([failed.code, failed.ran.install, failed.bugs[0].reason], [1, 1, 'install-failed']);
    assert.match(failed.bugs[0].detail, /"npm ci" exited with 1[\s\S]*Mend project\.install/);
  }
  bench.project.install = 'npm install';
  const armed = await bench.json('arm');
  assert.deepEqual([armed.code, armed.ran.install, armed.ran.arm], [0, 1, 2]);
});
