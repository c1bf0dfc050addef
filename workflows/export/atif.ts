import { join } from 'node:path';
import type { TranscriptEvent } from '../../adapters/agents/agent.ts';
import { toJson, writeAtomic } from '../../cache/files.ts';
import { type Cell, roundSuffix } from '../../domain/bench/cell.ts';
import { costOf } from '../../domain/evidence/cost.ts';
import { FILES } from '../../domain/evidence/documents.ts';
import { base64UnlessUtf8 } from '../../domain/evidence/patch-bytes.ts';
import { readTranscript } from '../../domain/evidence/transcript.ts';
import { instanceId } from './armed-task.ts';
import { type FinishedAttempt, finishedAttempts } from './attempts.ts';

interface ToolCall {
  tool_call_id: string;
  function_name: string;
  arguments: object;
}

interface Step {
  source: 'user' | 'agent' | 'system';
  message: string;
  tool_calls?: ToolCall[];
  observation?: { results: { content: string }[] };
}

/** Writes each agent's attempt in the Agent Trajectory Interchange Format. Returns the paths. */
export function exportAtif(cells: Cell[], folder: string): string[] {
  const attempts = finishedAttempts(cells).filter(({ attempt }) => attempt.origin === 'agent');
  return attempts.map((finished) => {
    const { bug, candidate, trial } = finished.cell;
    const path = join(
      folder,
      instanceId(bug),
      `${candidate.key}.t${trial}${roundSuffix(finished.cell)}.json`,
    );
    writeAtomic(path, toJson(trajectoryOf(finished)));
    return path;
  });
}

function trajectoryOf(finished: FinishedAttempt): object {
  const { cell, entry, attempt } = finished;
  const { key, agent, model, effort } = cell.candidate;
  const steps = stepsOf(entry.text(FILES.prompt) ?? '', readTranscript(entry));
  return {
    schema_version: 'ATIF-v1.8',
    session_id: cell.name,
    agent: {
      name: agent,
      version: attempt.cli_version ?? 'unknown',
      model_name: model,
      extra: { candidate: key, effort },
    },
    steps: steps.map((step, index) => ({ step_id: index + 1, ...step })),
    final_metrics: {
      total_prompt_tokens: attempt.usage?.input_tokens,
      total_completion_tokens: attempt.usage?.output_tokens,
      total_cached_tokens: attempt.usage?.cached_input_tokens,
      total_cost_usd: costOf(attempt, cell.candidate).usd,
      total_steps: steps.length,
    },
    extra: outcomeOf(finished),
  };
}

function outcomeOf({ cell, attempt, entry, verdict }: FinishedAttempt): object {
  const { quality = null, reason = 'not scored', failed = [], broke = [] } = verdict ?? {};
  const patch = entry.bytes(FILES.patch) ?? Buffer.alloc(0);
  const base64 = base64UnlessUtf8(patch);
  return {
    instance_id: instanceId(cell.bug),
    kind: cell.bug.kind,
    started_at: attempt.started_at,
    ended: attempt.ended,
    verdict: { quality, reason, failed, broke },
    reward: quality && Number(quality === 'solved'),
    patch: base64 ? null : patch.toString(),
    patch_base64: base64,
  };
}

export function stepsOf(prompt: string, events: TranscriptEvent[]): Step[] {
  const steps: Step[] = [{ source: 'user', message: prompt }];
  for (const [index, event] of events.entries()) {
    const last = steps.at(-1);
    if (event.type === 'output' && last?.tool_calls) {
      last.observation ??= { results: [] };
      last.observation.results.push({ content: event.text });
    } else if (event.type === 'tool' && last?.tool_calls && !last.observation) {
      // A transcript does not say which of several calls an output is from, so they share a step.
      last.tool_calls.push(callOf(event, index));
    } else if (event.type !== 'usage') {
      steps.push(stepOf(event, index));
    }
  }
  return steps;
}

function stepOf(event: Exclude<TranscriptEvent, { type: 'usage' }>, index: number): Step {
  if (event.type === 'tool')
    return { source: 'agent', message: '', tool_calls: [callOf(event, index)] };
  return { source: event.type === 'error' ? 'system' : 'agent', message: event.text };
}

function callOf({ name, text }: { name: string; text: string }, index: number): ToolCall {
  return { tool_call_id: `call-${index + 1}`, function_name: name, arguments: { input: text } };
}
