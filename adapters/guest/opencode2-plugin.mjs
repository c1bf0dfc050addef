// For OpenCode 2, what opencode-plugin.mjs is for 1. It runs in opencode's server, of whose output
// only stderr is passed on.
import { setTimeout as sleep } from 'node:timers/promises';
import { watchModel } from './served-model.mjs';

/** A server's tools are listed a moment after it has connected, but it may have none. */
const TOOLS_PATIENCE_MS = 10_000;

const subagents = new Set();
/** The subagents' tool calls, by id. */
const calls = new Map();

function print(line) {
  if (line) process.stderr.write(`${JSON.stringify(line)}\n`);
}

function stepOf({ sessionID, cost = 0, tokens }) {
  return tokens && { type: 'step_finish', part: { sessionID, cost, tokens }, aside: true };
}

function toolUseOf({ id, content = [], metadata, error }) {
  const { name, input = {} } = calls.get(id) ?? {};
  const output = content.map(({ text }) => text ?? '').join('\n');
  const state = { input, output, error: error?.message, metadata: { metadata } };
  return { type: 'tool_use', part: { tool: name, state } };
}

function lineOfSubagent(type, data) {
  if (type === 'session.step.ended' || type === 'session.step.failed') return stepOf(data);
  if (type === 'session.text.ended') return { type: 'text', part: { text: data.text } };
  if (type === 'session.tool.success' || type === 'session.tool.failed') return toolUseOf(data);
  if (type === 'session.tool.input.started' || type === 'session.tool.called')
    calls.set(data.id, { ...calls.get(data.id), ...data });
  return undefined;
}

function lineOf({ type, data }) {
  if (type === 'session.retry.scheduled') {
    const { message, status } = data.error;
    return { type: 'retry', cause: message, status, delayMs: data.at - Date.now() };
  }
  // What it spends on titles and on compacting a conversation.
  if (type === 'session.usage.recorded') return stepOf(data);
  if (type === 'session.created' && data.parentID) subagents.add(data.sessionID);
  return subagents.has(data?.sessionID) ? lineOfSubagent(type, data) : undefined;
}

async function printEvents(context) {
  for await (const event of context.event.subscribe()) print(lineOf(event));
}

async function waitUntil(isReady, patienceMs = Infinity) {
  const end = Date.now() + patienceMs;
  while (!(await isReady()) && Date.now() < end) await sleep(50);
}

/** It would ask the model at once, without the tools of a server that is still starting. */
async function waitForServers({ mcp, tool }) {
  const namesOf = async (wanted) => {
    const { data: servers } = await mcp.list();
    return servers.filter(({ status }) => status.status === wanted).map(({ name }) => name);
  };
  await waitUntil(async () => (await namesOf('pending')).length === 0);
  const names = await namesOf('connected');
  print({ type: 'servers', names });
  const prefixes = names.map((name) => `${name.replace(/[^\w-]/g, '_')}_`);
  await waitUntil(async () => {
    const ids = (await tool.list()).map(({ id, name }) => id ?? name);
    return prefixes.every((prefix) => ids.some((id) => id.startsWith(prefix)));
  }, TOOLS_PATIENCE_MS);
}

export default {
  id: 'bakeoff',
  async setup(context) {
    printEvents(context).catch(console.error);
    await context.session.hook('prompt', () => waitForServers(context));
    await context.session.hook('http.response', (exchange) => {
      const tell = (model) => print({ type: 'served', sessionID: exchange.sessionID, model });
      exchange.response = watchModel(exchange.response, tell);
    });
  },
};
