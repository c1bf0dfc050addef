import {
  type Alias,
  type Document,
  isAlias,
  isCollection,
  isMap,
  isNode,
  isPair,
  isScalar,
  isSeq,
  LineCounter,
  parseDocument,
  visit,
} from 'yaml';
import { InputError } from './input-error.ts';

export type Path = (string | number)[];

/** Guards against a few anchors that expand to gigabytes, and lets every bug share one. */
const MAX_ALIASED_VALUES = 1_000_000;

/**
 * A parsed YAML file that can say on which line a value stands, and that collects what is wrong
 * with it.
 */
export class Source {
  readonly data: unknown;
  readonly warnings: string[] = [];
  private readonly problems: string[] = [];
  private readonly lines = new LineCounter();
  private readonly document: Document;
  private withNulls: unknown;

  constructor(
    text: string,
    readonly name: string,
  ) {
    const options = { lineCounter: this.lines, merge: true, prettyErrors: false };
    this.document = parseDocument(text.replace(/\r\n?/g, '\n'), options);
    const [error] = this.document.errors;
    if (error) throw this.syntaxError(error.pos[0], error.message);
    this.keepValuesAsWritten();
    this.checkAliases();
    try {
      this.data = this.document.toJS({ maxAliasCount: -1, reviver: dropNulls });
    } catch (cause) {
      throw this.syntaxError(0, cause instanceof Error ? cause.message : String(cause));
    }
  }

  /** The keys at `path` whose value is written as null. `data` lacks them. */
  nullKeys(path: Path): string[] {
    this.withNulls ??= this.document.toJS({ maxAliasCount: -1 });
    const valueAt = (parent: unknown, key: Path[number]): unknown => Object(parent)[key];
    const entries = Object.entries(path.reduce(valueAt, this.withNulls) ?? {});
    return entries.filter(([, value]) => value === null).map(([key]) => key);
  }

  /** "file:line" of the value at `path`, or of the nearest thing around it that is written out. */
  where(path: Path): string {
    let node: unknown = this.document.contents;
    let offset = 0;
    for (const step of path) {
      if (isAlias(node)) node = node.resolve(this.document);
      const pair = isMap(node)
        ? node.items.find(({ key }) => isScalar(key) && key.value === step)
        : undefined;
      node = isSeq(node) ? node.items[Number(step)] : pair?.value;
      const marker = pair?.key ?? node;
      if (isNode(marker)) offset = marker.range?.[0] ?? offset;
    }
    return `${this.name}:${this.lines.linePos(offset).line}`;
  }

  refuse(path: Path, message: string): void {
    this.problems.push(`${this.where(path)}: ${message}`);
  }

  warn(path: Path, message: string): void {
    this.warnings.push(`${this.where(path)}: ${message}`);
  }

  throwIfRefused(): void {
    const problems = [...new Set(this.problems)];
    if (problems.length > 20)
      problems.splice(20, Infinity, `… and ${problems.length - 20} more problems.`);
    if (problems.length > 0) throw new InputError(...problems);
  }

  /**
   * To YAML, 0350e12 is a number, and no value is null. The schema turns text into a number where
   * it wants one.
   */
  private keepValuesAsWritten(): void {
    visit(this.document, {
      Scalar(place, node) {
        if (place === 'value' && node.value === null && !node.source) node.value = undefined;
        if (typeof node.value === 'number') node.value = node.source;
      },
    });
  }

  /** Counts the values that aliases stand for, without making them. */
  private checkAliases(): void {
    const sizes = new Map<string, number>();
    let aliased = 0;
    const sizeOfAlias = ({ source, range }: Alias): number => {
      const size = sizes.get(source);
      const offset = range?.[0] ?? 0;
      if (size === undefined) throw this.syntaxError(offset, `There is no anchor &${source} above`);
      aliased += size;
      if (aliased > MAX_ALIASED_VALUES) throw this.expansionError(offset);
      return size;
    };
    const sizeOf = (node: unknown): number => {
      if (isAlias(node)) return sizeOfAlias(node);
      if (isPair(node)) return sizeOf(node.key) + sizeOf(node.value);
      if (!isNode(node)) return 0;
      // An alias inside its own anchor has no end.
      if (node.anchor) sizes.set(node.anchor, Infinity);
      const items: unknown[] = isCollection(node) ? node.items : [];
      const size = items.reduce<number>((sum, item) => sum + sizeOf(item), 1);
      if (node.anchor) sizes.set(node.anchor, size);
      return size;
    };
    sizeOf(this.document.contents);
  }

  private expansionError(offset: number): InputError {
    const limit = MAX_ALIASED_VALUES.toLocaleString('en');
    const problem = `the aliases stand for more than ${limit} values. Use fewer or smaller ones.`;
    return new InputError(`${this.name}:${this.lines.linePos(offset).line}: ${problem}`);
  }

  private syntaxError(offset: number, cause: string): InputError {
    const remedy =
      'Indent with spaces, and put quotes around a value that holds ": " or starts with a symbol.';
    return new InputError(
      `${this.name}:${this.lines.linePos(offset).line}: not valid YAML. ${cause}. ${remedy}`,
    );
  }
}

/** A key with no value means the same as no key. */
function dropNulls(key: unknown, value: unknown): unknown {
  return value === null && !/^\d*$/.test(String(key)) ? undefined : value;
}
