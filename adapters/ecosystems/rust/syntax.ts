import type { Node } from '@vscode/tree-sitter-wasm';
import { checkOfCall, childrenOf, fieldText, type TestSyntax } from '../../syntax/checks.ts';
import { differingParts, type Move } from '../../syntax/moves.ts';
import type { PatchSyntax } from '../../syntax/patch-syntax.ts';
import {
  type Doc,
  fieldsOf,
  fileStem,
  folderName,
  type InlineTest,
  nodesOf,
  type SourceFile,
  type Syntax,
} from '../../syntax/syntax.ts';
import { anyOf, escapeRegExp } from '../../text/regexp.ts';

const TEST_ATTRIBUTE = /^#!?\[(cfg\((all\((.*,)?)?test[,)]|(\w+::)*(test|rstest|test_case)[\](])/;

const rustPatches: PatchSyntax = {
  nodes: {
    literals: ['string_literal', 'raw_string_literal', 'integer_literal', 'float_literal'],
    wrappers: ['parenthesized_expression', 'or_pattern', 'tuple_pattern', 'tuple_expression'],
    cases: ['match_pattern'],
    comparisons: ['binary_expression'],
    arguments: 'arguments',
  },
  prints: /\be?print(ln)?!/,
  debugs: /\bdbg!/,
  touchesTests: anyOf(/\bcfg!\((not\()?test\)/, /\bmacro_rules!\s*assert(_eq|_ne)?\b/),
};

const rustTests: TestSyntax = {
  nodes: {
    blocks: ['block'],
    loops: ['for_expression'],
    lists: ['array_expression'],
    scopes: ['declaration_list'],
  },
  nameOf: (node) =>
    node.previousNamedSibling?.type === 'attribute_item' ? fieldText(node, 'name') : undefined,

  readCheck(statement) {
    const [call] = statement.type === 'macro_invocation' ? [statement] : childrenOf(statement);
    const name = fieldText(call, 'macro');
    if (!call || !name.startsWith('assert')) return undefined;
    const values = splitArguments(childrenOf(call).at(-1));
    const isExpectedFirst =
      name === 'assert_eq' && /^([\d"'[-]|Some\(|Ok\(|Err\(|None$)/.test(values[0] ?? '');
    return checkOfCall(name, isExpectedFirst ? values.slice(0, 2).reverse() : values);
  },
};

export const rustSyntax: Syntax = {
  languages: ['rust'],
  nodes: {
    names: ['identifier', 'type_identifier', 'field_identifier', 'shorthand_field_identifier'],
    strings: ['string_content'],
    comments: ['line_comment', 'block_comment'],
    functions: ['function_item'],
    declarations: [
      'function_item',
      'struct_item',
      'enum_item',
      'enum_variant',
      'trait_item',
      'type_item',
      'const_item',
      'static_item',
      'field_declaration',
      'macro_definition',
    ],
  },
  isPrivate(_, { type, text, parent }) {
    const block = parent?.parent;
    const isOfTrait = block?.type === 'trait_item' || Boolean(block?.childForFieldName('trait'));
    return type !== 'enum_variant' && !isOfTrait && !/^pub\s/.test(text);
  },
  isCompiled: true,
  findImports: () => [],
  findInlineTests,
  doctests: { marker: '```', findDocs: (root) => findDocs(root, '') },
  findModuleNames,
  tests: rustTests,
  patches: rustPatches,
  searchTerms: ({ path }) => [moduleName(path)],
  followMove,
  loads: ({ names }, _, { path }) => names.has(moduleName(path)),
};

/** A "pub mod" is not among them, since it gives the module to the crate's users. */
function findModuleNames(root: Node): Node[] {
  const modules = nodesOf(root, 'mod_item').filter(({ text }) => !/^pub\s/.test(text));
  return modules.flatMap((item) => fieldsOf(item, 'name'));
}

function moduleName(path: string): string {
  return fileStem(path) === 'mod' ? folderName(path) : fileStem(path);
}

function followMove(text: string, { from, to }: Move): string {
  const modulePath = (path: string): string => path.replace(/(\/mod)?\.rs$/, '');
  const { old, now } = differingParts(modulePath(from), modulePath(to));
  // A module that keeps its name is still known by it, once it has been imported.
  const start = old.at(-1) === now.at(-1) ? `(?<=::)(?<!\\b${now.at(-2) ?? '/'}::)` : '\\b';
  const path = new RegExp(`${start}${escapeRegExp(old.join('::'))}(?=::|(?<=::\\w+)(;| as ))`, 'g');
  return text.replace(path, now.join('::'));
}

/** The items under #[cfg(test)] or #[test]: at the top, and in modules and impl blocks. */
function findInlineTests(root: Node): Pick<SourceFile, 'inlineTests' | 'scopeEnds'> {
  const found = { inlineTests: [] as InlineTest[], scopeEnds: new Map<string, number>() };
  const inner = root.namedChildren.filter((node) => node?.type === 'inner_attribute_item');
  if (inner.some(isTestAttribute))
    found.inlineTests.push({ start: 0, end: root.endIndex, scope: '' });
  else visit(root, '');
  return found;

  function visit(block: Node, scope: string): void {
    for (const { item, attributes } of itemsIn(block)) {
      const body = item.childForFieldName('body');
      if (attributes.some(isTestAttribute)) {
        found.inlineTests.push({
          start: (attributes[0] ?? item).startIndex,
          end: item.endIndex,
          scope,
        });
      } else if (body?.type === 'declaration_list') {
        const innerScope = scope + headingOf(item);
        found.scopeEnds.set(innerScope, body.endIndex - 1);
        visit(body, innerScope);
      }
    }
  }
}

/** A block's own documentation, and that of the items in it at any depth. */
function findDocs(block: Node, scope: string): Doc[] {
  const inner = block.namedChildren.filter((node) => node?.childForFieldName('inner')) as Node[];
  const ofItems = itemsIn(block).flatMap(({ item, attributes }) => {
    const name = scope + headingOf(item);
    const comments = attributes.filter(({ type }) => type.endsWith('comment'));
    const body = item.childForFieldName('body');
    const within = body?.type === 'declaration_list' ? findDocs(body, name) : [];
    return [docOf(name, comments, item.startIndex), ...within];
  });
  return [docOf(`${scope}!`, inner, scope === '' ? 0 : block.startIndex + 1), ...ofItems];
}

function docOf(item: string, comments: Node[], place: number): Doc {
  const [start, end] = [comments[0]?.startIndex ?? place, comments.at(-1)?.endIndex ?? place];
  return { item, start, end, separator: '' };
}

/** Each item of a block, with the attributes and doc comments above it. */
function itemsIn(block: Node): { item: Node; attributes: Node[] }[] {
  const items: { item: Node; attributes: Node[] }[] = [];
  let attributes: Node[] = [];
  for (const node of block.namedChildren.filter((child) => child !== null)) {
    if (node.type === 'attribute_item' || node.childForFieldName('outer')) attributes.push(node);
    else if (!node.type.endsWith('comment')) {
      items.push({ item: node, attributes });
      attributes = [];
    }
  }
  return items;
}

function isTestAttribute(node: Node | null): boolean {
  return TEST_ATTRIBUTE.test(node?.text.replace(/\s/g, '') ?? '');
}

function headingOf(item: Node): string {
  const parts = ['name', 'trait', 'type'].map((field) => item.childForFieldName(field)?.text);
  return `${item.type} ${parts.join(' ')}/`;
}

/** A macro's arguments are bare tokens, in which only brackets nest. */
function splitArguments(tokens: Node | undefined): string[] {
  if (!tokens) return [];
  const marks = tokens.children.filter(
    (token, index, all) => token?.type === ',' || index % (all.length - 1) === 0,
  );
  const offsets = marks.map((mark) => (mark?.startIndex ?? 0) - tokens.startIndex);
  return offsets
    .slice(1)
    .map((end, index) => tokens.text.slice((offsets[index] ?? 0) + 1, end).trim());
}
