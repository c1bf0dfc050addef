import type {
  ErrorResponse,
  PromptResponse,
  SessionNotification,
  SessionUpdate,
  StopReason,
  ToolCallUpdate,
} from '@agentclientprotocol/sdk/unstable';
import type { TranscriptEvent, Usage } from '../agent.ts';
import { type ModelCall, StreamReader, sumOfCalls } from '../stream-reader.ts';
import { ChunkJoiner } from './pieces.ts';

/** A JSON-RPC message from the agent. */
interface Line {
  method?: string;
  params?: SessionNotification;
  result?: Partial<PromptResponse> | null;
  error?: ErrorResponse;
}

const LONGEST_OUTPUT = 2000;

export class AcpReader extends StreamReader<Line> {
  readonly pieces = new ChunkJoiner();
  private tokens: PromptResponse['usage'];
  private cost: number | null = null;

  usage(): Usage | undefined {
    const { tokens, cost } = this;
    if (!tokens)
      return cost === null
        ? undefined
        : { ...sumOfCalls([], cost), input_tokens: null, output_tokens: null };
    return sumOfCalls([callOf(tokens)], cost);
  }

  protected take({ method, params, result, error }: Line): TranscriptEvent[] {
    if (error)
      return this.fail(
        error.data ? `${error.message}: ${JSON.stringify(error.data)}` : error.message,
      );
    if (method === 'session/update' && params) return this.takeUpdate(params.update);
    if (!result?.stopReason) return [];
    this.tokens = result.usage;
    return this.takeStop(result.stopReason);
  }

  /** A refusal, or a limit of the agent's own, is how the agent did. */
  private takeStop(reason: StopReason): TranscriptEvent[] {
    if (reason === 'cancelled') return this.fail('the agent cancelled its turn');
    return this.finish(reason === 'end_turn' ? undefined : `the agent stopped: ${reason}`);
  }

  private takeUpdate(update: SessionUpdate): TranscriptEvent[] {
    switch (update.sessionUpdate) {
      case 'agent_message_chunk':
        return update.content.type === 'text'
          ? [{ type: 'message', text: update.content.text }]
          : [];
      case 'agent_thought_chunk':
        this.spoke = true;
        return [];
      case 'tool_call':
        return [{ type: 'tool', name: update.kind ?? 'other', text: update.title }];
      case 'tool_call_update':
        return update.status === 'completed' || update.status === 'failed' ? outputOf(update) : [];
      case 'usage_update':
        if (update.cost?.currency === 'USD') this.cost = update.cost.amount;
        return [];
      default:
        return [];
    }
  }
}

/**
 * Agents differ on whether the input includes the cache's tokens, and the output the thoughts. What
 * the total has beyond those two tells.
 */
function callOf(tokens: NonNullable<PromptResponse['usage']>): ModelCall {
  const { totalTokens, inputTokens, outputTokens } = tokens;
  const [read, write] = [tokens.cachedReadTokens ?? 0, tokens.cachedWriteTokens ?? 0];
  const thoughts = tokens.thoughtTokens ?? 0;
  const beyond = totalTokens - inputTokens - outputTokens;
  const isCacheApart = beyond === read + write || beyond === read + write + thoughts;
  const input = isCacheApart ? inputTokens : Math.max(0, inputTokens - read - write);
  const areThoughtsApart = beyond - (isCacheApart ? read + write : 0) >= thoughts;
  return { input, read, write, output: outputTokens + (areThoughtsApart ? thoughts : 0) };
}

function outputOf({ title, content }: ToolCallUpdate): TranscriptEvent[] {
  const texts = (content ?? []).flatMap((one) =>
    one.type === 'content' && one.content.type === 'text' ? one.content.text : [],
  );
  const text = [title ?? [], texts].flat().join('\n').slice(0, LONGEST_OUTPUT);
  return text ? [{ type: 'output', text }] : [];
}
