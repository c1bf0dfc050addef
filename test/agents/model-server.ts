import { once } from 'node:events';
import { createServer } from 'node:http';
import { text } from 'node:stream/consumers';

/** Uncached input, cache reads and output, for the call that edits and the call that ends. */
export const CALLS = [
  { input: 100, read: 1000, output: 50 },
  { input: 30, read: 1300, output: 7 },
];

function anthropic(request, command, { input, read, output }) {
  const name = request.tools?.find((tool) => /^bash$/i.test(tool.name))?.name;
  const usage = {
    input_tokens: input,
    cache_read_input_tokens: read,
    cache_creation_input_tokens: 0,
    output_tokens: 1,
  };
  const message = {
    id: `msg_${input}`,
    type: 'message',
    role: 'assistant',
    model: request.model,
    content: [],
    usage,
  };
  const block = command
    ? { type: 'tool_use', id: 'toolu_1', name, input: {} }
    : { type: 'text', text: '' };
  const json = JSON.stringify({ command, description: 'Edit' });
  return [
    { type: 'message_start', message },
    { type: 'content_block_start', index: 0, content_block: block },
    {
      type: 'content_block_delta',
      index: 0,
      delta: command
        ? { type: 'input_json_delta', partial_json: json }
        : { type: 'text_delta', text: 'Done.' },
    },
    { type: 'content_block_stop', index: 0 },
    {
      type: 'message_delta',
      delta: { stop_reason: command ? 'tool_use' : 'end_turn' },
      usage: { output_tokens: output },
    },
    { type: 'message_stop' },
  ];
}

function openai(_, command, { input, read, output }) {
  const call = {
    type: 'function_call',
    name: 'exec_command',
    call_id: 'call_1',
    arguments: JSON.stringify({ cmd: command }),
  };
  const said = {
    type: 'message',
    role: 'assistant',
    content: [{ type: 'output_text', text: 'Done.' }],
  };
  const usage = {
    input_tokens: input + read,
    input_tokens_details: { cached_tokens: read },
    output_tokens: output,
    total_tokens: input + read + output,
  };
  return [
    { type: 'response.created', response: { id: `resp_${input}` } },
    { type: 'response.output_item.done', item: command ? call : said },
    { type: 'response.completed', response: { id: `resp_${input}`, usage } },
  ];
}

function google(_, command, { input, read, output }) {
  const part = command
    ? { functionCall: { name: 'run_shell_command', args: { command } } }
    : { text: 'Done.' };
  const counts = {
    promptTokenCount: input + read,
    cachedContentTokenCount: read,
    candidatesTokenCount: output - 2,
    thoughtsTokenCount: 2,
  };
  const candidates = [{ content: { role: 'model', parts: [part] }, finishReason: 'STOP' }];
  return [{ candidates, usageMetadata: { ...counts, totalTokenCount: input + read + output } }];
}

const ERRORS = {
  denied: [401, { type: 'authentication_error', message: 'invalid key', code: 401 }],
  quota: [
    429,
    { type: 'insufficient_quota', message: 'You exceeded your current quota', code: 429 },
  ],
  falters: [500, { type: 'api_error', message: 'Internal server error', code: 500 }],
};

/**
 * Speaks three providers' APIs. The first part of the path chooses the script: fixes, denied, quota
 * or falters.
 */
export async function modelServer(command) {
  const requests = [];
  const server = createServer(async (request, response) => {
    const body = await text(request);
    const script = new URL(request.url, 'http://model').pathname.split('/')[1];
    const api = request.url.includes('/messages')
      ? anthropic
      : request.url.includes('/responses')
        ? openai
        : google;
    const hasEdited = /"(tool_result|function_call_output|functionResponse)"/.test(body);
    if (request.method !== 'POST') return response.writeHead(404).end();
    requests.push({ script, url: request.url, body });
    if (ERRORS[script] && (script !== 'falters' || hasEdited)) {
      const [status, error] = ERRORS[script];
      return response
        .writeHead(status, { 'content-type': 'application/json' })
        .end(JSON.stringify({ type: 'error', error }));
    }
    const events = api(JSON.parse(body), hasEdited ? undefined : command, CALLS[hasEdited ? 1 : 0]);
    const frames = events.map(
      (event) => `${event.type ? `event: ${event.type}\n` : ''}data: ${JSON.stringify(event)}\n\n`,
    );
    response.writeHead(200, { 'content-type': 'text/event-stream' }).end(frames.join(''));
  });
  await once(server.listen(0, '127.0.0.1').unref(), 'listening');
  return { url: `http://127.0.0.1:${server.address().port}`, requests };
}
