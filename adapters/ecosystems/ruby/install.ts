import { posix } from 'node:path';
import { shellWords } from '../../text/shell.ts';
import { type Dependencies, findUp } from '../dependencies.ts';
import type { InstallWishes } from '../ecosystem.ts';
import { INSTALL_GEMS, RESOLVE_GEMS } from './bundler-programs.ts';

export const GEMFILES = ['Gemfile', 'gems.rb'];

const OWN_VERSION = /^(\s*\w+\.version\s*=\s*)(["'])[^"'#]*\2/gm;
const PATH_SECTION = /^PATH\n(?: .*\n)*/gm;
const LOCKED_GEM = /^ {4}(\S+) \(/gm;

export function hasGemfile(tree: Dependencies): boolean {
  return findUp(tree, GEMFILES) !== undefined;
}

/** A Gemfile and a gemspec are programs that may read any file, so Bundler resolves them beside the source. */
export function resolveCommand(tree: Dependencies, { loaded }: InstallWishes): string | undefined {
  if (!hasGemfile(tree)) return undefined;
  const words = new Set([...tree.files.values()].flatMap((text) => text.match(/[\w-]+/g) ?? []));
  const preferred = [...words].filter((word) => loaded?.has(word.split('-')[0] ?? ''));
  return rubyCommand(RESOLVE_GEMS, loaded ? ['some', ...preferred.sort()] : ['all']);
}

export function installCommand(tree: Dependencies, { loaded }: InstallWishes): string | undefined {
  return hasGemfile(tree) ? rubyCommand(INSTALL_GEMS, [loaded ? 'some' : 'all']) : undefined;
}

/** A failure is named by the last line of its command. */
function rubyCommand(program: string, words: string[]): string {
  return `bundle_gems() { ${shellWords(['ruby', '-e', program, ...words])}; }\nbundle_gems`;
}

/** Without the versions of the project's own gems. */
export function declared(path: string, text: string): string {
  if (posix.extname(path) === '.gemspec') return text.replace(OWN_VERSION, "$1'0'");
  const sections = text.match(PATH_SECTION) ?? [];
  const own = sections.flatMap((one) => [...one.matchAll(LOCKED_GEM)].map(([, name]) => name));
  return text.replace(/^( +)(\S+) \((= )?[\w.]+\)/gm, (line, indent, name, exact = '') =>
    own.includes(name) ? `${indent}${name} (${exact}0)` : line,
  );
}
