import { join } from 'node:path';
import { test } from 'node:test';
import { quote } from '../../adapters/text/shell.ts';
import { needs, ROOT } from '../rig/cli.ts';
import { assertExecuted, NODE_22, Project } from '../rig/runner-project.ts';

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

const NODES = [
  ['the Node on PATH', [], {}],
  ['Node 22', [NODE_22], needs(join(NODE_22, 'node'))],
];

for (const [name, bins, options] of NODES) {
  test(`${name} runs tests whose paths look like globs`, options, async () => {
    const files = ['app/[id]/a.test.js', 'app/[[...b]]/@(c)/{d,e}/f*.test.js', 'app/g.test.js'];
    const project = new Project('node-test', passingFiles([...files, 'app/i/a.test.js']), { bins });
    assertExecuted(await project.run({ files }), idsIn(files));
  });
}
