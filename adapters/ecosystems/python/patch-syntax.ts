import type { PatchSyntax } from '../../syntax/patch-syntax.ts';
import { anyOf } from '../../text/regexp.ts';

export const pythonPatches: PatchSyntax = {
  nodes: {
    literals: ['string', 'integer', 'float'],
    wrappers: ['parenthesized_expression', 'tuple', 'list', 'set', 'union_pattern'],
    cases: ['case_pattern'],
    comparisons: ['comparison_operator'],
    arguments: 'argument_list',
  },
  prints: /(^|[\s:])(p?print|pprint\.pprint|traceback\.print_\w+)\(/,
  debugs: /(^|[\s;])(breakpoint|i?pdb\.set_trace)\(\)/,
  touchesTests: anyOf(
    /\bPYTEST_(CURRENT_TEST|VERSION)\b/,
    /['"](pytest|unittest)['"]\s+(not\s+)?in\s+sys\.(modules|argv)/,
    /\bsys\.modules(\.get\(|\[)['"](pytest|unittest)/,
    /\b(TestCase\.(assert|fail)\w*|pytest\.\w+)\s*=[^=]/,
    /^\s*(def pytest_\w+\(|(from|import) _pytest\b)/,
  ),
};
