"""Runs the test session of a noxfile against a stand-in for nox, which starts each of its commands."""
import os
import runpy
import subprocess
import sys
from unittest.mock import MagicMock

sessions = {}


class Session(MagicMock):
    posargs = []
    python = "%d.%d" % sys.version_info[:2]
    env = os.environ

    def _get_child_mock(self, **_):
        return MagicMock()

    def run(self, *words, env=None, **_):
        subprocess.call([str(word) for word in words], env=dict(os.environ, **(env or {})))

    run_always = run_install = run

    def install(self, *words, **_):
        self.run("pip", "install", *words)

    def chdir(self, folder):
        os.chdir(folder)

    cd = chdir


def session(function=None, name=None, **_):
    if function is None:
        return lambda later: session(later, name)
    sessions[name or function.__name__] = function
    return function


def parametrize(names, values, **_):
    """Gives the session its first set of values."""
    names = [one.strip() for one in names.split(",")] if isinstance(names, str) else names
    first = dict(zip(names, values[0] if len(names) > 1 else values[:1]))

    def decorate(function):
        def with_values(given, **more):
            return function(given, **first, **more)

        with_values.__name__ = function.__name__
        return with_values

    return decorate


nox = MagicMock(session=session, parametrize=parametrize)
sys.modules.update({"nox": nox, "nox.sessions": nox, "nox_poetry": nox, "nox_uv": nox})
runpy.run_path("noxfile.py")
asked = [word.split("-3")[0].split("(")[0] for word in sys.argv[1:]]
for name in [one for one in asked if one in sessions] or [one for one in sessions if "test" in one][:1]:
    sessions[name](Session())
