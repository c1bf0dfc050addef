import { posix } from 'node:path';
import { python } from '../ecosystems/python/python.ts';
import { quote } from '../text/shell.ts';
import { readJsonLines } from './formats/json-lines.ts';
import { byAdding, joinWords, type PlainSetup, pythonProgram } from './plain.ts';
import { after, PYTHON_TEST, type Runner } from './runner.ts';

const LAUNCHER = 'python3 "$BAKEOFF_GUEST/run_unittest.py"';
const SCRIPT = /(?:^| )--script=(\S+)/;

/** A project's own program that sets its tests up and runs them. */
const OWN_SCRIPT = /(^|\/)run_?tests?\.py$/;

const DECIDED_FLAGS = /^(-[fbc]|-v\d|--(parallel|shuffle|timing|keepdb))$/;

export const unittest: Runner = throughLauncher('unittest', {
  observed: {
    argumentsOf: ([program = '', ...words]) =>
      OWN_SCRIPT.test(program)
        ? [`--script=${program}`, ...words]
        : after('unittest')([program, ...words]),
  },
  plain: {
    write: (setup) =>
      ownScript(setup) ?? joinWords(pythonProgram(setup), '-m unittest', setup.args || 'discover'),
    narrow: byAdding('unittest discover', patternFor),
  },
});

export const django: Runner = throughLauncher('django', {
  observed: {
    argumentsOf: after(
      'manage.py test',
      'manage test',
      'django test',
      'django-admin test',
      'django-admin.py test',
    ),
    folder: 'program',
  },
  plain: {
    write: (setup) =>
      ownScript(setup) ?? joinWords(pythonProgram(setup), djangoEntry(setup), 'test', setup.args),
    narrow: (command, file) =>
      byAdding('manage.py test', patternFor)(command, file) ??
      byAdding('django test', patternFor)(command, file),
  },
});

/** The selection goes to our launcher, so that the project's own labels and flags stay as they are. */
function throughLauncher(
  name: string,
  { observed, plain }: Pick<Runner, 'observed' | 'plain'>,
): Runner {
  return {
    name,
    ecosystem: python,
    observed: {
      ...observed,
      keepsOperands: true,
      decidedFlags: DECIDED_FLAGS,
    },
    noTestsCode: 5,
    testFile: PYTHON_TEST,
    command: ({ files, match, ids, args }) =>
      `${LAUNCHER} ${name} ${quote(JSON.stringify({ files, match, ids }))} ${args}`,
    plain,
    read: readJsonLines,
  };
}

function ownScript(setup: PlainSetup): string | undefined {
  const script = setup.args.match(SCRIPT)?.[1];
  return script && joinWords(pythonProgram(setup), script, setup.args.replace(SCRIPT, '').trim());
}

function djangoEntry({ args, env, tree }: PlainSetup): string {
  const namesSettings = args.includes('--settings') || 'DJANGO_SETTINGS_MODULE' in env;
  const hasManage = tree.paths.includes(posix.join(tree.cwd, 'manage.py'));
  return namesSettings && !hasManage ? '-m django' : 'manage.py';
}

function patternFor(file: string): string[] {
  return [`--pattern=${posix.basename(file)}`];
}
