import { nodesOf } from '../../syntax/syntax.ts';
import { withSyntaxTree } from '../../syntax/tree-sitter.ts';
import {
  type Keys,
  type SettingsFile,
  settingsByComparing,
  settingsByKey,
  type TableFormat,
} from '../settings.ts';
import { readPackage } from './package-json.ts';

const JSON_FORMAT: TableFormat = {
  parse: (text) => readPackage(text) as Record<string, unknown> | undefined,
  stringify: (table) => JSON.stringify(table, null, 2),
};

const RUNNER_KEYS = ['jest', 'ava', 'mocha', 'vitest', 'tap', 'c8', 'nyc', 'babel'];

const PACKAGE_KEYS: Keys = {
  ...Object.fromEntries(RUNNER_KEYS.map((key) => [key, true])),
  // A package can import itself by name, so a new name could stand in for a test library.
  name: true,
  scripts: (name) => /test|spec|unit/.test(name),
  imports: (name, target) =>
    /test|spec|mock|helper|fixture/.test(JSON.stringify([name, target])) && target !== undefined,
};

export const NODE_SETTINGS: SettingsFile[] = [
  {
    file: /(^|\/)package\.json$/,
    isAlwaysEditable: true,
    withSettingsOf: settingsByKey(JSON_FORMAT, PACKAGE_KEYS),
  },
  {
    file: /(^|\/)vite[^/]*\.config\.[cm]?[jt]s$/,
    withSettingsOf: settingsByComparing(readTestProperties),
  },
];

/** vitest reads its settings from the "test" property of Vite's. */
function readTestProperties(text: string): Promise<string[]> {
  return withSyntaxTree('typescript', text, (root) => {
    const properties = nodesOf(root, ['pair', 'shorthand_property_identifier']);
    return properties.map((one) => one.text).filter((one) => /^["']?test\b/.test(one));
  });
}
