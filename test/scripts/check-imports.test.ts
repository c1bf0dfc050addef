import assert from 'node:assert/strict';
import { test } from 'node:test';
import { bakeoff, ROOT } from '../rig/cli.ts';
import { scratch, write } from '../rig/repo.ts';

test('an import against the direction fails the check', async () => {
  const folder = scratch();
  write(folder, {
    'cache/a.ts': "await import('../rules/b.ts');",
    'rules/b.ts': "import { a } from '../cache/a.ts';",
  });
  const command = [`${ROOT}node_modules/.bin/tsx`, `${ROOT}scripts/check-imports.ts`];
  const { code, stderr } = await bakeoff(folder, [], { command });
  assert.deepEqual(
    [code, stderr],
    [1, 'cache/a.ts imports rules/b.ts, but cache/ may import only from: cache\n'],
  );
});
