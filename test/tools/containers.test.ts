import assert from 'node:assert/strict';
import { execFileSync } from 'node:child_process';
import { randomUUID } from 'node:crypto';
import { once } from 'node:events';
import { readFileSync } from 'node:fs';
import { createServer } from 'node:http';
import { join } from 'node:path';
import { test } from 'node:test';
import { parse } from 'yaml';
import { Bench, calcRepo, FIX, ran, states } from '../rig/bench.ts';
import { bakeoff, ROOT } from '../rig/cli.ts';
import { IMAGE, needsPodman, STORE } from '../rig/containers.ts';
import { scratch, write } from '../rig/repo.ts';

/** A tarball of an npm package whose program is the scripted ACP agent. */
function packAgent() {
  const folder = scratch('agent-');
  write(folder, {
    'package/package.json': JSON.stringify({
      name: 'scripted',
      version: '1.2.3',
      bin: 'agent.mjs',
    }),
    'package/agent.mjs': readFileSync(`${ROOT}test/rig/acp-agent.mjs`, 'utf8'),
  });
  return execFileSync('tar', ['-cz', 'package'], { cwd: folder });
}

test("a project's own image", needsPodman(), async (t) => {
  const registry = createServer((_, response) => response.end(packAgent()));
  await once(registry.listen(0, '127.0.0.1'), 'listening');
  t.after(() => registry.close());
  const dockerfile = (text) => ({
    'projects/calc/Dockerfile': `FROM ${IMAGE}\nENV FROM_IMAGE=${text}\n`,
  });
  const bench = Bench.oracleOnly({
    sandbox: 'podman',
    project: { dockerfile: 'Dockerfile', install: 'echo $FROM_IMAGE > installed' },
  });
  bench.env = STORE;
  bench.write(dockerfile('first'));
  bench.candidates.push({
    key: 'mine',
    agent: 'acp',
    package: `http://127.0.0.1:${registry.address().port}/scripted.tgz`,
    command: 'scripted "$WORK"',
    env: { WORK: `grep first installed && ${FIX}` },
  });

  await t.test('installs the dependencies, and runs an agent from its own package', async () => {
    assert.deepEqual(states(await bench.runAll()), { 'b1 mine': 'solved' });
    assert.equal(bench.attempt('mine').cli_version, '1.2.3');
  });

  await t.test('is in the key of the install, and of no drive', async () => {
    // The engine keeps the images of earlier test runs.
    bench.write(dockerfile(randomUUID()));
    const result = await bench.json('run');
    assert.match(result.stderr, /Building the image/);
    const { install, arm, drive } = ran(result);
    assert.deepEqual(
      [install, arm, drive, states(result)],
      [1, 1, undefined, { 'b1 mine': 'solved' }],
    );
  });

  await t.test('can copy no file, and preflight says so', async () => {
    bench.write({ 'projects/calc/Dockerfile': `FROM ${IMAGE}\nCOPY manifest.yaml /\n` });
    const { code, errors } = await bench.json('preflight');
    assert.equal(code, 1);
    assert.match(errors.join(), /built in an empty folder/);
  });
});

test('git works in folders that seem to be of another user', needsPodman(), async () => {
  // That is how Docker Desktop shows a mounted folder, and git has a switch to act it out.
  const env = { GIT_TEST_ASSUME_DIFFERENT_OWNER: '1' };
  const build = 'git init -q /deps/other && git -C /deps/other status';
  const bench = Bench.oracleOnly({ sandbox: 'podman', project: { image: IMAGE, env, build } });
  bench.env = STORE;
  bench.agent('mine', `git status && ${FIX}`, { env });
  assert.deepEqual(states(await bench.runAll()), { 'b1 mine': 'solved' });
});

const OFFERS = {
  "a devcontainer's image": [
    { '.devcontainer/devcontainer.json': '// ours\n{ "image": "team/dev:1", }' },
    { image: 'team/dev:1' },
  ],
  "a devcontainer's Dockerfile": [
    {
      '.devcontainer/devcontainer.json': '{ "build": { "dockerfile": "../ci/dev" } }',
      'ci/dev': 'FROM node\nCOPY --from=go /go /go\n',
    },
    { dockerfile: 'Dockerfile' },
  ],
  'no Dockerfile that copies the repository': [{ Dockerfile: 'FROM node\nCOPY . .\n' }, {}],
};

for (const [name, [files, expected]] of Object.entries(OFFERS)) {
  test(`init offers ${name}`, async () => {
    const folder = scratch();
    const { text } = await bakeoff(folder, [
      'init',
      calcRepo({ ...files, 'package.json': '{}' }).repo.folder,
      '--sandbox',
      'none',
    ]);
    const read = (file) => readFileSync(join(folder, 'projects/repo', file), 'utf8');
    const { image, dockerfile } = parse(read('manifest.yaml')).project;
    assert.deepEqual(
      { image, dockerfile },
      { image: undefined, dockerfile: undefined, ...expected },
    );
    assert.match(text, /ontainers will use/);
    if (dockerfile) assert.equal(read(dockerfile), files['ci/dev']);
    else if (!image) assert.match(read('manifest.yaml'), /# image: \S+node:/);
  });
}
