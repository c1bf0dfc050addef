import { once } from 'node:events';
import { createServer } from 'node:http';
import { text } from 'node:stream/consumers';
import { apiOf, sendEvents } from '../../adapters/model/server.ts';

/** Uncached input, cache reads and output, for a call that uses a tool and a call that ends. */
const WORKING = { input: 100, read: 1000, output: 50, reasoning: 2 };
const ENDING = { input: 30, read: 1300, output: 7, reasoning: 2 };

const SUBTASK = 'Do the delegated part';

export function refusal(status, type, message, headers = {}) {
  return { status, headers, error: { type, message, code: status } };
}

export const DENIED = refusal(401, 'authentication_error', 'invalid key');
export const OVERLOADED = refusal(529, 'overloaded_error', 'Overloaded');

/** Google gives the delay in the message, and the others in a header. */
export function rateLimited(seconds) {
  const message = `Rate limit reached. Please retry in ${seconds}s.`;
  return refusal(429, 'rate_limit_error', message, { 'retry-after': String(seconds) });
}

export function shell({ tools }, command) {
  if (tools.includes('exec_command')) return { name: 'exec_command', input: { cmd: command } };
  const name = tools.find((tool) => /^(bash|shell|run_shell_command)$/i.test(tool));
  return { name, input: { command, description: 'Edit' } };
}

/** A script that runs one command, and then ends. */
export function runs(command) {
  return (turn) => (turn.results.length === 0 ? shell(turn, command) : 'Done.');
}

/** Like `runs`, but after the command the provider first gives each of these refusals. */
export function runsThrough(command, refusals) {
  const left = [...refusals];
  return (turn) => (turn.results.length === 0 ? shell(turn, command) : (left.shift() ?? 'Done.'));
}

/** A script that hands its work to a subagent, which follows `subscript`. */
export function delegates(subscript) {
  return (turn) => {
    if (!turn.body.includes('Adding two and three')) return subscript(turn);
    const name = turn.tools.find((tool) => /^(task|agent)$/i.test(tool));
    if (!name) return delegateInCodex(turn);
    if (turn.results.length > 0) return 'Done.';
    const input = { description: 'Part', prompt: SUBTASK, run_in_background: false };
    return {
      name,
      input: { ...input, subagent_type: name === 'task' ? 'general' : 'general-purpose' },
    };
  };
}

function delegateInCodex({ results }) {
  const namespace = 'multi_agent_v1';
  if (results.length === 0) return { namespace, name: 'spawn_agent', input: { message: SUBTASK } };
  if (results.length > 1) return 'Done.';
  const input = { targets: [JSON.parse(results[0]).agent_id], timeout_ms: 120_000 };
  return { namespace, name: 'wait_agent', input };
}

/**
 * Answers requests for a reply. A script takes the conversation, and gives words, a tool call, a
 * reply that has either as its `content`, an error or raw `events`. `requests` has each one, with the
 * usage of those that were answered.
 */
export function modelHandler(scriptOf, requests) {
  return (request, response, body) => {
    const api = request.method === 'POST' ? apiOf(request.url) : undefined;
    if (!api) return response.writeHead(404).end();
    const record = { url: request.url, headers: request.headers, body };
    const id = String(requests.push(record));
    const turn = { ...api.read(JSON.parse(body), request.url), ...record };
    const given = scriptOf(request)(turn);
    if (given.status) return refuse(response, given);
    if (given.events) return sendEvents(response, given.events);
    const reply = given.content === undefined ? { content: given } : given;
    const { content } = reply;
    record.usage = typeof content === 'string' ? ENDING : WORKING;
    const events = api.events({ ...reply, id, usage: record.usage }, turn.model);
    for (const { item } of events) if (item) item.namespace = content.namespace;
    sendEvents(response, events);
  };
}

function refuse(response, { status, headers, error }) {
  response.writeHead(status, { 'content-type': 'application/json', ...headers });
  response.end(JSON.stringify({ type: 'error', error }));
}

/** Speaks three providers' APIs. The first part of a request's path names its script. */
export async function modelServer(scripts) {
  const requests = [];
  const nameOf = ({ url }) => new URL(url, 'http://model').pathname.split('/')[1];
  const handle = modelHandler((request) => scripts[nameOf(request)], requests);
  const server = createServer(async (request, response) =>
    handle(request, response, await text(request)),
  );
  await once(server.listen(0, '127.0.0.1').unref(), 'listening');
  return {
    url: `http://127.0.0.1:${server.address().port}`,
    requestsTo: (name) => requests.filter((request) => nameOf(request) === name),
  };
}
