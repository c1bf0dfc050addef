// `opencode run` prints only its main conversation. This plugin, for OpenCode 1, adds its subagents'
// steps to that stream, in the same form. It also tells of retries, MCP servers and who answered.
import { watchModel } from './served-model.mjs';

const subagents = new Set();

function lineOfPart(part) {
  if (!subagents.has(part.sessionID)) return undefined;
  if (part.type === 'step-finish') return { type: 'step_finish', part, aside: true };
  if (part.type === 'text' && part.time?.end) return { type: 'text', part };
  const hasEnded = part.type === 'tool' && ['completed', 'error'].includes(part.state.status);
  return hasEnded ? { type: 'tool_use', part } : undefined;
}

function lineOfStatus({ type, message, next }) {
  return type === 'retry' ? { type, cause: message, delayMs: next - Date.now() } : undefined;
}

function lineOf({ type, properties }) {
  if (type === 'session.status') return lineOfStatus(properties.status);
  if (type === 'session.created' && properties.info.parentID) subagents.add(properties.info.id);
  return type === 'message.part.updated' ? lineOfPart(properties.part) : undefined;
}

function print(line) {
  if (line) process.stdout.write(`${JSON.stringify(line)}\n`);
}

/** No hook is given a provider's response. A request to a model has its session in a header. */
function watchRequests() {
  const original = globalThis.fetch;
  const watching = async (url, options) => {
    const headers = new Headers(options?.headers);
    const sessionID = headers.get('x-session-id') ?? headers.get('x-opencode-session');
    const response = await original(url, options);
    if (!sessionID) return response;
    return watchModel(response, (model) => print({ type: 'served', sessionID, model }));
  };
  globalThis.fetch = Object.assign(watching, original);
}

export async function report() {
  watchRequests();
  return {
    config: async ({ mcp = {} }) => print({ type: 'servers', names: Object.keys(mcp) }),
    event: async ({ event }) => print(lineOf(event)),
  };
}
