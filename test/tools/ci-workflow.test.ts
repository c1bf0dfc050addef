import assert from 'node:assert/strict';
import { execFileSync, spawnSync } from 'node:child_process';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { test } from 'node:test';
import { parse } from 'yaml';
import { Bench, FIX, reportUsage } from '../rig/bench.ts';
import { BIN, ENV, NODE_ONLY_PATH, needs, ROOT } from '../rig/cli.ts';
import { writeLinks } from '../rig/programs.ts';
import { scratch } from '../rig/repo.ts';

/** Where .ci/tools.sh puts it. */
const ACTIONLINT = join(ROOT, '.tools/actionlint/bin/actionlint');
const [, WORKFLOW] = readFileSync(join(ROOT, 'docs/ci.md'), 'utf8').match(/```yaml\n(.*?)```/s);

test('the workflow in the docs passes actionlint', needs(ACTIONLINT), () => {
  const { status, stdout } = spawnSync(ACTIONLINT, ['-'], { input: WORKFLOW, encoding: 'utf8' });
  assert.deepEqual([status, stdout], [0, '']);
});

test('its last steps stop at the budget, and push the attempts', needs('bwrap'), () => {
  const bench = Bench.oracleOnly({ count: 2, sandbox: 'bubblewrap' });
  bench.agent('mine', `${FIX}; ${reportUsage({ cost_usd: 12 })}`, { max_cost_usd: 15 }).save();
  const [home, remote] = [scratch(), scratch()];
  writeLinks(home, { 'bin/bakeoff': BIN });
  const summary = join(home, 'summary');
  const env = {
    ...ENV,
    HOME: home,
    PATH: `${home}/bin:${NODE_ONLY_PATH}`,
    GITHUB_STEP_SUMMARY: summary,
  };
  const options = { cwd: bench.folder, env, encoding: 'utf8', stdio: 'pipe' };
  const shell = (script) => execFileSync('bash', ['-e', '-c', script], options);
  shell(`git init --bare -b main '${remote}'; git init -b main; git add .
    git -c user.name=a -c user.email=a@example.invalid commit -m Bench
    git remote add origin '${remote}'; git push -u origin main`);

  for (const { run } of parse(WORKFLOW).jobs.run.steps.slice(-2)) shell(run);

  const pushed = shell(`git -C '${remote}' ls-tree -r --name-only main`);
  assert.deepEqual(pushed.match(/b\d\/mine(?=\/.*attempt\.json)/g), ['b1/mine']);
  assert.match(readFileSync(summary, 'utf8'), /mine/);
});
