import { PassThrough, Readable, Writable } from 'node:stream';
import {
  type ClientContext,
  client,
  methods,
  ndJsonStream,
  PROTOCOL_VERSION,
  type RequestPermissionRequest,
  type RequestPermissionResponse,
} from '@agentclientprotocol/sdk';
import type { Environment, Exit } from '../../system/process.ts';
import type { AgentJob, Ending } from '../agent.ts';
import { sessionServers } from './mcp.ts';
import { applySettings, SettingError } from './settings.ts';

/**
 * Starts the agent, gives it the prompt, and ends it when its turn has ended. What it said, its
 * errors too, is in the recorded stream.
 */
export async function runSession(
  job: AgentJob,
  env: Environment,
): Promise<Exit & { ending?: Ending }> {
  const [requests, replies] = [new PassThrough(), new PassThrough()];
  const stop = new AbortController();
  const running = job.run({
    script: job.command ?? '',
    env,
    input: requests,
    signal: stop.signal,
    onOutput: (chunk, stream) => stream === 'stdout' && replies.write(chunk),
  });
  const stream = ndJsonStream(
    Writable.toWeb(requests),
    Readable.toWeb(replies) as ReadableStream<Uint8Array>,
  );
  const talking = client({ name: 'bakeoff' })
    .onRequest(methods.client.session.requestPermission, ({ params }) => allow(params))
    .onNotification(methods.client.session.update, () => {})
    .connectWith(stream, (agent) => prompt(agent, job))
    .catch((error: unknown) => error);
  const error = await Promise.race([talking, running.then(() => undefined)]).finally(() =>
    stop.abort(),
  );
  const exit = await running.finally(() => replies.end());
  return error instanceof SettingError
    ? { ...exit, ending: { kind: 'blocked', reason: error.message } }
    : exit;
}

/** It is offered no file or terminal of ours, so all that it does, it does inside its sandbox. */
async function prompt(agent: ClientContext, job: AgentJob): Promise<void> {
  const { initialize, session } = methods.agent;
  const { agentCapabilities } = await agent.request(initialize, {
    protocolVersion: PROTOCOL_VERSION,
    clientCapabilities: {},
  });
  const mcpServers = sessionServers(job.mcp, agentCapabilities?.mcpCapabilities);
  const opened = await agent.request(session.new, { cwd: job.inside.workspace, mcpServers });
  await applySettings(agent, opened, job);
  await agent.request(session.prompt, {
    sessionId: opened.sessionId,
    prompt: [{ type: 'text', text: job.prompt }],
  });
}

/** The sandbox decides what is possible, as it does for every other agent. */
function allow({ options }: RequestPermissionRequest): RequestPermissionResponse {
  const chosen =
    options.find(({ kind }) => kind === 'allow_once') ??
    options.find(({ kind }) => kind === 'allow_always');
  return {
    outcome: chosen ? { outcome: 'selected', optionId: chosen.optionId } : { outcome: 'cancelled' },
  };
}
