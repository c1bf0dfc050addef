import type { PatchSyntax } from '../../syntax/patch-syntax.ts';
import { anyOf } from '../../text/regexp.ts';

export const javaPatches: PatchSyntax = {
  nodes: {
    literals: ['string_literal', 'decimal_integer_literal', 'decimal_floating_point_literal'],
    wrappers: ['parenthesized_expression'],
    cases: ['switch_label'],
    comparisons: ['binary_expression'],
    arguments: 'argument_list',
  },
  prints: /\bSystem\.(out|err)\.print|\.printStackTrace\(\)/,
  debugs: /\bThread\.dumpStack\(\)/,
  touchesTests: anyOf(
    /"org\.(junit|testng)\b/,
    /"(surefire\.|org\.gradle\.test\.worker)/,
    /^package org\.(junit|opentest4j)\b/,
  ),
  runsItself: /^\s*@(\w*(Component|Configuration|Controller|Service|Repository))\b/m,
};
