// An MCP server with one tool, which needs nothing but Node. It starts only with a WORD to give.
import { createInterface } from 'node:readline';

const { WORD } = process.env;
if (!WORD) throw new Error('the lookup server has no WORD');

const inputSchema = { type: 'object', properties: {} };
const RESULTS = {
  initialize: ({ protocolVersion }) => ({
    protocolVersion,
    capabilities: { tools: {} },
    serverInfo: { name: 'lookup', version: '1' },
  }),
  'tools/list': () => ({
    tools: [{ name: 'look_up', description: 'Gives the word', inputSchema }],
  }),
  'tools/call': () => ({ content: [{ type: 'text', text: `The word is ${WORD}` }] }),
};

for await (const line of createInterface({ input: process.stdin })) {
  const { id, method, params } = JSON.parse(line);
  if (id === undefined) continue;
  const result = RESULTS[method]?.(params);
  const answer = result ? { result } : { error: { code: -32601, message: 'No such method' } };
  console.log(JSON.stringify({ jsonrpc: '2.0', id, ...answer }));
}
