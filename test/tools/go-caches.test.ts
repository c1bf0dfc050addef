// What a Go project's commits share, with the real go and a module proxy in a folder.

import assert from 'node:assert/strict';
import { existsSync, mkdirSync, readFileSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { test } from 'node:test';
import { pathToFileURL } from 'node:url';
import { compileDependencies, withSharedDownloads } from '../../adapters/ecosystems/go/caches.ts';
import { needs, start } from '../rig/cli.ts';
import { Repo, scratch, write } from '../rig/repo.ts';

const textIn = (name) => `The text of ${name}`;

function sourceOf(name, imports = []) {
  const lines = imports.map((path) => `import _ "${path}"\n`).join('');
  return `package ${name}\n${lines}func Text() string { return "${textIn(name)}" }\n`;
}

function publish(proxy, name, imports) {
  const module = `module example.com/${name}\n`;
  const repo = new Repo();
  repo.commit({ 'go.mod': module, 'code.go': sourceOf(name, imports) });
  const path = `example.com/${name}/@v/v1.0.0`;
  write(proxy, { [`${path}.mod`]: module, [`${path}.info`]: '{"Version":"v1.0.0"}' });
  const prefix = `--prefix=example.com/${name}@v1.0.0/`;
  repo.git('archive', prefix, '-o', join(proxy, `${path}.zip`), 'HEAD');
}

/** Installs and compiles commits, each at the same path and with new folders, as in a sandbox. */
function machine() {
  const [proxy, downloads, compiled] = [scratch(), scratch(), scratch()];
  const root = join(scratch(), 'work');
  const env = {
    GOPATH: join(root, 'go'),
    GOCACHE: join(root, 'build'),
    GOFLAGS: '-modcacherw -buildvcs=false -mod=mod',
    GOPROXY: pathToFileURL(proxy).href,
    GOSUMDB: 'off',
    GOTOOLCHAIN: 'local',
    BAKEOFF_COMPILED: compiled,
    BAKEOFF_WORKSPACE: 'test',
  };
  const shell = (script) =>
    start(join(root, 'tree'), [script], { command: ['sh', '-c'], env }).done;

  async function prepare(names) {
    rmSync(root, { recursive: true, force: true });
    mkdirSync(root);
    const paths = names.map((name) => `example.com/${name}`);
    const required = paths.map((path) => `require ${path} v1.0.0\n`).join('');
    write(join(root, 'tree'), {
      'go.mod': `module example.com/shop\ngo 1.18\n${required}`,
      'shop.go': sourceOf('shop', paths),
      'cart/cart.go': sourceOf('cart'),
    });
    const installed = await shell(withSharedDownloads('go mod download', downloads));
    return installed.code === 0 ? shell(compileDependencies('')) : installed;
  }

  const holds = async (folder, name) =>
    (await shell(`grep -rq "${textIn(name)}" "${folder}"`)).code === 0;
  return { proxy, compiled, env, shell, prepare, holds };
}

test("a Go project's commits share downloads and compiled dependencies", needs('go'), async (t) => {
  const { proxy, compiled, env, shell, prepare, holds } = machine();
  publish(proxy, 'early');
  publish(proxy, 'late');
  publish(proxy, 'plugin', ['example.com/shop/cart']);
  const later = await prepare(['early', 'late', 'plugin']);
  assert.equal(later.code, 0, later.text);

  await t.test("none of the project's code is kept, though a dependency imports it", async () => {
    assert.equal(await holds(compiled, 'late'), true);
    for (const name of ['shop', 'cart', 'plugin']) assert.equal(await holds(compiled, name), false);
  });

  write(proxy, { 'example.com': null });
  const earlier = await prepare(['early']);

  await t.test('another commit installs without the registry', () => {
    assert.equal(earlier.code, 0, earlier.text);
    const code = join(env.GOPATH, 'pkg/mod/example.com/early@v1.0.0/code.go');
    assert.equal(readFileSync(code, 'utf8'), sourceOf('early'));
  });

  await t.test('it gets nothing that only the later commit needs', async () => {
    assert.equal(existsSync(join(env.GOPATH, 'pkg/mod/cache/download/example.com/late')), false);
    assert.equal(await holds(env.GOCACHE, 'late'), false);
  });

  await t.test('it has only its own code left to compile', async () => {
    const built = (await shell('go build -v ./...')).stderr.trim().split('\n');
    assert.deepEqual(built.sort(), ['example.com/shop', 'example.com/shop/cart']);
  });

  await t.test('a download that fails still fails the install', async () => {
    assert.notEqual((await prepare(['absent'])).code, 0);
  });
});
