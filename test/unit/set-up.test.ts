// What is installed, built and run, as read from a repository's own files.
import assert from 'node:assert/strict';
import { describe, test } from 'node:test';
import { go } from '../../adapters/ecosystems/go/go.ts';
import { gradle } from '../../adapters/ecosystems/gradle/gradle.ts';
import { isDependencyFile, isSetupFile } from '../../adapters/ecosystems/index.ts';
import { java } from '../../adapters/ecosystems/java/java.ts';
import { node } from '../../adapters/ecosystems/node/node.ts';
import { installFromCalls } from '../../adapters/ecosystems/python/observed-installs.ts';
import { python } from '../../adapters/ecosystems/python/python.ts';
import { findRequirements } from '../../adapters/ecosystems/python/requirements.ts';
import { detect } from '../../adapters/runners/detect.ts';
import { firstErrorLine, linesFromError } from '../../adapters/text/excerpt.ts';

async function treeOf(contents) {
  const texts = Object.entries(contents).map(([path, content]) => [
    path,
    typeof content === 'string' ? content : JSON.stringify(content),
  ]);
  const setupFiles = new Map(texts.filter(([path]) => isSetupFile(path)));
  const files = new Map(texts.filter(([path]) => isDependencyFile(path)));
  return { cwd: '.', paths: Object.keys(contents), files, setupFiles };
}

const POETRY = `[tool.poetry.dependencies]
python = "^3.8"
a = "^1.2"
b = { version = "~0.3.1", extras = ["x"] }
c = { version = "1.0", optional = true }
[tool.poetry.group.dev.dependencies]
d = "^0.2"`;

const GROUPS = `[dependency-groups]
base = ["a"]
tests = [{ include-group = "base" }, "b"]
docs = ["sphinx"]`;

describe("Python's requirements", () => {
  for (const [title, files, expected] of [
    [
      "Poetry's limits and dev group",
      { 'pyproject.toml': POETRY },
      'a>=1.2,<2 b[x]>=0.3.1,<0.4 d>=0.2,<0.3',
    ],
    ['a group that includes another', { 'pyproject.toml': GROUPS }, 'a b'],
    [
      'tox',
      {
        'tox.ini':
          '[testenv]\r\ndeps =\r\n  a\r\n  -r ci-requirements.txt\r\n[testenv:docs]\r\ndeps = b',
        'ci-requirements.txt': 'c',
      },
      'a ci-requirements.txt',
    ],
    [
      "Hatch's environment for tests",
      { 'pyproject.toml': '[tool.hatch.envs.test]\ndependencies = ["a", "tox", "b=={matrix:b}"]' },
      'a',
    ],
    [
      'a Pipfile',
      { Pipfile: '[packages]\na = "*"\nown = { path = "." }\n[dev-packages]\nb = ">=2"' },
      'a b>=2',
    ],
    [
      'setup.cfg',
      {
        'setup.cfg': '[options]\ninstall_requires =\n  a # why\n[options.extras_require]\ntest = b',
      },
      'a b',
    ],
    [
      'a requirements folder',
      { 'requirements/base.txt': 'a', 'requirements/local.txt': 'b' },
      'requirements/base.txt requirements/local.txt',
    ],
    ['the dev list, with none for tests', { 'requirements-dev.txt': 'a' }, 'requirements-dev.txt'],
  ]) {
    test(`are read from ${title}`, async () => {
      const { runtime, tests } = findRequirements(await treeOf(files));
      const all = [runtime, tests].flatMap(({ named, lists }) => [...named, ...lists]);
      assert.equal(all.join(' '), expected);
    });
  }

  test('hold only one of the extras that conflict', async () => {
    const text = `[project.optional-dependencies]
cpu = ["a"]
gpu = ["b"]
cli = ["c"]
[tool.uv]
conflicts = [[{ extra = "cpu" }, { extra = "gpu" }]]`;
    const command = python.defaultInstall(
      await treeOf({ 'pyproject.toml': text, 'uv.lock': '' }),
      {},
    );
    assert.deepEqual(command.match(/--\S*extra\S*/g), ['--extra=cpu', '--extra=cli']);
  });

  test('can be narrowed to what is imported', async () => {
    const tree = await treeOf({ 'requirements-dev.txt': 'PyYAML==5\nflake8\npytest-mock' });
    const command = python.defaultInstall(tree, { loaded: new Set(['yaml']) });
    assert.match(command, /^add pytest '?PyYAML==5'? pytest-mock$/m);
  });

  test('hold pytest only for that runner', async () => {
    const tree = await treeOf({ 'requirements.txt': 'django' });
    assert.doesNotMatch(python.defaultInstall(tree, { runner: 'django' }), /pytest/);
  });

  test('take the source only if a list points into it', async () => {
    const needsSource = async (text) =>
      python.needsSource(await treeOf({ 'requirements.txt': text, 'deps/base.in': 'a' }));
    assert.equal(await needsSource('a\n-e .'), false);
    assert.equal(await needsSource('-r deps/base.in'), true);
    assert.equal(await needsSource('-e ./libs/a'), true);
  });
});

describe("the installs of a project's test job", () => {
  const files = {
    'pyproject.toml': `[project]\ndependencies = ["redis"]\n${GROUPS}`,
    'requirements.txt': 'django',
    'ci/requirements.txt': 'c',
    'plugin/setup.py': '',
  };
  for (const [line, expected] of [
    ['python -m pip install -U pip hatch -r requirements.txt redis>=5 pytest -e .', undefined],
    ['uv sync --group=tests', undefined],
    ['pip install --only-binary numpy plugin', undefined],
    ['poetry install --with docs', 'default && (pip install sphinx || true)'],
    [
      'uv pip install -r ci/requirements.txt flake8',
      'default && (pip install -r ci/requirements.txt || true) && (pip install flake8 || true)',
    ],
  ]) {
    test(`add ${expected ? 'to' : 'nothing to'} the default: ${line}`, async () => {
      const calls = [{ argv: line.split(' '), cwd: '.' }];
      assert.equal(installFromCalls(calls, await treeOf(files)), expected);
    });
  }

  test("add a setup.py's dev extra only where the default takes another", async () => {
    const calls = [{ argv: ['pip', 'install', '-e', '.[dev]'], cwd: '.' }];
    const installFor = async (extras) =>
      installFromCalls(calls, await treeOf({ 'setup.py': `setup(extras_require={${extras}})` }));
    assert.equal(await installFor('"dev": ["a"]'), undefined);
    assert.match(await installFor('"dev": ["a"], "test": ["b"]'), /\.\[dev\]/);
  });
});

describe('the versions that can build a project', () => {
  for (const [ecosystem, path, text, range] of [
    [go, 'go.mod', 'module a\n\ngo 1.22.3\ntoolchain go1.23.1\n', '>=1.22.3'],
    [java, 'pom.xml', '<maven.compiler.source>1.7</maven.compiler.source>', '>=7 <20'],
    [java, 'pom.xml', `<jdk>21</jdk><release>\${jdk}</release>`, '>=21'],
    [java, 'pom.xml', '<java.version>17</java.version><source>src/gen</source>', '>=17'],
    [gradle, 'build.gradle', 'sourceCompatibility = JavaVersion.VERSION_1_8', '>=8'],
    [gradle, 'build.gradle.kts', 'languageVersion = JavaLanguageVersion.of(11)', '11'],
  ]) {
    test(`are ${range} by ${path}`, async () => {
      assert.equal(ecosystem.versioned.namedIn(await treeOf({ [path]: text })).range, range);
    });
  }
});

describe('a JavaScript project', () => {
  test('keeps the install scripts that it allows', () => {
    const declared = node.declared('package.json', '{"allowScripts":{"addon":true},"scripts":{}}');
    assert.deepEqual(JSON.parse(declared), { allowScripts: { addon: true } });
  });

  test('is installed with all scripts if an addon was not built', () => {
    const remedy = node.remedy('Error: Could not locate the bindings file. Tried:');
    assert.deepEqual(remedy, { npm_config_dangerously_allow_all_scripts: 'true' });
  });

  test('is tested from the root if vitest there runs several projects', async () => {
    const json = { scripts: { test: 'vitest run' }, devDependencies: { vitest: '3' } };
    const files = { 'package.json': json, 'packages/a/package.json': json };
    const folderWith = async (more) =>
      detect(await treeOf({ ...files, ...more }), 'packages/a/a.test.ts', '').cwd;
    assert.equal(await folderWith({}), 'packages/a');
    assert.equal(await folderWith({ 'vitest.config.ts': 'projects: ["packages/*"]' }), undefined);
  });
});

test('a failure is shown from its first error, however long the trace', () => {
  const log = `${'starting\n'.repeat(30)}Error: no such project\n${'    at frame\n'.repeat(30)}`;
  assert.equal(firstErrorLine(log), 'Error: no such project');
  assert.match(linesFromError(log, 8), /^Error: no such project$/m);
});
