import assert from 'node:assert/strict';
import { join } from 'node:path';
import { test } from 'node:test';
import { capturePatch } from '../../adapters/git/capture.ts';
import { Repository } from '../../adapters/git/repository.ts';
import { Repo, write } from '../rig/repo.ts';

const BASELINE = { '.gitignore': 'lib\ndist\n*.log\n', 'src/a.js': 'old\n' };

/** Captures `files`, written over the baseline. `paths` are those that the patch changes. */
async function capture(files, { forced = [], foreign = [] } = {}) {
  const repo = new Repo();
  const baseline = repo.commit(BASELINE);
  write(repo.folder, files);
  if (forced.length > 0) repo.git('add', '-f', ...forced);
  const repository = new Repository(join(repo.folder, '.git'));
  const result = await capturePatch(repository, baseline, repo.folder, foreign);
  const headers = String(result.patch).matchAll(/^diff --git a\/(\S+)/gm);
  return { ...result, paths: [...headers].map(([, path]) => path) };
}

const IGNORED_OUTPUT = { 'dist/lib/d.js': '', 'dist/index.js': '', 'debug.log': '' };

/** What the agent wrote, all of which belongs in the patch. */
const MEANT = {
  'the agent narrowed the rule': { '.gitignore': '/lib\ndist\n*.log\n', 'src/lib/d.js': '' },
  'changed source imports it, or imports what does': {
    'src/a.js': "require('./lib/d'); // not dist\n",
    'src/lib/d.js': "require('./e.json');\n",
    'src/lib/e.json': '{}',
  },
  'the agent ignores everything': {
    '.gitignore': '*\n',
    'src/b.js': "import d from './lib';\n",
    'src/lib/index.js': '',
  },
  'Python imports it': {
    'src/b.py': 'from .lib import (\n  d,\n)\n',
    'src/lib/__init__.py': '',
    'src/lib/d.py': '',
  },
  'Go imports its package': { 'b.go': 'import "example.com/m/lib"\n', 'lib/d.go': '' },
};

for (const [name, files] of Object.entries(MEANT)) {
  test(`ignored source is kept, and ignored output is not, when ${name}`, async () => {
    const { paths } = await capture({ ...files, ...IGNORED_OUTPUT });
    assert.deepEqual(paths, Object.keys(files).sort());
  });
}

test('an ignored file that the agent added by force is kept', async () => {
  const { paths } = await capture({ 'lib/d.js': '', 'lib/e.js': '' }, { forced: ['lib/d.js'] });
  assert.deepEqual(paths, ['lib/d.js']);
});

test('deleting the ignore rules asks for no output', async () => {
  const { paths } = await capture({ '.gitignore': null, ...IGNORED_OUTPUT });
  assert.deepEqual(paths, ['.gitignore']);
});
