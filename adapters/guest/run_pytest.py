"""Runs pytest, and writes one JSON line for each test under its own node id."""
import json
import os
import sys

# Before the project is on the path, so that no file of the project can stand in for pytest.
import pytest
from _pytest.reports import CollectReport

FINISHED = (0, 1, 5)  # all passed, some failed, none selected
IDS_FLAG = "--bakeoff-ids="
MAX_LENGTH = 8000


def show(value):
    try:
        return repr(value)[:MAX_LENGTH]
    except Exception:
        return "?"


class Reporter:
    def __init__(self, path):
        self.file = open(path, "a", buffering=1)
        self.outcomes = {}
        self.failures = {}
        self.compared = {}

    def write(self, **line):
        self.file.write(json.dumps(line) + "\n")

    def pytest_collectreport(self, report):
        if report.failed:
            self.write(broken=True, unloaded=report.nodeid.split("::")[0])

    def pytest_runtest_setup(self):
        self.compared = {}

    def pytest_assertrepr_compare(self, op, left, right):
        self.compared = {"actual": show(left)}
        if op in ("==", "is"):
            self.compared["expected"] = show(right)
        elif op in ("in", "not in"):
            self.compared["actual"] = show(right)

    @pytest.hookimpl(hookwrapper=True)
    def pytest_runtest_makereport(self, item, call):
        report = (yield).get_result()
        if report.failed and call.when == "call" and call.excinfo:
            report.bakeoff_failure = self.describe(item, call.excinfo)

    def describe(self, item, error):
        frames = ["%s:%d" % (entry.path, entry.lineno + 1) for entry in reversed(error.traceback)]
        parameters = getattr(getattr(item, "callspec", None), "params", {})
        return dict(
            self.compared if error.errisinstance(AssertionError) else {},
            message=error.exconly()[:MAX_LENGTH],
            trace="\n".join(frames)[-MAX_LENGTH:],
            parameters=["%s = %s" % (name, show(value)) for name, value in parameters.items()],
        )

    def pytest_runtest_logreport(self, report):
        # Set-up, each subtest, the call and tear-down report one after another.
        seen = self.outcomes.setdefault(report.nodeid, set())
        if report.failed or report.when == "call":
            seen.add(report.outcome)
        if hasattr(report, "bakeoff_failure"):
            self.failures.setdefault(report.nodeid, report.bakeoff_failure)
        if report.when == "teardown":
            status = next((one for one in ("failed", "passed") if one in seen), "skipped")
            self.write(id=report.nodeid, status=status, **self.take_failure(report.nodeid))
            del self.outcomes[report.nodeid]

    def take_failure(self, nodeid):
        return {"failure": self.failures.pop(nodeid)} if nodeid in self.failures else {}

    def pytest_sessionfinish(self, exitstatus):
        self.write(done=exitstatus in FINISHED)


class Selector:
    """Runs only the tests with these ids, and imports only their files."""

    def __init__(self, ids):
        self.ids = set(ids)
        self.files = {one.split("::")[0] for one in ids}

    @pytest.hookimpl(tryfirst=True)
    def pytest_make_collect_report(self, collector):
        if type(collector) is pytest.Module and collector.nodeid not in self.files:
            return CollectReport(collector.nodeid, "passed", None, [])
        return None

    @pytest.hookimpl(trylast=True)
    def pytest_collection_modifyitems(self, items):
        items[:] = [item for item in items if item.nodeid in self.ids]


plugins = [Reporter(os.environ["BAKEOFF_REPORT"])]
arguments = []
for argument in sys.argv[1:]:
    if argument.startswith(IDS_FLAG):
        plugins.append(Selector(json.loads(argument[len(IDS_FLAG) :])))
    else:
        arguments.append(argument)
sys.path[0:1] = [os.path.abspath(folder) for folder in (".", "src") if os.path.isdir(folder)]
code = pytest.main(arguments, plugins=plugins)
# A usual exit would wait for each thread or process that a failed test has left running.
sys.stdout.flush()
sys.stderr.flush()
os._exit(int(code))
