import { isInLanguages } from '../syntax/languages.ts';
import { parseWith } from '../syntax/parse.ts';
import type { SourceFile, Syntax } from '../syntax/syntax.ts';
import type { Toolchain } from '../toolchains/toolchains.ts';
import { cmake } from './cmake/cmake.ts';
import type { CommandPlaces, Ecosystem } from './ecosystem.ts';
import { go } from './go/go.ts';
import { gradle } from './gradle/gradle.ts';
import { java } from './java/java.ts';
import { node } from './node/node.ts';
import { python } from './python/python.ts';
import { ruby } from './ruby/ruby.ts';
import { rust } from './rust/rust.ts';
import type { SettingsFile } from './settings.ts';

export const ECOSYSTEMS: Ecosystem[] = [node, python, go, rust, java, gradle, ruby, cmake];

/** Each once, though Maven and Gradle share Java. */
export const VERSIONED = ECOSYSTEMS.flatMap(({ versioned }) => versioned ?? []).filter(
  ({ name }, index, all) => all.findIndex((one) => one.name === name) === index,
);

/** Pins the versions of several toolchains. */
export const TOOL_VERSIONS_FILE = /^(\.tool-versions|\.?mise\.toml)$/;

export function isSetupFile(path: string): boolean {
  return (
    TOOL_VERSIONS_FILE.test(path) ||
    VERSIONED.some(({ pinFiles }) => pinFiles.includes(path)) ||
    ECOSYSTEMS.some(({ setupFile }) => setupFile.test(path))
  );
}

export function isDependencyFile(path: string): boolean {
  return ECOSYSTEMS.some((ecosystem) => ecosystem.dependencyFile.test(path));
}

/**
 * Every ecosystem's variables at once: a repository may mix languages, and an unused variable costs
 * nothing.
 */
export function toolEnvironment(setting: CommandPlaces): {
  env: Record<string, string>;
  bins: string[];
} {
  const all = ECOSYSTEMS.map((ecosystem) => ecosystem.environment(setting));
  const variables = all.flatMap(({ env }) => Object.entries(env));
  return {
    env: { ...Object.fromEntries(variables), BAKEOFF_DEPS: setting.deps },
    bins: all.flatMap(({ bins }) => bins),
  };
}

export const TOOLCHAINS: Toolchain[] = ECOSYSTEMS.flatMap(({ toolchain }) => toolchain);

export const PACKAGES_FOLDERS = ECOSYSTEMS.flatMap(({ packagesFolders }) => packagesFolders);

/** Whether a path lies among installed packages, in any language. */
export function isInstalledPath(path: string): boolean {
  const folders = path.split('/').slice(0, -1);
  return PACKAGES_FOLDERS.some((name) => folders.includes(name));
}

export function isGeneratedName(name: string): boolean {
  return ECOSYSTEMS.some(({ generated }) => generated.test(name));
}

export function syntaxFor(path: string): Syntax | undefined {
  return ECOSYSTEMS.find(({ syntax }) => syntax && isInLanguages(path, syntax.languages))?.syntax;
}

/** Undefined for a file in no language that we read. */
export async function parseSource(path: string, text: string): Promise<SourceFile | undefined> {
  const syntax = syntaxFor(path);
  return syntax && parseWith(syntax, path, text);
}

export function settingsFileFor(path: string): SettingsFile | undefined {
  return ECOSYSTEMS.flatMap(({ settingsFiles }) => settingsFiles).find(({ file }) =>
    file.test(path),
  );
}
