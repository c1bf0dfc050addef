// The unittest and django runners, with the real Python and Django.

import assert from 'node:assert/strict';
import { test } from 'node:test';
import { python } from '../../adapters/ecosystems/python/python.ts';
import { detect } from '../../adapters/runners/detect.ts';
import { testMatcher } from '../../domain/judge/files/names.ts';
import { needs } from '../rig/cli.ts';
import { assertExecuted, Project } from '../rig/runner-project.ts';

const KINDS = `import unittest
class Kinds(unittest.TestCase):
    def test_passes(self): print("test_ghost ... ok")
    def test_differs(self): self.assertEqual(1 + 1, 3)
    def test_value_first(self): self.assertEqual("a", "b".upper())
    def test_raises(self): {}["key"]
    def test_subtest_fails(self):
        for number in (1, 2, 3):
            with self.subTest(number=number): self.assertNotEqual(number, 2)
    def test_subtest_skips(self):
        with self.subTest(): self.skipTest("")
        with self.subTest(): pass
    @unittest.skip("")
    def test_skipped(self): pass
    @unittest.expectedFailure
    def test_known(self): self.fail()
    @unittest.expectedFailure
    def test_surprise(self): pass
    def test_runs_a_suite(self):
        unittest.TestSuite([Kinds("test_raises")]).run(unittest.TestResult())
class NoSetUp(unittest.TestCase):
    @classmethod
    def setUpClass(cls): raise OSError("no server")
    def test_one(self): pass
    def test_two(self): pass
class NoTearDown(unittest.TestCase):
    @classmethod
    def tearDownClass(cls): raise OSError()
    def test_one(self): pass
`;
const plain = (body = 'pass') =>
  `import os, unittest\nclass Plain(unittest.TestCase):\n    def test_one(self): ${body}\n`;
const statuses = ({ tests }) =>
  Object.fromEntries(tests.map(({ id, status }) => [id.replace(/^.*?::/, ''), status]));

test('unittest', needs('python3'), async (t) => {
  const project = new Project('unittest', {
    'tests/__init__.py': '',
    'tests/test_kinds.py': KINDS,
    'tests/test_plain.py': plain(),
    'extra/test_apart.py': plain(),
  });
  const args = 'discover -s tests -t .';
  const [one, apart] = ['tests/test_plain.py', 'extra/test_apart.py'].map(
    (file) => `${file}::Plain::test_one`,
  );
  const report = await project.run({ args });
  const failureOf = (name) => report.tests.find(({ id }) => id.endsWith(name)).failure;

  await t.test('each test has one result', () => {
    assert.deepEqual(statuses(report), {
      'Kinds::test_passes': 'passed',
      'Kinds::test_differs': 'failed',
      'Kinds::test_value_first': 'failed',
      'Kinds::test_raises': 'failed',
      'Kinds::test_subtest_fails': 'failed',
      'Kinds::test_subtest_skips': 'passed',
      'Kinds::test_skipped': 'skipped',
      'Kinds::test_known': 'skipped',
      'Kinds::test_surprise': 'failed',
      'Kinds::test_runs_a_suite': 'passed',
      'NoSetUp::test_one': 'failed',
      'NoSetUp::test_two': 'failed',
      'NoTearDown::test_one': 'failed',
      'Plain::test_one': 'passed',
    });
    assert.deepEqual([report.tests.length, report.broken], [14, false]);
  });

  await t.test('a failure has its message, place and values', () => {
    const { trace, ...rest } = failureOf('test_differs');
    assert.deepEqual(rest, { message: 'AssertionError: 2 != 3', actual: '2', expected: '3' });
    assert.match(trace, /test_kinds\.py:4$/m);
    assert.equal(failureOf('test_value_first').expected, "'a'");
    assert.equal(failureOf('test_two').message, 'OSError: no server');
  });

  await t.test('ids, files and a match narrow what the arguments name', async () => {
    assertExecuted(await project.run({ args, ids: [one] }), [one]);
    assertExecuted(await project.run({ args: 'discover tests', ids: [one] }), [one]);
    assertExecuted(await project.run({ args, files: ['tests/test_plain.py'] }), [one]);
    assertExecuted(await project.run({ args, match: 'Plain' }), [one]);
  });

  await t.test('a file that the arguments leave out can be selected', async () => {
    assertExecuted(await project.run({ args, files: ['extra/test_apart.py'] }), [apart]);
  });

  await t.test('a file that does not load counts only if it is selected', async () => {
    const unloadable = { 'tests/test_b.py': 'import nothing_like_it' };
    for (const files of [[], ['tests/test_b.py']])
      assert.deepEqual((await project.runWith(unloadable, { files })).unloaded, [
        'tests/test_b.py',
      ]);
    assert.equal((await project.runWith(unloadable, { ids: [one] })).broken, false);
  });

  await t.test('a run that exits early is broken', async () => {
    const exits = { 'tests/test_plain.py': plain('os._exit(0)') };
    assert.equal((await project.runWith(exits)).broken, true);
  });
});

const SETTINGS = `SECRET_KEY = "x"
INSTALLED_APPS = ["shop"]
DATABASES = {"default": {"ENGINE": "django.db.backends.sqlite3"}}
TEST_RUNNER = "site_runner.Runner"
`;
const DJANGO = {
  'config.py': SETTINGS,
  'manage.py': `import os, sys
os.environ["DJANGO_SETTINGS_MODULE"] = "config"
from django.core.management import execute_from_command_line
execute_from_command_line(sys.argv)`,
  'runtests.py': `import sys, django, config, site_runner
django.conf.settings.configure(INSTALLED_APPS=["shop"], DATABASES=config.DATABASES)
django.setup()
sys.exit(site_runner.Runner().run_tests(["shop"]))`,
  'site_runner.py': `from django.conf import settings
from django.test.runner import DiscoverRunner
class Runner(DiscoverRunner):
    def setup_test_environment(self):
        super().setup_test_environment()
        settings.OWN_RUNNER = True`,
  'shop/__init__.py': '',
  'shop/models.py': 'from django.db import models\nclass Cart(models.Model): pass',
  'shop/tests.py': `from django.conf import settings
from django.test import TestCase
from shop.models import Cart
class Carts(TestCase):
    def test_count(self): self.assertEqual(Cart.objects.count(), 1)
class Site(TestCase):
    def test_runner(self): self.assertTrue(settings.OWN_RUNNER)`,
};

test('django', needs('python3'), async (t) => {
  const project = new Project('django', DJANGO, { bins: ['.venv/bin'] });
  await project.install('python3 -m venv .venv && .venv/bin/pip install -q --no-compile django');
  const ways = {
    'manage.py': [{}, ''],
    'a label and --parallel': [{}, 'shop --parallel 2'],
    'no manage.py': [{ 'manage.py': null }, '--settings=config'],
    "the project's own script": [{ 'manage.py': null }, '--script=runtests.py'],
  };
  for (const [way, [changes, args]] of Object.entries(ways)) {
    await t.test(`with ${way}, the project's TEST_RUNNER runs each test`, async () => {
      const report = await project.runWith(changes, { args });
      const wanted = { 'Carts::test_count': 'failed', 'Site::test_runner': 'passed' };
      assert.deepEqual([statuses(report), report.broken], [wanted, false], report.output);
      assert.equal(report.tests[0].failure.actual, '0');
    });
  }

  await t.test('only the tests with the given ids run', async () => {
    const ids = ['shop/tests.py::Site::test_runner'];
    assertExecuted(await project.run({ ids, args: 'shop' }), ids);
  });

  await t.test('a project that does not start is broken', async () => {
    const report = await project.runWith({ 'shop/models.py': 'import nothing_like_it' });
    assert.deepEqual([report.tests, report.broken], [[], true]);
  });
});

test('a test below a manage.py is run by django, unless pytest is declared', () => {
  const detected = (requirements, file) => {
    const files = new Map([['requirements.txt', requirements]]);
    return detect({ files, paths: ['web/manage.py', file], cwd: '.' }, file);
  };
  assert.deepEqual(detected('Django', 'web/shop/tests.py'), { runner: 'django', cwd: 'web' });
  assert.equal(detected('pytest-django', 'web/shop/tests.py').runner, 'pytest');
  assert.equal(detected('Django', 'tools/test_it.py').runner, 'pytest');
});

test("an app's tests.py is a test, and a migration never is", () => {
  const paths = ['shop/tests.py', 'shop/cart_test.py', 'shop/migrations/0002_cart_is_test.py'];
  assert.deepEqual(paths.map(testMatcher({})), [true, true, false]);
});

test('a manage.py in a subfolder gets the requirements above it', () => {
  const files = new Map([['requirements.txt', 'Django']]);
  const tree = { files, paths: ['requirements.txt', 'web/manage.py'], cwd: 'web' };
  assert.match(python.defaultInstall(tree, { runner: 'django' }), /\.\.\/requirements\.txt/);
});

test(
  'a thread that a test leaves running does not keep the run from ending',
  needs('python3'),
  async () => {
    const files = {
      'test_a.py': `import threading, unittest
class T(unittest.TestCase):
    def test_a(self):
        threading.Thread(target=threading.Event().wait).start()
`,
    };
    for (const runner of ['unittest', 'pytest']) {
      const project = new Project(runner, files, { bins: ['.venv/bin'] });
      if (runner === 'pytest')
        await project.install('python3 -m venv .venv && .venv/bin/pip install -q pytest');
      assertExecuted(await project.run(), ['test_a.py::T::test_a']);
    }
  },
);
