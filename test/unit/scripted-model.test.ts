import assert from 'node:assert/strict';
import { test } from 'node:test';
import { startScriptedModel } from '../../adapters/model/server.ts';

const USAGE = { input: 1, read: 2, output: 3 };

const REQUESTS = {
  '/v1/messages?beta=true': {
    tools: [{ name: 'look' }],
    messages: [
      { content: 'Go.' },
      { content: [{ type: 'tool_result', content: [{ text: 'seen' }] }] },
    ],
  },
  '/v1/responses': {
    input: [
      { type: 'additional_tools', tools: [{ name: 'functions', tools: [{ name: 'look' }] }] },
      { type: 'custom_tool_call_output', output: 'seen' },
    ],
  },
  '/v1/chat/completions': {
    tools: [{ type: 'function', function: { name: 'look' } }],
    messages: [
      { role: 'user', content: 'Go.' },
      { role: 'tool', content: 'seen' },
    ],
  },
  '/v1beta/models/any:streamGenerateContent?alt=sse': {
    tools: [{ functionDeclarations: [{ name: 'look' }] }],
    contents: [
      { parts: [{ text: 'Go.' }, { functionResponse: { response: { output: 'seen' } } }] },
    ],
  },
};

async function start(t) {
  const model = await startScriptedModel(({ tools, results }) => ({
    id: '1',
    content: `${tools} gave ${results}`,
    usage: USAGE,
  }));
  t.after(() => model.close());
  return (path, body) => fetch(model.url + path, { method: 'POST', body });
}

for (const [path, request] of Object.entries(REQUESTS)) {
  test(`the script is given the tools and results of a request to ${path}`, async (t) => {
    const post = await start(t);
    const response = await post(path, JSON.stringify(request));
    assert.equal(response.headers.get('content-type'), 'text/event-stream');
    assert.match(await response.text(), /"(text|content)":"look gave seen"/);
  });
}

test('another path, or a body that is not JSON, is refused', async (t) => {
  const post = await start(t);
  assert.equal((await post('/v1/embeddings', '{}')).status, 404);
  assert.equal((await post('/v1/messages', '{')).status, 400);
});
