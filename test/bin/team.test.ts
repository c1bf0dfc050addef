import assert from 'node:assert/strict';
import { readFileSync, rmSync } from 'node:fs';
import { test } from 'node:test';
import { parse } from 'yaml';
import { Bench, FIX, OUT, reportUsage, states } from '../rig/bench.ts';
import { bakeoff } from '../rig/cli.ts';
import { git, Repo, scratch } from '../rig/repo.ts';
import { cloneOf, commitAll, pull, putInGit } from '../rig/team.ts';

const SUMMARY = `${OUT}/report/summary.json`;

test('a bench that was written by hand', async (t) => {
  const bench = Bench.oracleOnly().agent('mine');
  await bench.runAll();
  putInGit(bench);

  await t.test('git takes only its attempts', () => {
    const files = git(bench.folder, 'ls-files', '.artifacts').split('\n');
    const others = files.filter((path) => !path.startsWith('.artifacts/attempts/'));
    assert.deepEqual(others, ['.artifacts/.gitignore']);
  });

  await t.test('a fresh clone shows its verdicts, with no repository', async () => {
    rmSync(bench.repo.folder, { recursive: true });
    assert.deepEqual(states(await cloneOf(bench).json('status')), { 'b1 mine': 'solved' });
  });
});

test('a fresh clone writes the same result files', async () => {
  const bench = Bench.oracleOnly().agent('mine').agent('idle', 'true');
  await bench.runAll();
  const clone = cloneOf(putInGit(bench));
  await clone.json('summarize', '--stored');
  for (const key of ['mine', 'idle']) {
    const path = `${OUT}/results/cells/calc-b1-${key}-single.json`;
    assert.equal(clone.read(path), bench.read(path));
  }
});

test('two clones drive the same cell, and merge', async (t) => {
  const script = `${reportUsage({ cost_usd: 2 })}; [ "$WHO" = second ] || { ${FIX}; }`;
  const first = putInGit(
    Bench.oracleOnly().agent('mine', script, { env: ['WHO'], max_cost_usd: 5 }),
  );
  const second = Object.assign(cloneOf(first), { env: { WHO: 'second' } });
  for (const clone of [first, second]) {
    await clone.runAll();
    commitAll(clone);
  }
  pull(second, first);

  await t.test('a result file of the later attempt is not taken as edited', async () => {
    assert.deepEqual(states(await second.json('status')), { 'b1 mine': 'solved' });
  });

  await t.test('the earlier attempt counts, and both are spend', async () => {
    assert.deepEqual(states(await second.json('run')), { 'b1 mine': 'solved' });
    assert.equal(second.readJson(SUMMARY).rollup.by_candidate.mine.cost_usd, 4);
  });

  await t.test('once it is written for the earlier one, its loss is noticed', async () => {
    rmSync(second.path(`${OUT}/results/cells/calc-b1-mine-single.json`));
    assert.deepEqual((await second.json('status')).cells[0].changed, ['result file']);
  });
});

test('init on a checkout that has a remote', async (t) => {
  const repo = new Repo();
  repo.commit({ 'README.md': 'No tests.\n' });
  repo.git('remote', 'add', 'origin', 'https://me:sesame@example.invalid/team/repo.git');
  async function sourceRecordedIn(folder) {
    await bakeoff(folder, ['init', repo.folder, '--sandbox', 'none']);
    return parse(readFileSync(`${folder}/projects/repo/manifest.yaml`, 'utf8')).project.repo;
  }

  await t.test('it reads the checkout, and records the URL without its password', async () => {
    assert.equal(await sourceRecordedIn(scratch()), 'https://example.invalid/team/repo.git');
  });

  await t.test('a bench inside the checkout records the way up to it', async () => {
    assert.equal(await sourceRecordedIn(repo.folder), '../..');
  });
});
