import assert from 'node:assert/strict';
import { existsSync, readdirSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { test } from 'node:test';
import { Bench, nodeTest } from '../rig/bench.ts';
import { bakeoff, NODE_ONLY_PATH, ROOT } from '../rig/cli.ts';

const WORK = '.artifacts/verdicts';

function measure(bench, ...flags) {
  const command = [process.execPath, '--import', 'tsx', 'test/bench/run.ts'];
  const args = ['verdicts', bench.folder, '--sandbox', 'none', ...flags];
  return bakeoff(ROOT, args, { command, env: { PATH: NODE_ONLY_PATH } });
}

function writeTimes(folder) {
  return readdirSync(folder).map((name) => statSync(join(folder, name)).mtimeMs);
}

test('the verdicts benchmark excuses a test that already fails, and keeps its answers', async () => {
  const files = {
    'README.md': '# calc\n',
    'test/old.test.js': nodeTest(['never passed', 'false']),
  };
  const bench = Bench.calc({ files });
  bench.bugs[0].needs_review = true;
  bench.save();
  const manifest = bench.read('projects/calc/manifest.yaml');

  const first = await measure(bench, '--attempts', '2', '--verbose');
  assert.equal(first.code, 0, first.text);
  assert.match(first.stdout, /pass 1 of 1 harmless attempts and 0 of 1 broken attempts/);
  assert.match(first.stdout, /0 of 2 verdicts disagree/);
  assert.equal(bench.read('projects/calc/manifest.yaml'), manifest);
  assert.equal(existsSync(bench.path('.artifacts/attempts')), false);

  const answered = writeTimes(bench.path(`${WORK}/answers`));
  const second = await measure(bench, '--attempts', '2', '--verbose');
  const untimed = ({ stdout }) => stdout.replace(/in \d+ s/, '');
  assert.equal(untimed(second), untimed(first));
  assert.deepEqual(writeTimes(bench.path(`${WORK}/answers`)), answered);
});

test('the verdicts benchmark prints a disagreement, and exits 1', async () => {
  const blindToSyntax = ['--test-command', 'grep -q Number lib.js'];
  const { code, stdout } = await measure(Bench.calc(), '--attempts', '2', ...blindToSyntax);
  assert.equal(code, 1, stdout);
  assert.match(
    stdout,
    /DISAGREED on calc\/b1: left .*\n {2}own tests: pass\n.*\n {2}bakeoff: failed/,
  );
  assert.match(stdout, /1 of 2 verdicts disagree/);
});

test('the verdicts benchmark refuses a command that cannot tell the fix from the bug', async () => {
  const bench = Bench.calc();
  const reasons = { false: 'does not run with the real fix', true: 'does not show the bug' };
  for (const [command, reason] of Object.entries(reasons)) {
    const { code, stdout } = await measure(bench, '--test-command', command);
    assert.equal(code, 2, stdout);
    assert.ok(stdout.includes(`calc/b1 is not measured: "${command}" ${reason}`), stdout);
  }
});

test('the verdicts benchmark does not work in a folder that is not its own', async () => {
  const bench = Bench.calc();
  const { code, stderr } = await measure(bench, '--work', bench.folder);
  assert.equal(code, 2);
  assert.match(stderr, /holds other files/);
  assert.ok(existsSync(bench.path('projects/calc/manifest.yaml')));
});
