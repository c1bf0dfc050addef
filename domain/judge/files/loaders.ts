import { posix } from 'node:path';
import { parseSource, syntaxFor } from '../../../adapters/ecosystems/index.ts';
import type { Repository } from '../../../adapters/git/repository.ts';
import {
  endsWithPath,
  fileStem,
  folderName,
  type References,
  type SourceFile,
} from '../../../adapters/syntax/syntax.ts';
import { getOrAdd } from '../../bench/maps.ts';

/** A file that loads another. */
export interface Loader {
  path: string;
  /** Only its inline tests do. */
  byTestsOnly: boolean;
  /** It names the file's folder, and not the file. */
  byFolder: boolean;
}

/** Finds what loads a file of one tree. It parses only the files that mention it. */
export class LoaderIndex {
  private readonly sources = new Map<string, Promise<SourceFile | undefined>>();
  private readonly loaders = new Map<string, Promise<Loader[]>>();

  constructor(
    private readonly repository: Repository,
    private readonly tree: string,
    private readonly paths: string[],
    /** Texts to append to the tree's files, or to add as new ones. */
    private readonly extra = new Map<string, string>(),
  ) {}

  async read(path: string): Promise<SourceFile | undefined> {
    return (await this.readAll([path]))[0];
  }

  findLoaders(path: string): Promise<Loader[]> {
    return getOrAdd(this.loaders, path, () => this.search(path));
  }

  private async search(path: string): Promise<Loader[]> {
    const target = await this.read(path);
    const terms = target
      ? [...(syntaxFor(path)?.searchTerms(target) ?? []), posix.basename(path)]
      : dataTerms(path);
    const mentioning = await this.repository.findFiles(this.tree, terms.filter(Boolean));
    const neighbours = target ? this.paths.filter((one) => isNeighbour(one, path)) : [];
    const candidates = new Set([...mentioning, ...neighbours, ...this.extra.keys()]);
    candidates.delete(path);
    const sources = await this.readAll([...candidates]);
    return sources.flatMap((source) => (source && loaderOf(source, path, target)) ?? []);
  }

  private readAll(paths: string[]): Promise<(SourceFile | undefined)[]> {
    const unread = paths.filter((path) => syntaxFor(path) && !this.sources.has(path));
    const texts = this.repository.texts(this.tree, unread);
    const parse = async (path: string): Promise<SourceFile | undefined> =>
      parseSource(path, [(await texts).get(path), this.extra.get(path)].join('\n'));
    for (const path of unread) this.sources.set(path, parse(path));
    return Promise.all(paths.map((path) => this.sources.get(path)));
  }
}

/** An import of a file's own folder, such as ".", holds no name to search for. */
function isNeighbour(other: string, path: string): boolean {
  return (
    posix.dirname(other) === posix.dirname(path) &&
    syntaxFor(path)?.standsForFolder?.(path) === true
  );
}

function dataTerms(path: string): string[] {
  return [fileStem(path), folderName(path)].filter((term) => term !== '.');
}

function loaderOf(
  source: SourceFile,
  path: string,
  target: SourceFile | undefined,
): Loader | undefined {
  const syntax = syntaxFor(path) === syntaxFor(source.path) ? syntaxFor(path) : undefined;
  for (const references of [source.ofCode, source.ofTests]) {
    const byTestsOnly = references === source.ofTests;
    const isImported = target !== undefined && syntax?.loads(references, source.path, target);
    const named = pathsNamedIn(references, source.path);
    if (isImported || named.some((one) => isSameFile(one, path, target === undefined))) {
      return { path: source.path, byTestsOnly, byFolder: false };
    }
    if (!target && named.some((one) => endsWithPath(posix.dirname(path), one))) {
      return { path: source.path, byTestsOnly, byFolder: true };
    }
  }
  return undefined;
}

/** Each string as a path: "../data/a.json" from the file's folder, and any other as a path's end. */
function pathsNamedIn({ strings }: References, from: string): string[] {
  return strings.flatMap((text) => {
    const path = text.replace(/^\/|\/(\*.*)?$/g, '');
    if (path === '' || path.includes('\n')) return [];
    return path.startsWith('.')
      ? [posix.join(posix.dirname(from), path), path.replace(/^(\.+\/)+/, '')]
      : [path];
  });
}

/** Data may be named without its extension only in a path, as in require("./cases"). */
function isSameFile(named: string, path: string, isData: boolean): boolean {
  const withoutExtension = posix.join(posix.dirname(path), fileStem(path));
  if (isData)
    return endsWithPath(path, named) || (named.includes('/') && withoutExtension === named);
  return named === path || (named.includes('/') && endsWithPath(path, named));
}
