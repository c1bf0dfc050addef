import type { TestSyntax } from '../../syntax/checks.ts';
import { argumentsOf, checkOfCall, childrenOf, fieldText } from '../../syntax/checks.ts';

export const javaTests: TestSyntax = {
  nodes: {
    blocks: ['block'],
    loops: ['for_statement', 'enhanced_for_statement'],
    lists: ['array_initializer'],
  },
  nameOf: (node) =>
    /@[\w.]*Test\b/.test(childrenOf(node)[0]?.text ?? '') ? fieldText(node, 'name') : undefined,

  readCheck(statement) {
    const [call] = statement.type === 'expression_statement' ? childrenOf(statement) : [];
    if (!call || !/^(\w+\.)*(assert|fail|verify)/.test(call.text)) return undefined;
    const [name, values] = [fieldText(call, 'name'), argumentsOf(call)];
    // JUnit 4 takes a message first and JUnit 5 last, so only a call without one is understood.
    const count = /Equals$/.test(name) ? 2 : 1;
    return values.length === count ? checkOfCall(name, values.reverse()) : {};
  },
};
