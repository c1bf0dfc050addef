"""Runs a project's own entry to unittest or to Django's tests, and writes one JSON line for each test.

Usage: run_unittest.py django|unittest SELECTION [--script=FILE] [ARGUMENT...]

The project finds and sets up its tests as it always does. Every runner ends by calling a suite with
a result, and that is where tests are left out and results are read.
"""
import ast
import fnmatch
import json
import linecache
import os
import runpy
import sys
import traceback

# Before the project is on the path, so that no file of the project can stand in for unittest.
import unittest

ROOT = os.path.realpath(".")
SCRIPT_FLAG = "--script="
MAX_LENGTH = 8000
STATUSES = {
    "addSuccess": "passed",
    "addFailure": "failed",
    "addError": "failed",
    "addUnexpectedSuccess": "failed",
    "addSkip": "skipped",
    "addExpectedFailure": "skipped",
}


def project_path(file):
    """None for a file that is not the project's."""
    path = os.path.relpath(os.path.realpath(file), ROOT) if file else ".."
    return None if path.startswith("..") or "site-packages" in path else path


def file_of(test):
    if hasattr(test, "_dt_test"):
        return project_path(test._dt_test.filename)
    return project_path(getattr(sys.modules.get(type(test).__module__), "__file__", None))


def class_name(test):
    return "%s.%s" % (type(test).__module__, type(test).__qualname__)


def id_of(test):
    """As pytest names it. A module's dotted name depends on the folder that discovery starts in."""
    file, name, owner = file_of(test), test.id(), class_name(test) + "."
    if file and name.startswith(owner):
        name = "%s::%s" % (type(test).__name__, name[len(owner) :])
    return "%s::%s" % (file, name) if file else name


def is_load_error(test):
    return class_name(test) == "unittest.loader._FailedTest"


def find_unloaded_file(test):
    stem = test._testMethodName.replace(".", "/")
    files = [os.path.join(top, stem + end) for top in sys.path for end in (".py", "/__init__.py")]
    paths = [project_path(file) for file in files if os.path.isfile(file)]
    return next(filter(None, paths), test._testMethodName)


def is_suite(test):
    return isinstance(test, unittest.BaseTestSuite)


def tests_in(suite):
    return [test for part in suite for test in tests_in(part)] if is_suite(suite) else [suite]


def load_file(path):
    stem = os.path.splitext(os.path.join(ROOT, path))[0]
    # It is imported from the nearest folder on the path that is not itself a package.
    tops = [os.path.realpath(top) for top in sys.path]
    above = [top for top in tops if stem.startswith(top + "/")]
    top = max(above, key=lambda one: (not os.path.exists(one + "/__init__.py"), len(one)))
    name = os.path.relpath(stem, top).replace("/", ".")
    try:
        __import__(name)
    except unittest.SkipTest:
        return unittest.TestSuite()
    except Exception:
        return unittest.loader._FailedTest(name, ImportError(traceback.format_exc()))
    return unittest.TestLoader().loadTestsFromModule(sys.modules[name])


class Selection:
    def __init__(self, files=(), ids=(), match=""):
        self.ids = set(ids)
        self.files = set(files)
        self.pattern = match if "*" in match else "*%s*" % match
        if ids:
            self.files = {one.split("::")[0] for one in ids if "::" in one}

    def wants(self, test):
        if is_load_error(test):
            return not (self.files or self.ids) or any(self.spoils(test, one) for one in self.files)
        if type(test).__module__ == "unittest.loader":
            return False  # It stands for a module that skipped itself.
        if self.ids:
            return id_of(test) in self.ids
        is_in_files = not self.files or file_of(test) in self.files
        return is_in_files and fnmatch.fnmatchcase(test.id(), self.pattern)

    def spoils(self, load_error, path):
        unloaded = find_unloaded_file(load_error)
        is_its_package = unloaded.endswith("/__init__.py") and path.startswith(
            os.path.dirname(unloaded) + "/"
        )
        return path == unloaded or is_its_package or '/%s"' % path in str(load_error._exception)

    def add_missing_files(self, suite):
        """Those that the project's labels or pattern leave out."""
        modules = list(sys.modules.values())
        files = [vars(one).get("__file__") for one in modules if type(one) is type(sys)]
        errors = list(filter(is_load_error, tests_in(suite)))
        for path in sorted(self.files - set(map(project_path, files))):
            is_tried = any(self.spoils(error, path) for error in errors)
            if path.endswith(".py") and os.path.isfile(os.path.join(ROOT, path)) and not is_tried:
                suite.addTest(load_file(path))

    def narrow(self, suite):
        """In place, since a project's own kind of suite may set things up."""
        suite._tests = [one for one in suite if is_suite(one) or self.wants(one)]
        for part in filter(is_suite, suite):
            self.narrow(part)


def show(value):
    try:
        return repr(value)[:MAX_LENGTH]
    except Exception:
        return "?"


def describe(error):
    kind, value, trace = error
    frames = list(traceback.walk_tb(trace))
    places = ["%s:%d" % (frame.f_code.co_filename, line or 0) for frame, line in reversed(frames)]
    return dict(
        find_compared(frames) if issubclass(kind, AssertionError) else {},
        message="".join(traceback.format_exception_only(kind, value)).strip()[:MAX_LENGTH],
        trace="\n".join(places)[:MAX_LENGTH],
    )


def find_compared(frames):
    """The two sides of an assertEqual, if the project's own code called it."""
    for (caller, line), (frame, _) in zip(frames, frames[1:]):
        file, sides = caller.f_code.co_filename, frame.f_locals
        is_assertion = "__unittest" in frame.f_globals and frame.f_code.co_name == "assertEqual"
        if is_assertion and project_path(file):
            actual, expected = show(sides["first"]), show(sides["second"])
            if is_expected_first(file, line):
                actual, expected = expected, actual
            return {"actual": actual, "expected": expected}
    return {}


def is_expected_first(file, line):
    """unittest has no rule for the order, so this goes by which side is written as a value."""
    try:
        nodes = ast.walk(ast.parse("".join(linecache.getlines(file))))
    except SyntaxError:
        return False
    calls = [one for one in nodes if isinstance(one, ast.Call) and one.lineno <= line]
    checks = [one for one in calls if getattr(one.func, "attr", "").startswith("assertEqual")]
    sides = max(checks, key=lambda one: one.lineno).args[:2] if checks else []
    return [looks_expected(side) for side in sides] == [True, False]


def looks_expected(node):
    name = getattr(node, "id", None) or getattr(node, "attr", "")
    try:
        ast.literal_eval(node)
    except (ValueError, TypeError):
        return name.isupper() or name.startswith("expected")
    return True


class Reporter:
    def __init__(self, path):
        self.file = open(path, "a", buffering=1)
        self.tests = []
        # A test's subtests and its tear-down report one after another, so its line waits.
        self.last = None
        self.statuses = set()
        self.failure = None

    def write(self, **line):
        self.file.write(json.dumps(line) + "\n")

    def listen(self, result):
        def before(name, listener):
            original = getattr(result, name)

            def method(test, *details, **named):
                listener(test, *details, *named.values())
                return original(test, *details, **named)

            setattr(result, name, method)

        before("startTest", self.turn_to)
        before("addSubTest", self.add_subtest)
        for name, status in STATUSES.items():
            before(name, lambda test, detail=None, status=status: self.add(status, test, detail))

    def add_subtest(self, test, _, error):
        self.add("failed" if error else "passed", test, error)

    def add(self, status, test, error):
        if is_load_error(test):
            self.write(broken=True, unloaded=find_unloaded_file(test))
            return
        failure = describe(error) if status == "failed" and error else None
        for one in self.tests_meant_by(test):
            self.turn_to(one)
            self.statuses.add(status)
            self.failure = self.failure or failure

    def tests_meant_by(self, test):
        if isinstance(test, unittest.case._SubTest):
            return [test.test_case]
        if not isinstance(test, unittest.suite._ErrorHolder):
            return [test]
        # Such as "setUpClass (shop.tests.CartTests)" or "tearDownModule (shop.tests)".
        step, _, owner = test.description.rstrip(")").partition(" (")
        owned = [one for one in self.tests if owner in (class_name(one), type(one).__module__)]
        if step.startswith("setUp"):
            # A clean-up may fail after the set-up did.
            self.tests = [one for one in self.tests if one not in owned]
            return owned
        return [self.last] if self.last else []

    def turn_to(self, test):
        if test is self.last:
            return
        status = next((one for one in ("failed", "passed", "skipped") if one in self.statuses), None)
        if status:
            failure = {"failure": self.failure} if self.failure else {}
            self.write(id=id_of(self.last), status=status, **failure)
        self.last, self.statuses, self.failure = test, set(), None


class Watcher:
    """Steps in where the outermost suite is run. Tests may run suites of their own."""

    def __init__(self, selection, reporter):
        self.selection = selection
        self.reporter = reporter
        self.is_running = False
        self.is_done = False
        self.results = []

    def wrap(self, original):
        def run(suite, result, *rest, **named):
            if self.is_running:
                return original(suite, result, *rest, **named)
            return self.run(suite, result)

        return run

    def run(self, suite, result):
        self.is_running, self.is_done = True, False
        # Django's parallel suite loses tracebacks, and without tblib it crashes at the first failure.
        suite = unittest.TestSuite(getattr(suite, "subsuites", [suite]))
        self.selection.add_missing_files(suite)
        self.selection.narrow(suite)
        self.reporter.tests = tests_in(suite)
        if result not in self.results:
            self.results.append(result)
            self.reporter.listen(result)
        result.failfast = False
        try:
            suite.run(result)
        finally:
            self.reporter.turn_to(None)
        self.is_running, self.is_done = False, not result.shouldStop
        return result


def start(kind, arguments):
    sys.path[0:1] = [os.path.abspath(folder) for folder in (".", "src") if os.path.isdir(folder)]
    scripts = [one[len(SCRIPT_FLAG) :] for one in arguments if one.startswith(SCRIPT_FLAG)]
    arguments = [one for one in arguments if not one.startswith(SCRIPT_FLAG)]
    if kind == "django" and not scripts:
        arguments = ["test", "--noinput"] + arguments
        scripts = ["manage.py"] if os.path.isfile("manage.py") else []
    sys.argv[1:] = arguments
    if scripts:
        script = os.path.abspath(scripts[0])
        sys.path.insert(0, os.path.dirname(script))
        runpy.run_path(script, run_name="__main__")
    else:
        runpy.run_module(kind, run_name="__main__", alter_sys=True)


def run_to_end(kind, arguments):
    """Returns the exit code."""
    try:
        start(kind, arguments)
    except SystemExit as end:
        if isinstance(end.code, str):
            print(end.code, file=sys.stderr)
        return end.code if isinstance(end.code, int) else int(end.code is not None)
    except BaseException:
        traceback.print_exc()
        return 1
    return 0


def main():
    reporter = Reporter(os.environ["BAKEOFF_REPORT"])
    watcher = Watcher(Selection(**json.loads(sys.argv[2])), reporter)
    unittest.TestSuite.__call__ = watcher.wrap(unittest.TestSuite.__call__)
    unittest.TestSuite.run = watcher.wrap(unittest.TestSuite.run)
    # Spares Django copying its databases for workers that will not run.
    os.environ["DJANGO_TEST_PROCESSES"] = "1"
    code = run_to_end(sys.argv[1], sys.argv[3:])
    reporter.write(done=watcher.is_done)
    # A usual exit would wait for each thread or process that a failed test has left running.
    sys.stdout.flush()
    sys.stderr.flush()
    os._exit(code)


if __name__ == "__main__":
    main()
