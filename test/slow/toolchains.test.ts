// Toolchain versions that this machine lacks, from the real conda-forge.
import assert from 'node:assert/strict';
import { execFileSync } from 'node:child_process';
import { existsSync, renameSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { test } from 'node:test';
import { python } from '../../adapters/ecosystems/python/python.ts';
import { Bench, TICKETS } from '../rig/bench.ts';
import { bakeoff, needs } from '../rig/cli.ts';
import { Repo, scratch, write } from '../rig/repo.ts';

const GO_TEST = `package calc
import ("runtime"; "strings"; "testing")
func TestAdd(t *testing.T) {
  if Add(2, 3) != 5 || !strings.HasPrefix(runtime.Version(), "go1.17") { t.Fail() }
}
`;

function benchWithGo(version) {
  const source = (sign) => `package calc\nfunc Add(a, b int) int { return a ${sign} b }\n`;
  const repo = new Repo();
  repo.commit({ 'go.mod': 'module calc\n\ngo 1.17\n', 'calc.go': source('-') });
  const fix = repo.commit({ 'calc.go': source('+'), 'calc_test.go': GO_TEST }, 'Fix add');
  const bugs = [{ id: 'b1', fix_sha: fix, ticket: TICKETS.b1, oracle_from_fix: ['calc_test.go'] }];
  const project = { runner: 'go', suite: false, toolchain: { go: version } };
  return new Bench({ repo, bugs, project });
}

test('a version that the machine lacks', needs('micromamba'), async (t) => {
  const bench = benchWithGo('1.17');
  const cli = (...args) => bakeoff(bench.folder, args);
  const prefix = bench.path('.artifacts/cache/programs/go-1.17');

  await t.test('is not downloaded for a look at the status', async () => {
    await cli('clone');
    await cli('status');
    assert.ok(!existsSync(bench.path('.artifacts/cache/downloads/conda')));
  });

  await t.test('is installed over what a killed install left, and the tests use it', async () => {
    write(prefix, { 'bin/go': 'cut short' });
    const { code, text } = await cli('arm');
    assert.equal(code, 0, text);
    assert.equal(text.match(/Installing Go 1\.17 from conda-forge/g).length, 1);
  });

  await t.test('is installed once', async () => {
    assert.doesNotMatch((await cli('arm')).text, /Installing/);
  });

  await t.test('is kept by gc until no manifest names it', async () => {
    await cli('gc');
    assert.ok(existsSync(prefix));
    bench.project.toolchain = undefined;
    bench.save();
    await cli('gc');
    assert.ok(!existsSync(prefix));
  });
});

test('a version that does not exist is named, with a command', needs('micromamba'), async () => {
  const { code, text } = await bakeoff(benchWithGo('1.2.99').folder, ['arm']);
  assert.equal(code, 1);
  assert.match(text, /Go 1\.2\.99 is needed[\s\S]*micromamba search/);
});

test('a virtualenv works after its Python has moved', needs('python3'), () => {
  const [folder, deps] = [scratch(), scratch()];
  const home = execFileSync('python3', ['-c', 'import sys; print(sys.base_prefix, end="")']);
  symlinkSync(home, join(folder, 'before'));
  execFileSync(join(folder, 'before/bin/python3'), ['-m', 'venv', '--without-pip', `${deps}/venv`]);
  renameSync(join(folder, 'before'), join(folder, 'after'));
  python.relink([deps], deps, [join(folder, 'after')]);
  const prefix = execFileSync(`${deps}/venv/bin/python`, ['-c', 'import sys; print(sys.prefix)']);
  assert.equal(prefix.toString().trim(), `${deps}/venv`);
});

test('an editable package is found where there is no sandbox', needs('python3'), () => {
  const folder = scratch();
  const run = (...args) => execFileSync(`${folder}/deps/venv/bin/python`, args).toString().trim();
  execFileSync('python3', ['-m', 'venv', '--without-pip', `${folder}/deps/venv`]);
  const packages = run('-c', 'import site; print(site.getsitepackages()[0])');
  write(packages, { 'member.pth': '/workspace/member\n' });
  write(folder, { 'workspace/member/five.py': 'print(5)\n' });
  python.relocate(`${folder}/deps`, '/deps', `${folder}/deps`);
  assert.equal(run('-m', 'five'), '5');
});
