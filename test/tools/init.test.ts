// init says plainly whether a project's tests run, and finds the build that they need.
import assert from 'node:assert/strict';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { test } from 'node:test';
import { parse } from 'yaml';
import { readSituation } from '../../domain/mining/adjustments.ts';
import { inspectHead } from '../../domain/mining/detect.ts';
import { SettingsTrials } from '../../workflows/mine/try-settings.ts';
import { bakeoff, needs } from '../rig/cli.ts';
import { projectOf } from '../rig/project.ts';
import { Repo, scratch } from '../rig/repo.ts';

const testOf = (name, body = '') => `require('node:test')('${name}', async () => { ${body} });\n`;

async function initOn(files) {
  const repo = new Repo();
  repo.commit(files);
  const folder = scratch();
  const { code, stdout } = await bakeoff(folder, ['init', repo.folder]);
  const { project } = parse(readFileSync(join(folder, 'projects/repo/manifest.yaml'), 'utf8'));
  return { code, stdout, project };
}

test('where most tests fail, it exits 1 with the commonest cause and its key', async () => {
  const connects = "throw new Error('connect ECONNREFUSED 127.0.0.1:5432')";
  const tests = [
    testOf('a'),
    testOf('b', "throw new Error('odd')"),
    testOf('c', connects),
    testOf('d', connects),
  ];
  const { code, stdout } = await initOn({ 'package.json': '{}', 'test/a.test.js': tests.join('') });
  assert.equal(code, 1);
  assert.match(stdout, /Most tests fail: 3, and 1 pass.*\n.*ECONNREFUSED.*\nSet services/);
  assert.doesNotMatch(stdout, /bakeoff mine/);
});

test(
  "of CI's steps it keeps the build and the migration, and no check",
  needs('bwrap', 'redis-server'),
  async () => {
    const steps = [
      'npm run style',
      'mkdir out && cp lib.js out/',
      'redis-cli set schema 1',
      'MODE=ci npm test',
    ].map((run) => ({ run }));
    const job = { services: { cache: { image: 'redis' } }, steps };
    const check = `require('../out/lib.js');
    const schema = require('node:child_process').execSync('redis-cli get schema');
    require('node:assert').equal(schema + process.env.MODE, '1\\nci')`;
    const { code, stdout, project } = await initOn({
      '.github/workflows/ci.yml': JSON.stringify({ on: 'push', jobs: { test: job } }),
      'package.json': JSON.stringify({
        scripts: { style: 'echo fine > style.log', test: 'node --test' },
      }),
      'lib.js': '',
      'test/a.test.js': testOf('a', check),
    });
    assert.deepEqual(
      [code, project.build],
      [0, 'mkdir -p out && cp lib.js out/ && redis-cli set schema 1'],
      stdout,
    );
    assert.match(project.notes, /^Run the tests with `node --test`\. Redis is running\.$/);
  },
);

test('a suite that is still printing at its timeout is run again with more time', async () => {
  const { project } = await projectOf({ 'package.json': '{}', 'a.test.js': testOf('a') });
  const head = await inspectHead(project);
  const situation = await readSituation(project, { id: head.id, message: '' }, head);
  // With the usual timeout, the suite prints until it is ended.
  const load = async ({ runner, timeout }) => {
    const slow = timeout ? {} : { suiteCommand: 'yes', timeoutMs: 4000 };
    return { ...project, settings: { ...project.settings, runner, ...slow } };
  };
  const options = { jobs: 1, signal: new AbortController().signal, listener() {} };
  const { problem, passed } = await new SettingsTrials(head, situation, load, options).findBest(
    head.guess,
  );
  assert.deepEqual([problem, passed > 0], [undefined, true]);
});
