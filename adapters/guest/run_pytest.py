"""Runs pytest, and writes one JSON line for each test under its own node id."""
import json
import os
import sys

# Before the project is on the path, so that no file of the project can stand in for pytest.
import pytest

FINISHED = (0, 1, 5)  # all passed, some failed, none selected


class Reporter:
    def __init__(self, path):
        self.file = open(path, "a", buffering=1)
        self.outcomes = {}

    def write(self, **line):
        self.file.write(json.dumps(line) + "\n")

    def pytest_collectreport(self, report):
        if report.failed:
            self.write(broken=True)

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


reporter = Reporter(os.environ["BAKEOFF_REPORT"])
sys.path[0:1] = [os.path.abspath(folder) for folder in (".", "src") if os.path.isdir(folder)]
sys.exit(pytest.main(sys.argv[1:], plugins=[reporter]))
