import { once } from 'node:events';
import { createServer, type IncomingMessage, type ServerResponse } from 'node:http';
import type { AddressInfo } from 'node:net';
import { json } from 'node:stream/consumers';
import { anthropic } from './anthropic.ts';
import { chat } from './chat.ts';
import { gemini } from './gemini.ts';
import { openai } from './openai.ts';
import type { Conversation, ModelApi, Reply, StreamEvent } from './reply.ts';

/** Chooses a reply from the conversation alone, so that a repeated request gets the same one. */
export type Script = (conversation: Conversation) => Reply;

export interface ScriptedModel {
  url: string;
  /** The hosts that it was asked to reach as a proxy. It reaches none. */
  refused: Set<string>;
  close(): Promise<void>;
}

/** Serves a script as a model, on loopback, in the API that each request's path names. */
export async function startScriptedModel(script: Script): Promise<ScriptedModel> {
  const server = createServer((request, response) => {
    answer(script, request, response).catch(() => response.writeHead(400).end());
  });
  const refused = new Set<string>();
  server.on('connect', (request, socket) => {
    refused.add(request.url ?? '');
    socket.on('error', () => socket.destroy());
    socket.end('HTTP/1.1 403 Forbidden\r\n\r\n', () => socket.destroy());
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  return {
    url: `http://127.0.0.1:${(server.address() as AddressInfo).port}`,
    refused,
    async close() {
      const closed = once(server.close(), 'close');
      server.closeAllConnections();
      await closed;
    },
  };
}

/** The API in which a request to this URL asks for a reply, if it does. */
export function apiOf(url: string): ModelApi | undefined {
  const { pathname } = new URL(url, 'http://model');
  return [anthropic, openai, chat, gemini].find(({ path }) => path.test(pathname));
}

/** Ends a response with these server-sent events. */
export function sendEvents(response: ServerResponse, events: StreamEvent[]): void {
  const frames = events.map((event) => {
    if (typeof event === 'string') return `data: ${event}\n\n`;
    const name = event.type ? `event: ${event.type}\n` : '';
    return `${name}data: ${JSON.stringify(event)}\n\n`;
  });
  response.writeHead(200, { 'content-type': 'text/event-stream' }).end(frames.join(''));
}

async function answer(
  script: Script,
  request: IncomingMessage,
  response: ServerResponse,
): Promise<void> {
  const { method, url = '' } = request;
  const api = method === 'POST' ? apiOf(url) : undefined;
  if (!api) {
    response.writeHead(404).end();
    return;
  }
  const conversation = api.read((await json(request)) as object, url);
  sendEvents(response, api.events(script(conversation), conversation.model));
}
