import type { PatchSyntax } from '../../syntax/patch-syntax.ts';
import { anyOf } from '../../text/regexp.ts';

export const goPatches: PatchSyntax = {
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
