export interface ToolCall {
  name: string;
  /** Text is for a tool that takes free-form input, which only OpenAI's API has. */
  input: object | string;
}

export interface ReplyUsage {
  /** Without the cache's. */
  input: number;
  /** Read from the cache. */
  read: number;
  /** With the reasoning. */
  output: number;
  reasoning?: number;
}

/** One turn of a model, in no provider's format. */
export interface Reply {
  /** Unique in the conversation. The ids of the message and of its call are made from it. */
  id: string;
  /** Words end the agent's turn. A call goes on with it. */
  content: string | ToolCall;
  usage: ReplyUsage;
  /** The model that the reply names. By default, the one that was asked for. */
  model?: string;
  /** Why it was cut short, if it was. */
  stop?: 'output-limit' | 'refusal';
}

/** What a script needs to know of a request, in no provider's format. */
export interface Conversation {
  model?: string;
  /** The names of the tools on offer. */
  tools: string[];
  /** What each tool call so far gave, in order. */
  results: string[];
}

/** Text is sent as it is. */
export type StreamEvent = { type?: string; [field: string]: unknown } | string;

/** A provider's streaming API. */
export interface ModelApi {
  name: 'anthropic' | 'openai' | 'chat' | 'gemini';
  /** Matches the path of a request for a reply. */
  path: RegExp;
  read(body: object, url: string): Conversation;
  /** `asked` is the model that was asked for. */
  events(reply: Reply, asked?: string): StreamEvent[];
}

/** A tool's result is text, or a list of parts that may each have some. */
export function textOf(content: string | { text?: string }[] = ''): string {
  return typeof content === 'string' ? content : content.map(({ text }) => text ?? '').join('\n');
}
