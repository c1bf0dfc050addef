"""Runs pytest, and writes one JSON line for each test under its own node id."""
import json
import os
import sys

# Before the project is on the path, so that no file of the project can stand in for pytest.
import pytest
from _pytest.reports import CollectReport

FINISHED = (0, 1, 5)  # all passed, some failed, none selected
IDS_FLAG = "--bakeoff-ids="


class Reporter:
    def __init__(self, path):
        self.file = open(path, "a", buffering=1)
        self.outcomes = {}

    def write(self, **line):
        self.file.write(json.dumps(line) + "\n")

    def pytest_collectreport(self, report):
        if report.failed:
            self.write(broken=True, unloaded=report.nodeid.split("::")[0])

    def pytest_runtest_logreport(self, report):
        # Set-up, each subtest, the call and tear-down report one after another.
        seen = self.outcomes.setdefault(report.nodeid, set())
        if report.failed or report.when == "call":
            seen.add(report.outcome)
        if report.when == "teardown":
            status = next((one for one in ("failed", "passed") if one in seen), "skipped")
            self.write(id=report.nodeid, status=status)
            del self.outcomes[report.nodeid]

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
sys.exit(pytest.main(arguments, plugins=plugins))
