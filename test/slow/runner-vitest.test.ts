import assert from 'node:assert/strict';
import { test } from 'node:test';
import { needs } from '../rig/cli.ts';
import { assertExecuted, Project } from '../rig/runner-project.ts';

test('vitest 0.34 reports its tests with no coverage provider', needs('npm'), async () => {
  const project = new Project('vitest', {
    'package.json': '{}',
    'a.test.js': "import { test } from 'vitest';\ntest('passes', () => {});\n",
  });
  await project.install('npm install --no-audit --no-fund vitest@0.34.6');
  assertExecuted(await project.run(), ['a.test.js::passes']);
});

for (const [runner, release, args] of [
  ['vitest', '3.2.4', '--globals'],
  ['jest', '29.7.0', ''],
]) {
  test(
    `${runner} runs a file of tests through the test file that imports it`,
    needs('npm'),
    async () => {
      const load = runner === 'jest' ? "require('./part.js');" : "import './part.js';";
      const project = new Project(runner, {
        'package.json': '{}',
        'test/part.js': "test('passes', () => {});\n",
        'test/all.test.js': load,
        'test/other.test.js': "test('is left out', () => {});\n",
      });
      await project.install(`npm install --no-audit --no-fund ${runner}@${release}`);
      assertExecuted(await project.run({ files: ['test/part.js'], args }), [
        'test/all.test.js::passes',
      ]);
    },
  );
}

test('a type error outside the tests is not taken for a load error', needs('npm'), async () => {
  const header = "import { test } from 'vitest';\n";
  const project = new Project('vitest', {
    'package.json': '{"type": "module"}',
    'tsconfig.json': '{"compilerOptions": {"module": "nodenext", "skipLibCheck": true}}',
    'example.ts': "export const count: number = 'one';\n",
    'a.test-d.ts': `${header}test('has types', () => {});\n`,
  });
  await project.install('npm install --no-audit --no-fund vitest@3.2.4 typescript@5');
  const chosen = { args: '--typecheck' };
  const report = await project.run(chosen);
  assert.deepEqual([report.broken, report.failedOtherCheck], [false, true], report.output);
  const rejects = { 'b.test.js': `${header}test('rejects', () => { Promise.reject(1); });\n` };
  assert.equal((await project.runWith(rejects, chosen)).failedOtherCheck, false);
});
