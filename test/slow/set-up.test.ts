// Repositories whose tests need more than a plain install of today's packages.
import assert from 'node:assert/strict';
import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { test } from 'node:test';
import { parse } from 'yaml';
import { nodeTest } from '../rig/bench.ts';
import { bakeoff, needs } from '../rig/cli.ts';
import { Repo, scratch } from '../rig/repo.ts';

/** What init prints, and the manifest after mining. */
async function initAndMine(repo, ...flags) {
  const folder = scratch();
  const init = await bakeoff(folder, ['init', repo.folder]);
  assert.equal(init.code, 0, init.text);
  const mine = await bakeoff(folder, ['mine', ...flags]);
  assert.equal(mine.code, 0, mine.text);
  const manifest = parse(readFileSync(join(folder, 'projects/repo/manifest.yaml'), 'utf8'));
  return { folder, init: init.stdout, mine: mine.stdout, ...manifest };
}

const PYPROJECT = `[build-system]
requires = ["setuptools>=64", "setuptools_scm>=8"]
build-backend = "setuptools.build_meta"
[project]
name = "calc"
dynamic = ["version"]
[tool.setuptools_scm]
version_file = "src/calc/_version.py"
`;

const PYTHON_TESTS = `import importlib.metadata, pretend, calc
def test_metadata(): assert importlib.metadata.version("calc")
def test_broken(): assert False
`;

test('a Python package with a generated file and dev requirements', needs('python3'), async (t) => {
  const source = (value) => ({
    'src/calc/__init__.py': `from . import _version\nfive = ${value}\n`,
  });
  const repo = new Repo();
  repo.commit({
    ...source(4),
    'pyproject.toml': PYPROJECT,
    '.gitignore': '_version.py\n',
    'requirements-dev.txt': 'pretend\n',
    'tests/test_calc.py': PYTHON_TESTS,
  });
  const tests = `${PYTHON_TESTS}def test_five(): assert calc.five == 5\n`;
  repo.commit({ ...source(5), 'tests/test_calc.py': tests }, 'Fix five being four');
  const { init, bugs } = await initAndMine(repo);

  await t.test('a test of its metadata passes, and init names the one that fails', () => {
    assert.match(init, /2 tests passed, 1 failed[\s\S]*test_calc\.py::test_broken/);
  });

  await t.test('its bug is mined', () => assert.equal(bugs.length, 1));
});

test('a Python package with only a setup.py is asked and built', needs('python3'), async () => {
  const repo = new Repo();
  const setup = `import setuptools
tests = ["calc.tests"]
setuptools.setup(name="calc", version="1", py_modules=["calc"], install_requires=["six>=%s" % 1],
  tests_require=["pretend"], extras_require={"test": ["flake8==0.0.0.404"]})
`;
  repo.commit({ 'setup.py': setup, 'calc.py': 'five = 4\n' });
  const tests = `import importlib.metadata, calc, pretend, six
importlib.metadata.version("calc")
def test_five(): assert calc.five == 5
`;
  repo.commit({ 'calc.py': 'five = 5\n', 'test_calc.py': tests }, 'Fix five being four');
  const { project, bugs } = await initAndMine(repo);
  assert.deepEqual([project.needed_only, bugs.length], [undefined, 1]);
});

test('commits share an install if their setup.py gives one answer', needs('python3'), async () => {
  const repo = new Repo();
  const setup = `import setuptools
setuptools.setup(name="calc", version="1", py_modules=["calc"], install_requires=open("NEEDS").read().split())
`;
  repo.commit({ 'setup.py': setup, NEEDS: 'six', 'calc.py': 'value = 0\n' });
  const fix = (value, module) => {
    const tests = `import calc, ${module}\ndef test_value(): assert calc.value == ${value}\n`;
    repo.commit({ 'calc.py': `value = ${value}\n`, 'test_calc.py': tests }, `Fix value ${value}`);
  };
  fix(1, 'six');
  fix(2, 'six');
  repo.commit({ NEEDS: 'six pretend' });
  fix(3, 'pretend');
  const { folder, bugs } = await initAndMine(repo);
  const layers = readdirSync(join(folder, '.artifacts/cache/layers'));
  assert.deepEqual([bugs.length, layers.length], [3, 2]);
});

/** MarkupSafe 2.1 dropped this name. */
const OLD_IMPORT = 'from markupsafe import soft_unicode';

/** A bug that was fixed on 1 December of `year`, when the code had imports that it has since lost. */
function oldPythonBug(year, imports, files) {
  const source = (value) => ({ 'calc.py': `${imports}\nfive = ${value}\n` });
  const tests = { 'test_calc.py': 'import calc\ndef test_five(): assert calc.five == 5\n' };
  const repo = new Repo();
  repo.commitOn(`${year}-11-01`, { ...source(4), ...files });
  repo.commitOn(`${year}-12-01`, { ...source(5), ...tests }, 'Fix five being four');
  repo.commit({ 'calc.py': 'five = 5\n' });
  return repo;
}

test('a commit that needs the Python packages of its day', needs('python3'), async () => {
  const repo = oldPythonBug(2021, OLD_IMPORT, { 'requirements.txt': 'markupsafe\n' });
  const { project, bugs } = await initAndMine(repo);
  assert.deepEqual([project.packages_before, bugs[0].packages_before], [undefined, '2021-12-02']);
});

test('a Python package of 2017 that has no wheel is built', needs('python3'), async () => {
  const repo = oldPythonBug(2017, OLD_IMPORT, { 'requirements.txt': 'markupsafe\n' });
  assert.equal((await initAndMine(repo)).bugs.length, 1);
});

test('an old package loads where warnings are errors', needs('python3'), async () => {
  // blinker 1.4 warns of an invalid escape when it is compiled, which pip does as it installs.
  const repo = oldPythonBug(2021, `import blinker\n${OLD_IMPORT}`, {
    'requirements.txt': 'markupsafe\nblinker\n',
    'pytest.ini': '[pytest]\nfilterwarnings = error:invalid escape\n',
  });
  assert.equal((await initAndMine(repo)).bugs.length, 1);
});

test('an old package that imports pkg_resources is mined', needs('python3'), async () => {
  const repo = oldPythonBug(2021, 'import pkg_resources', {
    'setup.py': 'import setuptools\nsetuptools.setup(name="calc", py_modules=["calc"])\n',
    'pytest.ini': '[pytest]\nfilterwarnings = error:pkg_resources\n',
  });
  assert.equal((await initAndMine(repo)).bugs.length, 1);
});

test('a lint tool that cannot be installed sinks no commit', needs('npm'), async (t) => {
  const repo = new Repo();
  const packageWith = (more) => ({
    'package.json': JSON.stringify({ devDependencies: { 'is-number': '7.0.0', ...more } }),
  });
  const check = (name) => ({
    [`test/${name}.test.js`]: nodeTest([name, `require('is-number')(lib.${name})`]),
  });
  repo.commit({ ...packageWith({ eslint: '0.0.0-gone' }), 'lib.js': '' });
  repo.commit({ 'lib.js': 'exports.a = 1;\n', ...check('a') }, 'Fix a missing value');
  const longer = `exports.a = 1;\n${'exports.b = 2;\n'.repeat(12)}`;
  repo.commit({ 'lib.js': longer, ...check('b') }, 'Fix another missing value');
  repo.commit(packageWith({}));
  const { mine, bugs } = await initAndMine(repo, '--size', 'medium', '--list');

  await t.test('only what the tests load is installed', () => {
    assert.deepEqual(
      bugs.map(({ needed_only, size }) => [needed_only, size]),
      [[true, 'medium']],
    );
  });

  await t.test('--list names the commit that --size left out', () => {
    assert.match(mine, /1 +set apart: other-size\n +[0-9a-f]{10} Fix a missing value/);
  });
});
