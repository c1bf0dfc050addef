import {
  type Document,
  isAlias,
  isMap,
  isNode,
  isScalar,
  isSeq,
  LineCounter,
  parseDocument,
  visit,
} from 'yaml';
import { InputError } from './input-error.ts';

export type Path = (string | number)[];

/**
 * Guards against a few anchors that expand to gigabytes, and leaves room for one shared by every
 * bug.
 */
const MAX_ALIASES = 100_000;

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

  constructor(
    text: string,
    readonly name: string,
  ) {
    const options = { lineCounter: this.lines, merge: true, prettyErrors: false };
    this.document = parseDocument(text.replace(/\r\n?/g, '\n'), options);
    const [error] = this.document.errors;
    if (error) throw this.syntaxError(error.pos[0], error.message);
    this.keepValuesAsWritten();
    try {
      this.data = this.document.toJS({ maxAliasCount: MAX_ALIASES, reviver: dropNulls });
    } catch (cause) {
      throw this.syntaxError(0, cause instanceof Error ? cause.message : String(cause));
    }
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

  /** To YAML, 0350e12 is a number. The schema turns text into a number where it wants one. */
  private keepValuesAsWritten(): void {
    const anchors = new Set<string>();
    visit(this.document, {
      Node: (_, node) => {
        if (isScalar(node) && typeof node.value === 'number') node.value = node.source;
        if (isAlias(node) && !anchors.has(node.source)) {
          throw this.syntaxError(node.range?.[0] ?? 0, `There is no anchor &${node.source} above`);
        }
        if (node.anchor) anchors.add(node.anchor);
      },
    });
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
