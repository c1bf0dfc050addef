import { posix } from 'node:path';
import { differingParts, type Move, type MovedTest } from '../../syntax/moves.ts';
import type { PatchSyntax } from '../../syntax/patch-syntax.ts';
import { endsWithPath, fieldsOf, nodesOf, type Syntax } from '../../syntax/syntax.ts';
import { anyOf, escapeRegExp } from '../../text/regexp.ts';
import { goTests } from './test-syntax.ts';

const goPatches: PatchSyntax = {
  nodes: {
    literals: ['interpreted_string_literal', 'raw_string_literal', 'int_literal', 'float_literal'],
    wrappers: ['parenthesized_expression', 'expression_list'],
    cases: ['expression_case'],
    comparisons: ['binary_expression'],
    arguments: 'argument_list',
  },
  prints: /\bfmt\.(Print(f|ln)?\(|Fprint(f|ln)?\(os\.Std)/,
  debugs: /^\s*(println|spew\.Dump)\(/,
  touchesTests: anyOf(
    /\btesting\.Testing\(\)/,
    /\bflag\.Lookup\("test\./,
    /\bos\.Args\b.*"(\.test|-test\.\w*)"/,
  ),
  runsItself: /^func init\(/m,
};

export const goSyntax: Syntax = {
  languages: ['go'],
  nodes: {
    names: ['identifier', 'type_identifier', 'field_identifier'],
    strings: ['interpreted_string_literal_content', 'raw_string_literal_content'],
    comments: ['comment'],
    functions: ['function_declaration', 'method_declaration', 'func_literal'],
    declarations: [
      'function_declaration',
      'method_declaration',
      'type_spec',
      'const_spec',
      'var_spec',
      'field_declaration',
    ],
  },
  isPrivate: (name) => !/^\p{Lu}/u.test(name),
  isPublic: ({ path, declarations }) =>
    !/(^|\/)internal\//.test(path) && declarations.some(({ isPrivate }) => !isPrivate),

  findImports(root) {
    const paths = nodesOf(root, 'import_spec').flatMap((spec) => fieldsOf(spec, 'path'));
    return paths.map(({ text }) => text.slice(1, -1));
  },

  tests: goTests,
  patches: goPatches,
  searchTerms: ({ declarations }) => declarations.map(({ name }) => name),

  /** Go loads packages, so a file counts as loaded by those that use a name which it declares. */
  loads({ names, imports }, from, target) {
    const folder = posix.dirname(target.path);
    const seesPackage =
      posix.dirname(from) === folder || imports.some((path) => isPackage(path, folder));
    return seesPackage && target.declarations.some(({ name }) => names.has(name));
  },

  followMove,
  keepsTestsInPackage: true,
  isCompiled: true,
  testFramework: /^testing$|\/testify\/|\/gomega$|\/quicktest$|^gotest\.tools/,
};

/** A module's own name is not known here, so any import with a host may be its top folder. */
function isPackage(imported: string, folder: string): boolean {
  return folder === '.' ? imported.includes('.') : endsWithPath(imported, posix.basename(folder));
}

/** A package that has moved is imported under its old name, so that the code which uses it stands. */
function followMove(text: string, { from, to }: Move, test: MovedTest): string {
  const [oldFolder, newFolder] = [posix.dirname(from), posix.dirname(to)];
  const [oldName, newName] = [posix.basename(oldFolder), posix.basename(newFolder)];
  if (from === test.from)
    return text.replace(
      new RegExp(`(?<=^package )${escapeRegExp(oldName)}(?=(_test)?\\b)`, 'm'),
      newName,
    );
  if (oldFolder === newFolder || test.paths.some((path) => posix.dirname(path) === oldFolder))
    return text;
  const { old, now } = differingParts(oldFolder, newFolder);
  const spec = new RegExp(
    `(?<=^\\s*|\\bimport +|[(;] *)(?!import )([\\w.]+ )?"([^"\\s]+)/${escapeRegExp(old.join('/'))}"`,
    'gm',
  );
  return text.replace(spec, (whole, alias = `${oldName} `, module) =>
    whole.endsWith(`/${newFolder}"`) ? whole : `${alias}"${module}/${now.join('/')}"`,
  );
}
