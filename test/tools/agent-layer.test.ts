import assert from 'node:assert/strict';
import { execFileSync } from 'node:child_process';
import { once } from 'node:events';
import { existsSync, readdirSync } from 'node:fs';
import { createServer } from 'node:http';
import { join } from 'node:path';
import { test } from 'node:test';
import { findProgram } from '../../adapters/toolchains/toolchains.ts';
import { obtainAgentLayer } from '../../domain/attempt/agent-layer.ts';
import { openBench } from '../../domain/bench/bench.ts';
import { loadMatrix } from '../../domain/bench/matrix.ts';
import { Bench } from '../rig/bench.ts';
import { IMAGE, needsPodman, STORE } from '../rig/containers.ts';
import { writePrograms } from '../rig/programs.ts';
import { scratch, write } from '../rig/repo.ts';

const FAILS = '#!/bin/sh\necho "the native program is missing" >&2; exit 1\n';
const POSTINSTALL = "! grep -s hush ~/.npmrc && printf '#!/bin/sh\\necho 1.0.0\\n' > cli";

/** Like the real CLIs, "scripted" has a program that only its install script makes work. */
const PACKAGES = {
  scripted: [{ bin: { opencode: 'cli' }, scripts: { postinstall: POSTINSTALL } }, { cli: FAILS }],
  '@vscode/ripgrep': [
    {},
    { 'index.js': 'exports.rgPath = `${__dirname}/rg`', rg: '#!/bin/sh\necho found\n' },
  ],
  modern: [{ engines: { node: '>=999' } }, {}],
  broken: [{ bin: { opencode: 'cli' } }, { cli: FAILS }],
};

function pack(manifest, files) {
  const folder = scratch();
  write(join(folder, 'package'), { ...files, 'package.json': JSON.stringify(manifest) });
  return execFileSync('tar', ['-cz', '--mode=755', 'package'], { cwd: folder });
}

async function serveRegistry(t) {
  const server = createServer(({ url, headers }, response) => {
    const name = decodeURIComponent(url.slice(1)).replace(/\.tgz$/, '');
    if (!PACKAGES[name]) return response.writeHead(404).end('{}');
    const [fields, files] = PACKAGES[name];
    const manifest = { name, version: '1.18.0', ...fields };
    if (url.endsWith('.tgz')) return response.end(pack(manifest, files));
    const versions = {
      '1.18.0': { ...manifest, dist: { tarball: `http://${headers.host}${url}.tgz` } },
    };
    response.end(JSON.stringify({ name, 'dist-tags': { latest: '1.18.0' }, versions }));
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  t.after(() => server.close());
  return `http://127.0.0.1:${server.address().port}`;
}

test("an agent's install for a container", needsPodman(), async (t) => {
  const HOME = scratch();
  write(HOME, { '.npmrc': 'ignore-scripts=true\n//registry.invalid/:_authToken=hush\n' });
  for (const name of Object.keys(process.env))
    if (/^npm_config_/i.test(name)) delete process.env[name];
  const offline = `#!/bin/sh\n[ "$1" != pull ] && exec ${findProgram('podman')} "$@"\n`;
  writePrograms(HOME, { 'bin/podman': offline });
  const PATH = `${HOME}/bin:${process.env.PATH}`;
  Object.assign(process.env, STORE, { HOME, PATH, npm_config_registry: await serveRegistry(t) });

  const rig = Bench.oracleOnly({ project: { image: IMAGE } });
  for (const key of ['scripted', 'broken', 'modern'])
    rig.candidates.push({ key, agent: 'opencode', model: 'anthropic/any', package: key });
  await rig.cli('clone');
  const bench = openBench(rig.folder, { sandbox: 'podman' });
  const { candidates, bugs } = await loadMatrix(bench, {});
  const obtain = (candidate) => obtainAgentLayer(candidate, bugs[0], t.signal);

  await t.test('is not kept if its program does not run', async () => {
    await assert.rejects(
      obtain(candidates[1]),
      /broken cannot be installed[\s\S]*program is missing/,
    );
    const kept = join(bench.cache, 'agents');
    assert.deepEqual(existsSync(kept) ? readdirSync(kept) : [], []);
  });

  await t.test("takes another Node if the package needs a newer one than the image's", async () => {
    await assert.rejects(obtain(candidates[2]), /cannot pull \S+node:22/);
  });

  const layer = await obtain(candidates[0]);
  const run = (path) => execFileSync(join(layer, path), { encoding: 'utf8' });

  await t.test('runs its scripts in spite of ignore-scripts, and shows them no login', () => {
    assert.equal(run('node_modules/.bin/opencode'), '1.0.0\n');
  });

  await t.test('brings rg, which the image lacks', () => {
    assert.equal(run('bin/rg'), 'found\n');
  });
});
