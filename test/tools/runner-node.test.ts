import { join } from 'node:path';
import { test } from 'node:test';
import { quote } from '../../adapters/shell.ts';
import { ROOT } from '../rig/cli.ts';
import { assertExecuted, Project } from './runner-project.ts';

const PASSES = "require('node:test')('passes', () => {});\n";

const passingFiles = (paths) => Object.fromEntries(paths.map((path) => [path, PASSES]));
const idsIn = (paths) => paths.map((path) => `${path}::passes`);

test("node:test's suite holds both the JavaScript and the TypeScript tests", async () => {
  const javascript = ['a.test.js', 'b-test.js', 'c_test.cjs', 'test-d.js', 'test.js', 'test/e.js'];
  const tests = [...javascript, 'f.test.ts', 'g.spec.ts'];
  const files = passingFiles([...tests, 'latest.js', 'node_modules/other/test.js']);
  const project = new Project('node-test', files, { bins: [join(ROOT, 'node_modules/.bin')] });
  await project.install(`ln -s ${quote(join(ROOT, 'node_modules/tsx'))} node_modules/tsx`);
  assertExecuted(await project.run(), idsIn(tests));
});
