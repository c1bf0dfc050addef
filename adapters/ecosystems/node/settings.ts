import { parse as parseJsonc } from 'jsonc-parser';
import { nodesOf } from '../../syntax/syntax.ts';
import { withSyntaxTree } from '../../syntax/tree-sitter.ts';
import {
  type Keys,
  type Setting,
  type SettingsFile,
  settingsByKey,
  settingsBySpan,
  type TableFormat,
} from '../settings.ts';
import { readPackage, TEST_SCRIPT } from './package-json.ts';
import { javascriptSyntax } from './syntax.ts';

const JSON_FORMAT: TableFormat = {
  parse: (text) => readPackage(text) as Record<string, unknown> | undefined,
  stringify: (table) => JSON.stringify(table, null, 2),
};

const RUNNER_KEYS = ['jest', 'ava', 'mocha', 'vitest', 'tap', 'c8', 'nyc', 'babel'];

const PACKAGE_KEYS: Keys = {
  ...Object.fromEntries(RUNNER_KEYS.map((key) => [key, true])),
  // A package can import itself by name, so a new name could stand in for a test library.
  name: true,
  scripts: (name) => TEST_SCRIPT.test(name),
  imports: isAliasForTests,
};

const TSCONFIG_FORMAT: TableFormat = { ...JSON_FORMAT, parse: (text) => parseJsonc(text) };
const TSCONFIG_KEYS: Keys = { compilerOptions: { paths: isAliasForTests } };

export const NODE_SETTINGS: SettingsFile[] = [
  {
    file: /(^|\/)package\.json$/,
    withSettingsOf: settingsByKey(JSON_FORMAT, PACKAGE_KEYS),
  },
  {
    file: /(^|\/)tsconfig[^/]*\.json$/,
    withSettingsOf: settingsByKey(TSCONFIG_FORMAT, TSCONFIG_KEYS),
  },
  {
    file: /(^|\/)vite[^/]*\.config\.[cm]?[jt]s$/,
    withSettingsOf: settingsBySpan(findTestProperties),
  },
];

/** An alias could put a file of the attempt's in place of a test library or a helper. */
function isAliasForTests(name: string, target: unknown): boolean {
  const { testFramework, assertLibrary } = javascriptSyntax;
  if (testFramework?.test(name) || assertLibrary?.test(name)) return true;
  const isNamedSo = /test|spec|mock|helper|fixture/.test(JSON.stringify([name, target]));
  return isNamedSo && target !== undefined;
}

/** vitest reads its settings from the "test" property of Vite's. Each is taken with its comma. */
function findTestProperties(text: string): Promise<Setting[]> {
  return withSyntaxTree('typescript', text, (root) => {
    const properties = nodesOf(root, ['pair', 'shorthand_property_identifier']);
    const named = properties.filter((one) => /^["']?test\b(?!["']?: *\/)/.test(one.text));
    const outermost = named.filter(
      (one) =>
        !named.some(
          (other) => other.startIndex < one.startIndex && other.endIndex > one.startIndex,
        ),
    );
    return outermost.map(({ text: property, startIndex: start, endIndex, nextSibling }) => {
      const end = nextSibling?.type === ',' ? nextSibling.endIndex : endIndex;
      return { key: 'test', start, end, text: `${property},` };
    });
  });
}
