import { node } from '../ecosystems/node/node.ts';
import { quote, shellWords } from '../text/shell.ts';
import { readJsonLines } from './formats/json-lines.ts';
import { literal, NESTING, namesOf, ownersOf } from './ids.ts';
import { ANY_TEST_FILE, byAdding, joinWords } from './plain.ts';
import { JAVASCRIPT_TEST, operands, option, type Runner, type Selection } from './runner.ts';

const REPORTERS = [
  '--test-reporter=spec --test-reporter-destination=stdout',
  '--test-reporter="$BAKEOFF_GUEST/node-test-reporter.mjs" --test-reporter-destination="$BAKEOFF_REPORT"',
].join(' ');

const TYPESCRIPT = /\.[cm]?tsx?$/;
const TSX_IF_INSTALLED = '$(command -v tsx >/dev/null && echo --import=tsx)';
const NAMED_AS_TEST = /(\.spec|[._-]test)\.[^/]+$/;
const FOUND_BY_NODE = /(^|\/)(test\/.+|test|test-[^/]+|[^/]+[._-]test)\.[cm]?js$/;
const INSTALLED = /(^|\/)node_modules\//;

export const nodeTest: Runner = {
  name: 'node-test',
  ecosystem: node,
  importedAs: /['"]node:test['"]/,
  observed: { argumentsOf, decidedFlags: /^--test$|^--test-name-pattern/ },
  testFile: JAVASCRIPT_TEST,

  command(selection) {
    const { match, ids } = selection;
    if (ids?.length) return commandForIds(ids, selection);
    return commandFor(filesOf(selection), match, selection);
  },

  plain: {
    write({ args, tree }) {
      const isTypeScript = tree.paths.some(
        (path) => NAMED_AS_TEST.test(path) && TYPESCRIPT.test(path),
      );
      const hasTsx = [...tree.files.values()].some((text) => text.includes('"tsx":'));
      const loader = isTypeScript && hasTsx && !args.includes('tsx') && '--import=tsx';
      return joinWords('node', loader, args, '--test', isTypeScript && ANY_TEST_FILE);
    },
    narrow: byAdding('--test', (file) => [file]),
  },

  read: readJsonLines,
};

/** borp has flags of its own, which Node does not know. */
function argumentsOf([program, ...words]: string[]): string[] | undefined {
  if (program === 'borp') return [];
  return (program === 'node' || program === 'tsx') && words.includes('--test') ? words : undefined;
}

function commandFor(files: string[], match: string | undefined, selection: Selection): string {
  // A few tests are loaded in the same way as in the run that they are taken from.
  const loader = filesOf(selection).some((file) => TYPESCRIPT.test(file)) ? TSX_IF_INSTALLED : '';
  const filter = shellWords(option('--test-name-pattern', match));
  const run = ['node', loader, selection.args, '--test', REPORTERS, filter];
  return withFiles(run.filter(Boolean).join(' '), operands(files));
}

/**
 * Node runs all that is inside a suite or test whose title matches. A test in a suite is found by
 * its own title, but a subtest only through its parent's, and an id does not say which it is. So
 * the outer titles are tried only if a test was not found without them.
 */
function commandForIds(ids: string[], selection: Selection): string {
  const run = (titles: string[]): string => {
    const pattern = `^(?:${[...new Set(titles)].map(literal).join('|')})$`;
    return commandFor(filesForIds(ids, selection), pattern, selection);
  };
  const ownTitles = namesOf(ids).flatMap(endsOf);
  const nested = ids.filter((id) => id.includes(NESTING));
  if (nested.length === 0) return run(ownTitles);
  const found = nested.map((id) => `grep -qF -e ${quote(JSON.stringify(id))} "$BAKEOFF_REPORT"`);
  const again = run(ownTitles.flatMap(startsOf));
  return `${run(ownTitles)}; code=$?; ${found.join(' && ')} && exit $code; ${again}`;
}

/** An id names the file that declares the test, which may be a helper that the test files call. */
function filesForIds(ids: string[], selection: Selection): string[] {
  const { files, allTests } = selection;
  const isTest = (file: string): boolean =>
    files.length > 0 ? files.includes(file) : allTests.includes(file) || FOUND_BY_NODE.test(file);
  return ownersOf(ids).every(isTest) ? ownersOf(ids) : filesOf(selection);
}

function filesOf(selection: Selection): string[] {
  return selection.files.length > 0 ? selection.files : suiteFiles(selection);
}

/** A title may itself hold " > ", so the last title of "a > b" is either "b" or "a > b". */
function endsOf(name: string): string[] {
  const parts = name.split(NESTING);
  return parts.map((_, index) => parts.slice(index).join(NESTING));
}

function startsOf(name: string): string[] {
  const parts = name.split(NESTING);
  return parts.map((_, index) => parts.slice(0, index + 1).join(NESTING));
}

/**
 * Node finds JavaScript tests by itself, but not TypeScript ones, and it stops looking once it is
 * given a file. So the list is either empty or complete.
 */
function suiteFiles({ paths, allTests }: Selection): string[] {
  const named = allTests.filter((path) => NAMED_AS_TEST.test(path));
  if (!named.some((path) => TYPESCRIPT.test(path))) return [];
  const found = paths.filter((path) => FOUND_BY_NODE.test(path) && !INSTALLED.test(path));
  return [...new Set([...found, ...named])];
}

/** From Node 21 on, each argument is a glob. Before that it is a path, and cannot be escaped. */
function withFiles(run: string, files: string[]): string {
  const [paths, globs] = [shellWords(files), shellWords(files.map(globFor))];
  if (paths === globs) return `${run} ${paths}`.trim();
  const choose = `case $(node -v) in v1?.*|v20.*) set -- ${paths};; *) set -- ${globs};; esac`;
  return `${choose}; ${run} "$@"`;
}

/** Node's globs have no backslash escapes, and braces are expanded even inside brackets. */
function globFor(path: string): string {
  return path.replace(/[[*?(]/g, '[$&]').replace(/[{\\]/g, '?');
}
