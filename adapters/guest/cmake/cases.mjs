// Lists the cases of a GoogleTest or Catch2 program, so that each can run in a process of its own.
import { spawnSync } from 'node:child_process';
import { readFileSync } from 'node:fs';

const LIST_TIMEOUT_MS = 30_000;

const CATCH_SPECIAL = /[\\,[\]*"~]|^-/g;

const CATCH = {
  select: selectCatchCase,
  properties: { FAIL_REGULAR_EXPRESSION: 'No test cases matched' },
};

/** `signs` are texts in a program that has the framework, or that loads it. */
const FRAMEWORKS = [
  {
    signs: ['InitGoogleTest', 'gtest_list_tests', 'libgtest'],
    list: ['--gtest_list_tests'],
    readNames: readGoogleTestNames,
    select: (name) => `--gtest_filter=${name}`,
    properties: { SKIP_REGULAR_EXPRESSION: '\\[  SKIPPED \\]' },
  },
  {
    ...CATCH,
    signs: ['--list-test-names-only'],
    list: ['--list-test-names-only'],
    // It exits with the number of its cases.
    isListed: (status, names) => [Math.min(names.length, 255), names.length % 256].includes(status),
    readNames: readCatchNames,
  },
  {
    ...CATCH,
    signs: ['--list-listeners', 'libCatch2'],
    list: ['--list-tests', '--verbosity', 'quiet'],
    readNames: readCatchNames,
    properties: { ...CATCH.properties, SKIP_RETURN_CODE: 4 },
  },
];

/** Empty for any other program, and for one that does not list its cases. */
export function listCases(program, { cwd, env }) {
  const content = readFileSync(program);
  const framework = FRAMEWORKS.find(({ signs }) => signs.some((sign) => content.includes(sign)));
  if (!framework) return [];
  const { list, readNames, select, properties, isListed = (status) => status === 0 } = framework;
  const limits = { timeout: LIST_TIMEOUT_MS, killSignal: 'SIGKILL', maxBuffer: 2 ** 26 };
  const ask = (...filter) => {
    const settings = { cwd, env, encoding: 'utf8', ...limits };
    const { status, stdout } = spawnSync(program, [...list, ...filter], settings);
    const names = readNames((stdout ?? '').split('\n'));
    return isListed(status, names) ? [...new Set(names)] : [];
  };
  return ask().map((name) => ({ name, argument: select(name, ask), properties }));
}

/** Some releases cannot escape a character. Then all cases whose names start alike run together. */
function selectCatchCase(name, ask) {
  const escaped = name.replace(CATCH_SPECIAL, '\\$&');
  if (escaped === name || ask(escaped).includes(name)) return escaped;
  return `${name.slice(0, name.search(CATCH_SPECIAL))}*`;
}

/** A line for each suite, and an indented one for each of its cases. A comment may follow either. */
function readGoogleTestNames(lines) {
  const names = [];
  let suite;
  for (const line of lines.map((one) => one.replace(/ +#.*/, ''))) {
    if (/^\S+\.$/.test(line)) suite = line;
    else if (suite && /^ {2}\S+$/.test(line)) names.push(suite + line.trim());
  }
  return names.filter((name) => !/(^|[./])DISABLED_/.test(name));
}

function readCatchNames(lines) {
  return lines.filter(Boolean).map((line) => line.replace(/^"(#.*)"$/, '$1'));
}
