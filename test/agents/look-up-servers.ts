import { once } from 'node:events';
import { createServer } from 'node:http';
import { join } from 'node:path';
import { text } from 'node:stream/consumers';

/** The reply of an MCP server with one tool. It is also written into a program, so it stands alone. */
function answer({ id, method, params }, transport, hasToken) {
  const found = `Found by ${transport}, ${hasToken ? 'with' : 'without'} the token`;
  const result = {
    initialize: {
      protocolVersion: params?.protocolVersion,
      capabilities: { tools: {} },
      serverInfo: { name: 'look-up', version: '1' },
    },
    'tools/list': { tools: [{ name: 'look_up', inputSchema: { type: 'object', properties: {} } }] },
    'tools/call': { content: [{ type: 'text', text: found }] },
  }[method];
  const error = result ? undefined : { code: -32601, message: 'Method not found' };
  return JSON.stringify({ jsonrpc: '2.0', id, result, error });
}

const programFor = (token) => `import { createInterface } from 'node:readline';
const answer = ${answer};
for await (const line of createInterface({ input: process.stdin })) {
  const request = JSON.parse(line);
  const hasToken = process.env.TOKEN === ${JSON.stringify(token)};
  if (request.id !== undefined) console.log(answer(request, 'stdio', hasToken));
}`;

async function serve(token, request, response) {
  if (request.method !== 'POST') return response.writeHead(405).end();
  const message = JSON.parse(await text(request));
  if (message.id === undefined) return response.writeHead(202).end();
  response.writeHead(200, { 'content-type': 'application/json' });
  response.end(answer(message, 'http', request.headers['x-token'] === token));
}

/** A candidate's settings for two MCP servers, one a program and one an address, that want a token. */
export async function lookUpServers(bench, token) {
  const server = createServer((request, response) => serve(token, request, response));
  await once(server.listen(0, '127.0.0.1').unref(), 'listening');
  bench.write({ 'servers/docs.mjs': programFor(token) });
  bench.env = { ...bench.env, DOCS_TOKEN: token };
  const variable = `\${DOCS_TOKEN}`;
  const program = join(bench.folder, 'servers/docs.mjs');
  const url = `http://127.0.0.1:${server.address().port}/mcp`;
  return {
    mount: 'servers',
    mcp: {
      docs: { command: 'node', args: [program], env: { TOKEN: variable } },
      docs_site: { url, headers: { 'x-token': variable } },
    },
  };
}

export function eventsOf(bench, key, type) {
  const lines = bench.attempt(key, { file: 'transcript.jsonl' }).trim().split('\n');
  return lines.map((line) => JSON.parse(line)).filter((event) => event.type === type);
}
