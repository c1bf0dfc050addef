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
