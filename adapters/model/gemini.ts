import type { Conversation, ModelApi, Reply, StreamEvent } from './reply.ts';

interface Part {
  functionResponse?: { response?: object };
}

interface Request {
  tools?: { functionDeclarations?: { name: string }[] }[];
  contents?: { parts?: Part[] }[];
}

const STOPS = { 'output-limit': 'MAX_TOKENS', refusal: 'SAFETY' };

/** Google's Gemini API. */
export const gemini: ModelApi = { name: 'gemini', path: /:streamGenerateContent$/, read, events };

function read({ tools = [], contents = [] }: Request, url: string): Conversation {
  const declared = tools.flatMap(({ functionDeclarations = [] }) => functionDeclarations);
  const results = contents
    .flatMap(({ parts = [] }) => parts)
    .flatMap(({ functionResponse }) => functionResponse ?? []);
  return {
    model: url.match(/([^/]+):streamGenerateContent/)?.[1],
    tools: declared.map(({ name }) => name),
    results: results.map(({ response = {} }) => textIn(response)),
  };
}

/** Each client has its own names for the fields of a result. */
function textIn(response: object): string {
  const values: unknown[] = Object.values(response);
  return values.filter((value) => typeof value === 'string').join('\n');
}

function events({ content, usage, model, stop }: Reply, asked?: string): StreamEvent[] {
  const { input, read: cached, output, reasoning = 0 } = usage;
  const part =
    typeof content === 'string'
      ? { text: content }
      : { functionCall: { name: content.name, args: content.input } };
  const usageMetadata = {
    promptTokenCount: input + cached,
    cachedContentTokenCount: cached,
    candidatesTokenCount: output - reasoning,
    thoughtsTokenCount: reasoning,
    totalTokenCount: input + cached + output,
  };
  const finishReason = stop ? STOPS[stop] : 'STOP';
  const candidates = [{ content: { role: 'model', parts: [part] }, finishReason }];
  return [{ candidates, usageMetadata, modelVersion: model ?? asked }];
}
