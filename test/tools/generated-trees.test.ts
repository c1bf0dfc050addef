import assert from 'node:assert/strict';
import { lstatSync, readdirSync, readFileSync, readlinkSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { test } from 'node:test';
import fc from 'fast-check';
import { capturePatch } from '../../adapters/git/capture.ts';
import { Mirror } from '../../adapters/git/mirror.ts';
import { writeSnapshot } from '../../adapters/git/snapshot.ts';
import { SANDBOXES } from '../../adapters/sandbox/index.ts';
import { Workspace } from '../../adapters/sandbox/workspace.ts';
import { makeScratch } from '../../adapters/system/folders.ts';
import { quote } from '../../adapters/text/shell.ts';
import { needs } from '../rig/cli.ts';
import { IMAGE, needsPodman, STORE } from '../rig/containers.ts';
import { Repo, scratch } from '../rig/repo.ts';

Object.assign(process.env, STORE);

const ODD_NAMES = [
  ' a b ',
  'two\nlines.js',
  'tab\t"q"\\',
  '-rf',
  ':(top)*',
  'é☃',
  'cr\r',
  'a.js b/a.js',
];
const BASELINE = {
  'a.js': 'a\n',
  run: '#!/bin/sh\n',
  empty: '',
  binary: Buffer.from([0, 255, 13, 10]),
  'src/b.js': 'b\n',
  'src/deep/c.js': 'no end',
  'odd/two\nlines.js': 'lines\n',
  '.gitignore': 'ignored\n',
};
const PATHS = [
  ...Object.keys(BASELINE),
  ...['src', 'src/deep', 'odd', 'link', 'link/b.js', 'new', 'new/inner', 'src/new', 'a.js/below'],
  ...['.gitattributes', 'src/.gitattributes', 'src/.gitignore', 'src/.git', '.git', '.git/index'],
  ...ODD_NAMES,
];

/** Each works on the paths $a and $b. One that fails is as good a test as one that works. */
const STEPS = [
  'mv "$a" "$b"',
  'mkdir -p "$b" && mv "$a" "$b/"',
  'git mv "$a" "$b"',
  'cp -RP "$a" "$b"',
  'ln "$a" "$b"',
  'rm -rf "$b"; ln -s "$a" "$b"',
  'rm -rf "$a"; ln -s nowhere "$a"',
  'rm -rf "$a"',
  'rm -rf "$a"; mkdir -p "$a"',
  'rm -rf "$a"; mkdir -p "$a" && echo 1 > "$a/file.js"',
  'rm -rf "$a"; echo "# 2" > "$a"',
  'rm -rf "$a"; printf "\\0\\377\\r\\n" > "$a"',
  'rm -rf "$a"; : > "$a"',
  'test -f "$a" && echo "# more" >> "$a"',
  'chmod +x "$a"',
  'chmod a-x "$a"',
  'git init -q "$a" && git -C "$a" add -A && git -C "$a" commit -qm nested',
  'git add -A; git commit -qm work',
  'git checkout -q --orphan other; git commit -qm again; git gc -q --prune=now',
  'git stash -q -u',
];

/** These come last, since a later step could wait on the pipe for ever. */
const LAST_STEPS = ['rm -rf "$a"; mkfifo "$a"', 'chmod 000 "$a"', 'chmod 555 "$a"', 'chmod 000 .'];

function stepsFrom(commands, limits) {
  const path = fc.constantFrom(...PATHS).map((name) => quote(`./${name}`));
  const step = fc
    .tuple(path, path, fc.constantFrom(...commands))
    .map(([a, b, command]) => `a=${a}; b=${b}; ${command}`);
  return fc.array(step, { ...limits, size: 'max' });
}

const SCRIPTS = fc
  .tuple(stepsFrom(STEPS, { maxLength: 20 }), stepsFrom(LAST_STEPS, { maxLength: 3 }))
  .map((steps) => steps.flat().join('\n'));

/** What git can hold of a folder. */
function describeTree(root, folder = '') {
  return readdirSync(join(root, folder))
    .filter((name) => name !== '.git')
    .sort()
    .flatMap((name) => {
      const [path, full] = [folder + name, join(root, folder + name)];
      const stats = lstatSync(full);
      if (stats.isDirectory()) return describeTree(root, `${path}/`);
      if (stats.isSymbolicLink()) return [[path, 'link', readlinkSync(full)]];
      return stats.isFile() ? [[path, stats.mode & 0o100, readFileSync(full, 'latin1')]] : [];
    });
}

async function makeBaseline() {
  const repo = new Repo();
  symlinkSync('src', join(repo.folder, 'link'));
  repo.commit(BASELINE);
  const tree = repo.git('rev-parse', 'HEAD^{tree}');
  const mirror = new Mirror(join(scratch(), 'mirror'));
  await mirror.update(repo.folder);
  const snapshot = join(scratch(), 'snapshot');
  await writeSnapshot(mirror, tree, snapshot);
  return { mirror, tree, snapshot };
}

const CASES = {
  none: { seed: 1, numRuns: 25, options: {} },
  bubblewrap: { seed: 2, numRuns: 25, options: needs('bwrap') },
  podman: { seed: 3, numRuns: 8, options: needsPodman() },
};

for (const [isolation, { options, ...runs }] of Object.entries(CASES)) {
  test(`${isolation}: a patch gives the tree that a shell left`, options, async () => {
    const { mirror, tree, snapshot } = await makeBaseline();
    const parent = scratch();
    const sandbox = await SANDBOXES[isolation].probe(parent);
    const spec = { sandbox, snapshot, copiesTree: true, layers: [], tools: [], hidden: [] };

    const property = fc.asyncProperty(SCRIPTS, async (script) => {
      const folder = makeScratch(parent);
      const workspace = await Workspace.create({ ...spec, folder, image: IMAGE });
      const { timedOut } = await workspace.run({ script, timeoutMs: 60_000 });
      assert.equal(timedOut, false);
      const { patch } = await capturePatch(mirror, tree, await workspace.exposeTree(), []);

      await workspace.runTrusted(`cp -RPp . ${quote(`${workspace.inside.io}/left`)}`);
      const patched = makeScratch(folder);
      await mirror.checkOut(await mirror.applyPatch(tree, patch), patched);
      assert.deepEqual(describeTree(patched), describeTree(join(workspace.host.io, 'left')));
    });
    await fc.assert(property, runs);
  });
}
