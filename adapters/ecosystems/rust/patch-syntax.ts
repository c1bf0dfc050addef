import type { PatchSyntax } from '../../syntax/patch-syntax.ts';
import { anyOf } from '../../text/regexp.ts';

export const rustPatches: PatchSyntax = {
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
