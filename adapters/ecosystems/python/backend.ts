// setup.py is a program, so only running it tells what a project requires.

import { posix } from 'node:path';
import { quote, shellWords } from '../../text/shell.ts';
import type { Dependencies } from '../dependencies.ts';
import { projectFile, readPyProject, readSetupCfg } from './pyproject.ts';

/** The requirements files that hold the backend's answers, as words for the shell. */
export const ANSWERS = {
  build: '"$TMPDIR/asked/build.txt"',
  runtime: '"$TMPDIR/asked/runtime.txt"',
  tests: '"$TMPDIR/asked/tests.txt"',
};

/** Later releases refuse much that old setup.py and setup.cfg files do. */
const LEGACY_TOOLS = ['setuptools<78', 'wheel'];

/** Calls the hooks of PEP 517. `tests_require` is in no metadata, so it is taken from the call of setup(). */
const ASK = `import email, functools, importlib, json, os, site, sys
from pip._vendor.packaging.requirements import Requirement
from pip._vendor.packaging.utils import canonicalize_name as canonical
question, folder, wishes = sys.argv[1], sys.argv[2], json.loads(sys.argv[3])
sys.path[:0] = wishes["path"] + [folder + "/tools"]
site.addsitedir(folder + "/tools")
module, _, member = wishes["backend"].partition(":")
backend = functools.reduce(getattr, filter(None, member.split(".")), importlib.import_module(module))
def answer(name, lines):
    with open(folder + "/" + name + ".txt", "w") as file: file.writelines(line + "\\n" for line in lines)
if question == "build":
    answer("build", getattr(backend, "get_requires_for_build_wheel", list)())
    sys.exit()
given = {}
if "setuptools" in sys.modules:
    setup = sys.modules["setuptools"].setup
    sys.modules["setuptools"].setup = lambda **values: given.update(values) or setup(**values)
with open(os.path.join(folder, backend.prepare_metadata_for_build_wheel(folder), "METADATA"), "rb") as file:
    metadata = email.message_from_binary_file(file)
def required(extras):
    for extra in extras:
        for one in map(Requirement, metadata.get_all("Requires-Dist", [])):
            if one.marker and not one.marker.evaluate({"extra": extra}): continue
            one.marker = None
            if canonical(one.name) != canonical(metadata["Name"]): yield str(one)
            else: extras.extend(sorted(one.extras - set(extras)))
runtime = list(required([""]))
added = lambda extras: [one for one in required(extras) if one not in runtime]
legacy = given.get("tests_require") or []
tests = added(wishes["extras"]) + (legacy.splitlines() if isinstance(legacy, str) else list(legacy))
answer("runtime", runtime)
answer("tests", tests or added(wishes["otherwise"]))`;

export interface BackendQuestion {
  /** The command that installs packages. */
  installer: string;
  /** From where the command runs to the repository's root. */
  root: string;
  /** The extras for the tests, and those to take if none of these has a requirement. */
  extras?: string[];
  otherwise?: string[];
}

/** Whether the project may have requirements that no declarative file spells out. */
export function needsBackend(tree: Dependencies): boolean {
  const { project } = readPyProject(tree);
  if (project) return (project.dynamic ?? []).some((field) => field.endsWith('dependencies'));
  const { options, 'options.extras_require': extras } = readSetupCfg(tree);
  const lines = [options?.install_requires, ...Object.values(extras ?? {})].flat();
  if (lines.some((line) => line?.startsWith('file:'))) return true;
  return mayRequire(projectFile(tree, 'setup.py'));
}

/** A setup.py that passes no such argument need not be run. */
export function mayRequire(setupScript: string): boolean {
  return /(install|extras|tests|setup)_require|\*\*/.test(setupScript);
}

/** A command that writes `ANSWERS`. It works on a copy, so that nothing of the source gets into a layer. */
export function askBackend(tree: Dependencies, question: BackendQuestion): string {
  const { installer, root, extras = [], otherwise = [] } = question;
  const system = readPyProject(tree)['build-system'];
  const wishes = {
    backend: system?.['build-backend'] ?? 'setuptools.build_meta:__legacy__',
    path: system?.['backend-path'] ?? [],
    extras,
    otherwise,
  };
  const addTools = `${installer} --quiet --target "$TMPDIR/asked/tools"`;
  const steps = [
    'rm -rf "$TMPDIR/asked" && mkdir "$TMPDIR/asked"',
    `touch ${Object.values(ANSWERS).join(' ')}`,
    `cp -R ${quote(posix.join(root, '.'))} "$TMPDIR/asked/source"`,
    `${addTools} ${shellWords(system?.requires ?? LEGACY_TOOLS)}`,
    `cd "$TMPDIR/asked/source"/${quote(tree.cwd)}`,
    // With no history, these tools cannot tell the version.
    'export SETUPTOOLS_SCM_PRETEND_VERSION=0.0.0 PBR_VERSION=0.0.0',
    'ask build',
    `{ [ ! -s ${ANSWERS.build} ] || ${addTools} -r ${ANSWERS.build}; }`,
    'ask requirements',
  ];
  const ask = `python3 -c ${quote(ASK)} "$1" "$TMPDIR/asked" ${quote(JSON.stringify(wishes))}`;
  return `(ask() { ${ask} >/dev/null; }\n${steps.join(' &&\n')}\n)`;
}
