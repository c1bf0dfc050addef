import { node } from '../ecosystems/node/node.ts';
import { shellWords } from '../shell.ts';
import { readJsonLines } from './formats/json-lines.ts';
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
  neededFlags: /(--import|--loader|--require)[ =][^\s&|;]+|--expose-gc/g,
  importedAs: /['"]node:test['"]/,
  calledAs: /\b(node|tsx)\b[^&|;]* --test\b|\bborp\b/,
  testFile: JAVASCRIPT_TEST,

  command(selection) {
    const { files, match, args } = selection;
    const chosen = files.length > 0 ? files : suiteFiles(selection);
    const loader = chosen.some((file) => TYPESCRIPT.test(file)) ? TSX_IF_INSTALLED : '';
    const filter = shellWords(option('--test-name-pattern', match));
    const run = ['node', loader, args, '--test', REPORTERS, filter].filter(Boolean).join(' ');
    return withFiles(run, operands(chosen));
  },

  read: readJsonLines,
};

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
