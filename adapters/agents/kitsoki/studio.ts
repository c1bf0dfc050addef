import { PassThrough } from 'node:stream';
import { Client } from '@modelcontextprotocol/sdk/client/index.js';
import { StdioServerTransport } from '@modelcontextprotocol/sdk/server/stdio.js';
import type { Command } from '../../sandbox/workspace.ts';
import type { Exit } from '../../system/process.ts';
import { lastLines } from '../../text/excerpt.ts';
import { parseJsonLine } from '../../text/lines.ts';
import type { AgentJob } from '../agent.ts';

export interface StudioReply {
  handle?: string;
  state?: string;
  running?: unknown;
  allowed_intents?: string[];
  last_error?: string;
  exit?: string;
  awaiting_operator?: {
    question_id: string;
    questions: { question: string; options?: { label: string }[] }[];
  };
}

export type CallTool = (tool: string, input: Record<string, unknown>) => Promise<StudioReply>;

/**
 * Starts the Studio server in the workspace, hands `talk` a way to call its tools, and then ends
 * it.
 */
export async function withStudio<Value>(
  job: AgentJob,
  command: Pick<Command, 'script' | 'env'>,
  talk: (call: CallTool) => Promise<Value>,
): Promise<{ exit: Exit; result: Value | Error }> {
  const [requests, replies] = [new PassThrough(), new PassThrough()];
  const stop = new AbortController();
  const server = job.run({
    ...command,
    input: requests,
    signal: stop.signal,
    onOutput: (chunk, stream) => stream === 'stdout' && replies.write(chunk),
  });
  const client = new Client({ name: 'bakeoff', version: '1' });
  const call: CallTool = async (name, input) => {
    const reply = await client.callTool({ name, arguments: input }, undefined, {
      timeout: job.stallTimeoutMs,
    });
    const text = (reply.content as { text?: string }[] | undefined)?.[0]?.text ?? '';
    if (reply.isError) throw new Error(`${name}: ${text}`);
    return (
      (reply.structuredContent as StudioReply | undefined) ?? parseJsonLine<StudioReply>(text) ?? {}
    );
  };
  // Despite its name, this transport is just JSON lines over any two streams. The client's own
  // would start a process.
  const talking = client
    .connect(new StdioServerTransport(replies, requests))
    .then(() => talk(call));
  const ended = server.then((exit) => new Error(`the server ended: ${lastLines(exit.output, 1)}`));
  const result = await Promise.race([talking.catch((error: Error) => error), ended]);
  await client.close();
  stop.abort();
  return { exit: await server, result };
}
