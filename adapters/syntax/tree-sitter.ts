import { createRequire } from 'node:module';
import { fileURLToPath } from 'node:url';
import type { Language, Node, Parser } from '@vscode/tree-sitter-wasm';
import { languageOf } from './languages.ts';

/** Defined by the build, which copies the parser and its grammars beside the bundle. */
declare const BUNDLED: true | undefined;

type TreeSitter = { Parser: typeof Parser; Language: typeof Language };

const load = createRequire(import.meta.url);
const parsers = new Map<string, Promise<Parser>>();
let library: Promise<TreeSitter> | undefined;

/** Parses `text`, and hands `read` its tree, which is freed afterwards. */
export async function withSyntaxTree<Value>(
  grammar: string,
  text: string,
  read: (root: Node) => Value,
): Promise<Value> {
  const parser = parsers.get(grammar) ?? createParser(grammar);
  parsers.set(grammar, parser);
  const tree = (await parser).parse(text);
  if (!tree) throw new Error(`The ${grammar} parser gave no result.`);
  try {
    return read(tree.rootNode);
  } finally {
    tree.delete();
  }
}

/** The same, with the grammar of the file's language. */
export function withFileTree<Value>(
  path: string,
  text: string,
  read: (root: Node) => Value,
): Promise<Value> {
  return withSyntaxTree(languageOf(path)?.name ?? '', text, read);
}

async function createParser(grammar: string): Promise<Parser> {
  library ??= loadLibrary();
  const treeSitter = await library;
  const language = await treeSitter.Language.load(parserFile(`tree-sitter-${grammar}.wasm`));
  return new treeSitter.Parser().setLanguage(language);
}

async function loadLibrary(): Promise<TreeSitter> {
  const treeSitter = load(parserFile('tree-sitter.js')) as TreeSitter;
  await treeSitter.Parser.init();
  return treeSitter;
}

function parserFile(name: string): string {
  if (typeof BUNDLED === 'undefined') return load.resolve(`@vscode/tree-sitter-wasm/wasm/${name}`);
  return fileURLToPath(new URL(`./parser/${name}`, import.meta.url));
}
