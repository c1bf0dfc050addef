import type { PatchSyntax } from '../../syntax/patch-syntax.ts';
import { anyOf } from '../../text/regexp.ts';

export const javascriptPatches: PatchSyntax = {
  nodes: {
    literals: ['string', 'number'],
    wrappers: ['parenthesized_expression', 'array'],
    cases: ['switch_case'],
    comparisons: ['binary_expression'],
    arguments: 'arguments',
  },
  prints: /\b(console\.(log|debug|dir|trace|table)|process\.stdout\.write)\(/,
  debugs: /^\s*debugger\b/,
  touchesTests: anyOf(
    /\bNODE_ENV\s*[!=]==?\s*['"]test['"]/,
    /\benv(\.|\[['"])(JEST_WORKER_ID|VITEST\w*|NODE_TEST_CONTEXT|MOCHA_WORKER_ID|AVA_PATH)\b/,
    /\btypeof\s+(global(This)?\.)?(jest|vi|describe|it|expect)\s*[!=]==?/,
    /\bglobal(This)?\.(expect|assert|describe|it|test)\s*=[^=]/,
    /(\bassert|require\(['"](node:)?assert(\/strict)?['"]\))\.\w+\s*=[^=]/,
    /\b(argv|execArgv|stack)\b.*(mocha|jest|vitest|\.test\.|\.spec\.|--test)/,
  ),
};
