import { type Conversation, type ModelApi, type Reply, type StreamEvent, textOf } from './reply.ts';

/** A tool, or a namespace of tools. */
interface Tool {
  name?: string;
  tools?: Tool[];
}

interface Item {
  type?: string;
  output?: string | { text?: string }[];
  /** Some models are offered their tools in an item of the input. */
  tools?: Tool[];
}

interface Request {
  model?: string;
  tools?: Tool[];
  input?: string | Item[];
}

const STOPS = { 'output-limit': 'max_output_tokens', refusal: 'content_filter' };

/** OpenAI's Responses API. */
export const openai: ModelApi = { name: 'openai', path: /\/responses$/, read, events };

function read({ model, tools = [], input = [] }: Request): Conversation {
  const items = typeof input === 'string' ? [] : input;
  const offered = [...tools, ...items.flatMap((item) => item.tools ?? [])];
  const results = items.filter(({ type }) => type?.endsWith('_call_output'));
  return {
    model,
    tools: offered.flatMap(namesOf),
    results: results.map(({ output }) => textOf(output)),
  };
}

function namesOf({ name, tools }: Tool): string[] {
  if (tools) return tools.flatMap(namesOf);
  return name ? [name] : [];
}

function events(reply: Reply, asked?: string): StreamEvent[] {
  const { input, read: cached, output, reasoning = 0 } = reply.usage;
  const usage = {
    input_tokens: input + cached,
    input_tokens_details: { cached_tokens: cached },
    output_tokens: output,
    output_tokens_details: { reasoning_tokens: reasoning },
    total_tokens: input + cached + output,
  };
  const response = { id: `resp_${reply.id}`, created_at: 0, model: reply.model ?? asked };
  const end = reply.stop
    ? { status: 'incomplete', incomplete_details: { reason: STOPS[reply.stop] } }
    : { status: 'completed' };
  const item = itemOf(reply);
  return [
    { type: 'response.created', response },
    { type: 'response.output_item.added', output_index: 0, item },
    { type: 'response.output_item.done', output_index: 0, item },
    { type: `response.${end.status}`, response: { ...response, ...end, output: [item], usage } },
  ];
}

function itemOf({ id, content }: Reply): object {
  if (typeof content === 'string') {
    const parts = [{ type: 'output_text', text: content }];
    return { type: 'message', id: `msg_${id}`, role: 'assistant', content: parts };
  }
  const { name, input } = content;
  const call = { call_id: `call_${id}`, name, status: 'completed' };
  if (typeof input === 'string')
    return { ...call, type: 'custom_tool_call', id: `ctc_${id}`, input };
  return { ...call, type: 'function_call', id: `fc_${id}`, arguments: JSON.stringify(input) };
}
