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
const DOCS = readFileSync(join(ROOT, 'docs/ci.md'), 'utf8');
const [WORKFLOW, MONTHLY] = [...DOCS.matchAll(/```yaml\n(.*?)```/gs)].map(([, text]) => text);

test('the workflows in the docs pass actionlint', needs(ACTIONLINT), () => {
  for (const input of [WORKFLOW, MONTHLY]) {
    const { status, stdout } = spawnSync(ACTIONLINT, ['-'], { input, encoding: 'utf8' });
    assert.deepEqual([status, stdout], [0, '']);
  }
});

/** Puts the bench in git with a remote, as a job finds it. */
function checkOut(bench) {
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
  const listPushed = () => shell(`git -C '${remote}' ls-tree -r --name-only main`);
  return { shell, listPushed, summary };
}

test('the last steps stop at the budget, and push the attempts', needs('bwrap'), () => {
  const bench = Bench.oracleOnly({ count: 2, sandbox: 'bubblewrap' });
  bench.agent('mine', `${FIX}; ${reportUsage({ cost_usd: 12 })}`, { max_cost_usd: 15 }).save();
  const { shell, listPushed, summary } = checkOut(bench);

  for (const { run } of parse(WORKFLOW).jobs.run.steps.slice(-2)) shell(run);

  assert.deepEqual(listPushed().match(/b\d\/mine(?=\/.*attempt\.json)/g), ['b1/mine']);
  assert.match(readFileSync(summary, 'utf8'), /mine/);
});

test('the monthly steps mine a task, push a round, and check the trend', needs('bwrap'), () => {
  const bench = Bench.calc({ sandbox: 'bubblewrap' });
  // The second fix is not in the manifest, and this makes it one of today.
  bench.repo.git('reset', '--soft', 'HEAD~');
  bench.repo.commitOn(new Date().toISOString().slice(0, 10), {}, 'Fix half of eight being sixteen');
  bench.agent('mine', `${FIX}; ${reportUsage({ cost_usd: 1 })}`, { max_cost_usd: 15 }).save();
  const { shell, listPushed } = checkOut(bench);

  const printed = parse(MONTHLY)
    .jobs.run.steps.slice(-4)
    .map(({ run }) => shell(run));

  assert.equal(listPushed().match(/mine\/t1@\d{4}-\d\d\/.*attempt\.json/g).length, 2);
  assert.equal(shell('git diff origin/main -- projects'), '');
  assert.match(printed.at(-1), /mine +\d{4}-\d\d +100% of 2/);
});
