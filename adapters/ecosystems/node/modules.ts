import { posix } from 'node:path';
import { differingParts, type Move, type MovedTest } from '../../syntax/moves.ts';
import { endsWithPath, fileStem } from '../../syntax/syntax.ts';

const EXTENSION = /\.[cm]?[jt]sx?$/;

/** What stands for the project's own folders in an import, such as "@/", "~/" or "#". */
const ALIAS = /^([@~#]\/|#|@[\w-]+\/)/;
const QUOTED_PATH = /(?<=['"`])[\w@~#.][\w@~./-]*(?=['"`])/g;

export function isIndex(path: string): boolean {
  return fileStem(path) === 'index';
}

/** The path by which a file is imported: its folder's, for an index. */
export function withoutIndex(path: string): string {
  return isIndex(path) ? posix.dirname(path) : path.replace(EXTENSION, '');
}

export function resolvesTo(specifier: string, from: string, target: string): boolean {
  if (specifier.startsWith('.')) {
    const path = posix.join(posix.dirname(from), specifier).replace(/\/$/, '');
    return withoutIndex(path) === withoutIndex(target);
  }
  // An alias, or a package of the same workspace, is known by the end of its path.
  const module = withoutIndex(target).replace(/\/(src|lib)$/, '');
  return endsWithPath(module, withoutIndex(specifier.replace(ALIAS, '')));
}

export function followMove(text: string, move: Move, test: MovedTest): string {
  return text.replace(QUOTED_PATH, (specifier) => {
    const [from, to] = [writtenAs(specifier, move.from, move), writtenAs(specifier, move.to, move)];
    if (/^\.\.?(\/|$)/.test(specifier) && resolvesTo(specifier, test.from, move.from))
      return posix.relative(posix.dirname(test.from), to).replace(/^(?!\.\.?(\/|$))/, './');
    const { old, now } = differingParts(from, to);
    const [oldEnd, newEnd] = [`/${old.join('/')}`, `/${now.join('/')}`];
    const isOld = specifier.endsWith(oldEnd) && resolvesTo(specifier, test.from, move.from);
    return isOld ? specifier.slice(0, -oldEnd.length) + newEnd : specifier;
  });
}

/** A path in the manner of `specifier`: with no extension, its own, or that of its built file. */
function writtenAs(specifier: string, path: string, move: Move): string {
  const [extension] = specifier.match(EXTENSION) ?? [];
  if (!extension) return withoutIndex(path);
  return move.from.endsWith(extension) ? path : path.replace(EXTENSION, extension);
}
