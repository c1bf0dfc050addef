import type { Node } from '@vscode/tree-sitter-wasm';
import { childrenOf, fieldText } from './checks.ts';
import type { Edit } from './print-code.ts';
import { fieldsOf, nodesOf } from './syntax.ts';
import { ancestorsOf, holds, inFileOrder, type TestFile } from './test-file.ts';

/** Such as "app.use(…)" or "table[key] = …". */
const CHANGES_VARIABLE = /^(?:await )?(\w+)\s*[.[]/;

/**
 * What must be shown around a test's steps, since it gives them values: its decorators, its table, or
 * the loop that declares it. The edits take out its title and the tests beside it.
 */
export function findFrame(file: TestFile, test: Node): { node: Node; edits: Edit[] } | undefined {
  const { nodes, frameOf, titleOf, rowTitlesIn } = file.syntax.tests;
  const ancestors = ancestorsOf(test);
  const node = ancestors.findLast(({ type }) => nodes.loops.includes(type)) ?? frameOf?.(test);
  if (!node) return undefined;
  const siblings = nodesOf(node, nodes.blocks)
    .flatMap(childrenOf)
    .filter((statement) => file.holdsTest(statement) && !holds(statement, test));
  const title = titleOf?.(test) ?? test.childForFieldName('name');
  const untitled = title?.type.endsWith('string') ? '"example"' : 'example';
  const edits = [...siblings, ...(rowTitlesIn?.(node) ?? [])].map((one) => ({
    node: one,
    text: '',
  }));
  return { node, edits: title ? [...edits, { node: title, text: untitled }] : edits };
}

/** The hooks that run before a test, and the statements outside it that `shown` rests on. */
export function findSetUp(
  file: TestFile,
  test: Node,
  shown: Node[],
  isWanted: (statement: Node) => boolean,
): Node[] {
  const { nodes, setUp } = file.syntax.tests;
  const scopes = ancestorsOf(test).filter(
    ({ type, parent }) => !parent || nodes.blocks.includes(type) || nodes.scopes?.includes(type),
  );
  const around = scopes
    .flatMap(childrenOf)
    .filter((one) => isWanted(one) && !file.holdsTest(one) && !isImport(file, one))
    .filter((one) => !shown.some((other) => holds(other, one)));
  const owners = new Map(around.map((one) => [one, declaredBy(file, one)]));
  const declared = [...owners.values()].flat();
  for (const one of around) {
    const [, changed = ''] = one.text.match(CHANGES_VARIABLE) ?? [];
    if (declared.includes(changed)) owners.set(one, [changed]);
  }
  const found = new Set(around.filter(({ text }) => setUp?.test(text)));
  const pending = [...shown, ...found];
  for (const user of pending) {
    const used = file.namesIn(user);
    const more = around.filter(
      (one) => !found.has(one) && owners.get(one)?.some((name) => used.includes(name)),
    );
    for (const one of more) found.add(one);
    pending.push(...more);
  }
  return inFileOrder([...found]);
}

function isImport({ syntax }: TestFile, statement: Node): boolean {
  const hasFunction = nodesOf(statement, syntax.nodes.functions).length > 0;
  return !hasFunction && syntax.findImports(statement).length > 0;
}

/** The first name that it declares, and any that are declared along with it. */
function declaredBy({ syntax }: TestFile, statement: Node): string[] {
  const [first] = nodesOf(statement, syntax.nodes.declarations);
  const isInFunction = nodesOf(statement, syntax.nodes.functions).some(
    (node) => first && node.id !== first.id && holds(node, first),
  );
  if (!first || isInFunction) return [];
  return childrenOf(first.parent)
    .filter((node) => node.type === first.type && holds(statement, node))
    .flatMap((node) => {
      const names = fieldsOf(node, 'name').map(({ text }) => text);
      return names.length > 0 ? names : [fieldText(node, 'left')];
    });
}
