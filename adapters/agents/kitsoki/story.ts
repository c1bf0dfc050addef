import { statSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import type { Kind } from '../../../manifest/types.ts';
import { SNAPSHOT_BRANCH } from '../../git/snapshot.ts';
import type { AgentJob, Ending } from '../agent.ts';
import { endingOf, stopForError } from '../endings.ts';
import type { CallTool, StudioReply } from './studio.ts';

export const TRACE = 'trace.jsonl';

const MOST_TURNS = 25;
const POLL_MS = 1000;
const AGREEMENTS = ['accept', 'continue', 'confirm', 'proceed'];
const TERMINAL = /(^|\.)(done|finished)$|^__exit__/;

/** The story is made for bugs, and its agents read only the ticket's title. So that tells the kind. */
const OPENINGS: Record<Kind, string> = {
  fix: '',
  feature: 'Feature request: implement this change. To reproduce it, show that it is still missing',
};

export async function openSession(
  call: CallTool,
  job: AgentJob,
  story: string,
  harness: 'live' | 'replay',
): Promise<string> {
  const { id, kind, title, text, testCommand = '' } = job.ticket;
  const world = {
    ticket_id: id,
    ticket_title: [OPENINGS[kind], title, text].filter(Boolean).join(' — ').replace(/\s+/g, ' '),
    thread: join(job.inside.io, 'thread.md'),
    workdir: job.inside.workspace,
    workspace_id: '',
    feature_branch: kind,
    base_branch: SNAPSHOT_BRANCH,
    test_cmd: testCommand,
    bugfix_mode: 'full',
    implementation_mode: 'agent_task',
    judge_mode: 'llm',
    bf_autostart_attempted: true,
    escalate_low_value: true,
  };
  await call('studio.ping', {});
  const trace = join(job.inside.io, TRACE);
  const { handle } = await call('session.new', {
    story_path: story,
    harness,
    profile: job.profile,
    trace,
    initial_world: world,
  });
  if (!handle) throw new Error('session.new gave no handle');
  return handle;
}

/** An imported story's intents carry its alias, as in "bf__accept". */
export function offered(status: StudioReply, intent: string): string | undefined {
  return status.allowed_intents?.find((name) => name === intent || name.endsWith(`__${intent}`));
}

/** Starts the pipeline once, and then only agrees at its gates until it ends. */
export async function followStory(call: CallTool, job: AgentJob, handle: string): Promise<Ending> {
  const submit = (intent: string): Promise<StudioReply> =>
    call('session.submit', { handle, intent, async_after_ms: POLL_MS });
  let reply = await submit('full_pipeline');
  for (let turn = 0; turn < MOST_TURNS; turn += 1) {
    const status = reply.awaiting_operator ? reply : await settled(call, job, handle);
    if (status.awaiting_operator) {
      reply = await call('session.answer', { handle, ...answersTo(status.awaiting_operator) });
      continue;
    }
    if (status.exit || TERMINAL.test(status.state ?? ''))
      return { kind: 'finished', reason: `reached ${status.state}` };
    if (status.last_error) return endingOf(stopForError(status.last_error), status.last_error);
    const agreement = AGREEMENTS.map((name) => offered(status, name)).find(Boolean);
    if (!agreement) return { kind: 'finished', reason: `came to rest at ${status.state}` };
    reply = await submit(agreement);
  }
  return { kind: 'finished', reason: `took ${MOST_TURNS} turns` };
}

/**
 * Waits for a running turn. One whose trace has stopped growing has stalled. The time is counted in
 * polls, which stop while we are suspended.
 */
async function settled(call: CallTool, job: AgentJob, handle: string): Promise<StudioReply> {
  let last = { size: -1, quietMs: 0 };
  for (;;) {
    const status = await call('session.status', { handle });
    if (!status.running || status.awaiting_operator) return status;
    const size = statSync(join(job.host.io, TRACE), { throwIfNoEntry: false })?.size ?? 0;
    last = { size, quietMs: size === last.size ? last.quietMs + POLL_MS : 0 };
    if (last.quietMs >= (job.stallTimeoutMs ?? Infinity))
      throw new Error(`stalled at ${status.state}`);
    await sleep(POLL_MS);
  }
}

function answersTo({
  question_id,
  questions,
}: NonNullable<StudioReply['awaiting_operator']>): Record<string, unknown> {
  const answers = questions.map(({ question, options = [] }) => {
    const agreeing = options.find(({ label }) =>
      /^(yes|accept|continue|confirm|proceed)/i.test(label),
    );
    return [question, (agreeing ?? options[0])?.label ?? 'yes'];
  });
  return { question_id, answers: Object.fromEntries(answers) };
}
