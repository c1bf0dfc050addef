import { type Conversation, type ModelApi, type Reply, type StreamEvent, textOf } from './reply.ts';

interface Block {
  type: string;
  content?: string | { text?: string }[];
}

interface Request {
  model?: string;
  tools?: { name: string }[];
  messages?: { content: string | Block[] }[];
}

const STOPS = { 'output-limit': 'max_tokens', refusal: 'refusal' };

/** Anthropic's Messages API. */
export const anthropic: ModelApi = { name: 'anthropic', path: /\/messages$/, read, events };

function read({ model, tools = [], messages = [] }: Request): Conversation {
  const blocks = messages.flatMap(({ content }) => (typeof content === 'string' ? [] : content));
  const results = blocks.filter(({ type }) => type === 'tool_result');
  return {
    model,
    tools: tools.map(({ name }) => name),
    results: results.map(({ content }) => textOf(content)),
  };
}

function events(reply: Reply, asked?: string): StreamEvent[] {
  const { id, content, usage, stop, model = asked } = reply;
  const usualStop = typeof content === 'string' ? 'end_turn' : 'tool_use';
  const message = {
    id: `msg_${id}`,
    type: 'message',
    role: 'assistant',
    model,
    content: [],
    usage: {
      input_tokens: usage.input,
      cache_read_input_tokens: usage.read,
      cache_creation_input_tokens: 0,
      // As from the provider: the true count comes only with the last delta.
      output_tokens: 1,
    },
  };
  const { start, delta } = blockOf(reply);
  return [
    { type: 'message_start', message },
    { type: 'content_block_start', index: 0, content_block: start },
    { type: 'content_block_delta', index: 0, delta },
    { type: 'content_block_stop', index: 0 },
    {
      type: 'message_delta',
      delta: { stop_reason: stop ? STOPS[stop] : usualStop },
      usage: { output_tokens: usage.output },
    },
    { type: 'message_stop' },
  ];
}

function blockOf({ id, content }: Reply): { start: object; delta: object } {
  if (typeof content === 'string')
    return { start: { type: 'text', text: '' }, delta: { type: 'text_delta', text: content } };
  return {
    start: { type: 'tool_use', id: `toolu_${id}`, name: content.name, input: {} },
    delta: { type: 'input_json_delta', partial_json: JSON.stringify(content.input) },
  };
}
