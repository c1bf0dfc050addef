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

  async findLoaders(path: string): Promise<Loader[]> {
    return (await this.findLoadersOfAll([path])).get(path) ?? [];
  }

  /** Searches the tree once, however many paths there are. */
  async findLoadersOfAll(paths: string[]): Promise<Map<string, Loader[]>> {
    const unknown = paths.filter((path) => !this.loaders.has(path));
    const searching = this.search(unknown);
    for (const [index, path] of unknown.entries()) {
      const found = searching.then((all) => all[index] ?? []);
      this.loaders.set(path, found);
    }
    const loaders = await Promise.all(paths.map((path) => this.loaders.get(path) ?? []));
    return new Map(paths.map((path, index) => [path, loaders[index] ?? []]));
  }

  private async search(paths: string[]): Promise<Loader[][]> {
    if (paths.length === 0) return [];
    const parsed = await this.readAll(paths);
    const targets = paths.map((path, index) => targetOf(path, parsed[index]));
    const terms = targets.flatMap((target) => target.terms);
    const mentioning = await this.repository.findFiles(this.tree, terms);
    const indexes = paths.filter((path) => isNeighbour(path, path));
    const neighbours = this.paths.filter((one) => indexes.some((path) => isNeighbour(one, path)));
    const candidates = new Set([...mentioning, ...neighbours, ...this.extra.keys()]);
    const sources = (await this.readAll([...candidates])).filter((one) => one !== undefined);
    return targets.map((target) =>
      sources
        .filter((source) => mayLoad(source, target))
        .flatMap((source) => loaderOf(source, target.path, target.source) ?? []),
    );
  }

  readAll(paths: string[]): Promise<(SourceFile | undefined)[]> {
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

/** A file whose loaders are wanted. Each of them holds one of the terms, or is its neighbour. */
interface Target {
  path: string;
  source?: SourceFile;
  terms: string[];
}

function targetOf(path: string, source: SourceFile | undefined): Target {
  const terms = source
    ? [...(syntaxFor(path)?.searchTerms(source) ?? []), posix.basename(path)]
    : [fileStem(path), folderName(path)];
  return { path, source, terms: terms.filter((term) => term !== '' && term !== '.') };
}

function mayLoad({ path, text }: SourceFile, target: Target): boolean {
  if (path === target.path) return false;
  return isNeighbour(path, target.path) || target.terms.some((term) => text.includes(term));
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
