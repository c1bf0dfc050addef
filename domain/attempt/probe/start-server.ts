import { PassThrough } from 'node:stream';
import { Client } from '@modelcontextprotocol/sdk/client/index.js';
import { StdioServerTransport } from '@modelcontextprotocol/sdk/server/stdio.js';
import type { Command, Workspace } from '../../../adapters/sandbox/workspace.ts';
import { lastLines } from '../../../adapters/text/excerpt.ts';
import { UNCAUGHT_ERROR } from './result.ts';

const TIMEOUT_SECONDS = 60;

/** Starts an MCP server, and asks it for its tools. Undefined if it answers. */
export async function findStartFault(
  workspace: Workspace,
  command: Omit<Command, 'timeoutMs'> & { signal: AbortSignal },
): Promise<string | undefined> {
  const [requests, replies] = [new PassThrough(), new PassThrough()];
  const stop = new AbortController();
  const running = workspace.run({
    ...command,
    input: requests,
    timeoutMs: TIMEOUT_SECONDS * 1000,
    signal: AbortSignal.any([command.signal, stop.signal]),
    onOutput: (chunk, stream) => stream === 'stdout' && replies.write(chunk),
  });
  const ended = running.then(({ timedOut, output, code }) => {
    if (timedOut) return `no answer after ${TIMEOUT_SECONDS} seconds`;
    return output.match(UNCAUGHT_ERROR)?.[0] ?? (lastLines(output, 4) || `it exits with ${code}`);
  });
  const client = new Client({ name: 'bakeoff', version: '1' });
  // Despite its name, this transport is just JSON lines over any two streams.
  const answered = askForTools(client, new StdioServerTransport(replies, requests)).then(
    () => undefined,
    (error: Error) => error.message,
  );
  try {
    return await Promise.race([answered, ended]);
  } finally {
    await client.close();
    stop.abort();
    await running;
    command.signal.throwIfAborted();
  }
}

async function askForTools(client: Client, transport: StdioServerTransport): Promise<void> {
  // The process's own limit comes first, and says more.
  const options = { timeout: 2 * TIMEOUT_SECONDS * 1000 };
  await client.connect(transport, options);
  if (client.getServerCapabilities()?.tools) await client.listTools(undefined, options);
}
