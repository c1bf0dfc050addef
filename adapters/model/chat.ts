import { type Conversation, type ModelApi, type Reply, type StreamEvent, textOf } from './reply.ts';

interface Request {
  model?: string;
  tools?: { function?: { name: string } }[];
  messages?: { role: string; content?: string | { text?: string }[] }[];
}

const STOPS = { 'output-limit': 'length', refusal: 'content_filter' };

/** OpenAI's Chat Completions API, which local servers speak. */
export const chat: ModelApi = { name: 'chat', path: /\/chat\/completions$/, read, events };

function read({ model, tools = [], messages = [] }: Request): Conversation {
  return {
    model,
    tools: tools.flatMap((tool) => tool.function?.name ?? []),
    results: messages.filter(({ role }) => role === 'tool').map(({ content }) => textOf(content)),
  };
}

function events(reply: Reply, asked?: string): StreamEvent[] {
  const { id, content, stop, model = asked } = reply;
  const { input, read: cached, output, reasoning = 0 } = reply.usage;
  const usage = {
    prompt_tokens: input + cached,
    prompt_tokens_details: { cached_tokens: cached },
    completion_tokens: output,
    completion_tokens_details: { reasoning_tokens: reasoning },
    total_tokens: input + cached + output,
  };
  const chunk = { id: `chatcmpl-${id}`, object: 'chat.completion.chunk', created: 0, model };
  const usualStop = typeof content === 'string' ? 'stop' : 'tool_calls';
  const last = { index: 0, delta: {}, finish_reason: stop ? STOPS[stop] : usualStop };
  return [
    { ...chunk, choices: [{ index: 0, delta: deltaOf(reply), finish_reason: null }] },
    { ...chunk, choices: [last] },
    { ...chunk, choices: [], usage },
    '[DONE]',
  ];
}

function deltaOf({ id, content }: Reply): object {
  if (typeof content === 'string') return { role: 'assistant', content };
  const called = { name: content.name, arguments: JSON.stringify(content.input) };
  const call = { index: 0, id: `call_${id}`, type: 'function', function: called };
  return { role: 'assistant', tool_calls: [call] };
}
