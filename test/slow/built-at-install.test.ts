// Tests never run against what an install built from the baseline.
import assert from 'node:assert/strict';
import { test } from 'node:test';
import { assertRebuilt } from '../rig/built-at-install.ts';
import { needs } from '../rig/cli.ts';

const json = JSON.stringify;
const BUILD = 'node --check src.js && mkdir -p dist && cp src.js dist/index.js';

function nodeProject({ root, core, project }) {
  const files = {
    '.gitignore': 'node_modules\ndist\n',
    'package.json': json({ name: 'top', private: true, ...root }),
    'libs/core/package.json': json({
      name: 'core',
      version: '1.0.0',
      main: 'dist/index.js',
      ...core,
    }),
    'libs/core/src.js': 'const LIMIT = 5;\nmodule.exports = { LIMIT, fits: (n) => n < LIMIT };\n',
    'libs/app/package.json': json({ name: 'app', dependencies: { core: '1.0.0' } }),
    'set-up.sh':
      'set -e\ntest -e package-lock.json || npm install\nnpm ci\nnpm run build -w core\n',
    'test/limit.js': "require('node:assert').equal(require('core').LIMIT, 5);\n",
  };
  const test_cmd = 'node test/limit.js';
  return { files, source: 'libs/core/src.js', project: { test_cmd, ...project } };
}

const WORKSPACE = { workspaces: ['libs/*'] };
const LOCAL = { dependencies: { core: 'file:libs/core' } };

const NODE_CASES = {
  "a member's prepare script, which the default install does not run": {
    root: WORKSPACE,
    core: { scripts: { prepare: BUILD } },
  },
  "a member's postinstall script, which the install runs": {
    root: WORKSPACE,
    core: { scripts: { postinstall: BUILD } },
    project: { install: 'npm install' },
  },
  'a build in the install command, after a step that needs the network': {
    root: WORKSPACE,
    core: { scripts: { build: BUILD } },
    project: {
      install: 'npm install && test "$npm_config_offline" = false && npm run build -w core',
    },
  },
  'a build in a script that also runs "npm ci"': {
    root: { ...WORKSPACE, dependencies: { ms: '2.1.3' } },
    core: { scripts: { build: BUILD } },
    project: { install: 'sh set-up.sh' },
  },
  'a file: dependency that npm copies': {
    root: LOCAL,
    core: { main: 'src.js' },
    project: { install: 'npm install --install-links' },
  },
  'a file: dependency that yarn copies': {
    root: LOCAL,
    core: { main: 'src.js' },
    project: { install: 'yarn install' },
  },
  'a file: dependency that pnpm builds and copies': {
    root: LOCAL,
    core: { scripts: { prepare: BUILD }, files: ['dist'] },
    project: { install: '(cd libs/core && npm run prepare) && pnpm install' },
  },
};

for (const [name, setUp] of Object.entries(NODE_CASES))
  test(`JavaScript: ${name}`, needs('npm', 'bwrap'), () => assertRebuilt(nodeProject(setUp)));

test('JavaScript: a build in the install, with no sandbox', needs('npm'), async () => {
  const setUp = nodeProject({
    root: WORKSPACE,
    core: { scripts: { prepare: BUILD } },
    project: { install: 'npm install' },
  });
  const bench = await assertRebuilt({ ...setUp, sandbox: 'none' });
  await bench.json('export', 'harbor', 'tasks');
  assert.deepEqual(bench.readJson('tasks/calc__b1/tests/bug.json').rebuild.outputs, [
    'workspace/libs/core/dist/index.js',
  ]);
});

const PYTHON = {
  runner: 'pytest',
  test_cmd: 'cd test && python -c "import core; assert core.LIMIT == 5"',
};

test('Python: a member that is not editable', needs('python3', 'bwrap'), () =>
  assertRebuilt({
    files: {
      'libs/core/pyproject.toml': '[project]\nname = "core"\nversion = "1"\n',
      'libs/core/core.py': 'LIMIT = 5\nfits = lambda n: n < LIMIT\n',
      'test/notes.txt': '',
    },
    source: 'libs/core/core.py',
    project: { ...PYTHON, install: 'pip install ./libs/core' },
  }),
);

const EXTENSION = `#include <Python.h>
static const int LIMIT = 5;
int fits(int n) { return n < LIMIT; }
static PyModuleDef definition = {PyModuleDef_HEAD_INIT, "core"};
PyMODINIT_FUNC PyInit_core(void) {
  PyObject *module = PyModule_Create(&definition);
  PyModule_AddIntConstant(module, "LIMIT", LIMIT);
  return module;
}
`;

test('Python: a compiled extension', needs('python3', 'gcc', 'bwrap'), () =>
  assertRebuilt({
    files: {
      'pyproject.toml':
        '[build-system]\nrequires = ["setuptools"]\nbuild-backend = "setuptools.build_meta"\n',
      'setup.py':
        "from setuptools import Extension, setup\nsetup(name='core', packages=[], ext_modules=[Extension('core', ['core.c'])])\n",
      'core.c': EXTENSION,
      'test/notes.txt': '',
    },
    source: 'core.c',
    project: { ...PYTHON, install: 'pip install -e .' },
  }),
);

test('Go: an installed program', needs('go', 'bwrap'), () =>
  assertRebuilt({
    files: {
      'go.mod': 'module example.invalid/limit\n\ngo 1.18\n',
      'main.go':
        'package main\n\nconst LIMIT = 5\n\nfunc fits(n int) bool { return n < LIMIT }\n\nfunc main() { println(LIMIT) }\n',
    },
    source: 'main.go',
    project: {
      runner: 'go',
      install: 'go mod download && go install .',
      test_cmd: 'test "$($GOPATH/bin/limit 2>&1)" = 5',
    },
  }),
);

test('Rust: an installed program', needs('cargo', 'bwrap'), () =>
  assertRebuilt({
    files: {
      'Cargo.toml': '[package]\nname = "limit"\nversion = "1.0.0"\nedition = "2021"\n',
      'src/main.rs':
        'const LIMIT: u8 = 5;\npub fn fits(n: u8) -> bool { n < LIMIT }\nfn main() { println!("{LIMIT}"); }\n',
    },
    source: 'src/main.rs',
    project: {
      runner: 'cargo',
      install: 'cargo install --debug --path . --root tools',
      test_cmd: 'test "$(tools/bin/limit)" = 5',
    },
  }),
);

const POM = `<project>
  <modelVersion>4.0.0</modelVersion>
  <groupId>example</groupId><artifactId>core</artifactId><version>1</version>
  <properties><maven.compiler.source>8</maven.compiler.source><maven.compiler.target>8</maven.compiler.target></properties>
</project>
`;

test('Java: a module in the local repository', needs('mvn', 'bwrap'), () =>
  assertRebuilt({
    files: {
      'core/pom.xml': POM,
      'core/src/main/java/Core.java':
        'public class Core {\n  static int LIMIT = 5;\n  static boolean fits(int n) { return n < LIMIT; }\n  public static void main(String[] args) { System.out.println(LIMIT); }\n}\n',
    },
    source: 'core/src/main/java/Core.java',
    project: {
      runner: 'maven',
      install: 'mvn -q -f core install -DskipTests',
      test_cmd: 'test "$(java -cp "$BAKEOFF_DEPS/maven/example/core/1/core-1.jar" Core)" = 5',
    },
  }),
);
