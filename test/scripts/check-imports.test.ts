import assert from 'node:assert/strict';
import { test } from 'node:test';
import { bakeoff, ROOT } from '../rig/cli.ts';
import { scratch, write } from '../rig/repo.ts';

function check(files) {
  const folder = scratch();
  write(folder, files);
  const command = [`${ROOT}node_modules/.bin/tsx`, `${ROOT}scripts/check-imports.ts`];
  return bakeoff(folder, [], { command });
}

test('an import against the layers fails the check', async () => {
  const { code, stderr } = await check({
    'cache/a.ts': "await import('../rules/b.ts');",
    'rules/b.ts': "import { a } from '../cache/a.ts';",
    'domain/bench/c.ts': "import '../judge/d.ts'; import '../../pipeline/e.ts';",
  });
  assert.equal(code, 1);
  assert.deepEqual(stderr.trim().split('\n'), [
    'cache/a.ts imports rules/b.ts, but cache/ may not import rules/',
    'domain/bench/c.ts imports domain/judge/d.ts, but domain/bench/ may not import judge/',
    'domain/bench/c.ts imports pipeline/e.ts, but domain/ may not import pipeline/',
  ]);
});

test('a cycle between siblings fails the check, however deep and long', async () => {
  const { code, stderr } = await check({
    'adapters/x/a/one.ts': "import type { B } from '../b.ts';",
    'adapters/x/b.ts': "import './c/one.ts';",
    'adapters/x/c/two.ts': "import '../a/two.ts';",
    'adapters/x/outside.ts': "import './b.ts';",
  });
  assert.equal(code, 1);
  assert.equal(stderr.match(/makes a cycle/g).length, 3);
  assert.doesNotMatch(stderr, /outside/);
});
