import type { Ending, Job, Reader } from '../../adapters/agents/agent.ts';
import { agentNamed } from '../../adapters/agents/index.ts';
import type { Capture } from '../../adapters/git/capture.ts';
import type { Exit } from '../../adapters/process.ts';
import { canonical } from '../../cache/digest.ts';
import type { Entry } from '../../cache/ledger.ts';
import type { Terms } from '../../pipeline/plan.ts';
import type { RunContext } from '../../pipeline/rule.ts';
import type { Finding } from '../audit/finding.ts';
import { sandboxOf } from '../bench/bench.ts';
import { contentsOf, readContents } from '../bench/candidates.ts';
import type { Cell } from '../bench/cell.ts';
import type { Result } from '../evidence/documents.ts';
import type { Facts } from '../inspect.ts';
import type { Layer } from '../install/layer.ts';
import { promptOf } from '../prepare/prompt.ts';
import { type Access, accessOf } from './access.ts';
import { Desk } from './desk.ts';
import { claimOf, closeEntry, NO_CHANGE, openEntry } from './record.ts';
import { Recorder } from './transcript.ts';

export interface Provisions {
  facts: Facts;
  findings: Finding[];
  layer: Layer;
  buildCache: Layer;
}

/** Runs an approved drive: claim, agent, patch, record. Once the claim is written, a crash loses nothing. */
export async function launch(
  cell: Cell,
  provisions: Provisions,
  context: RunContext & { approved: Terms },
): Promise<void> {
  const { candidate } = cell;
  const { facts, findings, layer } = provisions;
  const access = accessOf(candidate);
  const claim = claimOf(cell, facts, {
    origin: 'agent',
    isolation: (await sandboxOf(candidate.bench)).isolation,
    variables: Object.keys(access.env).filter((name) => access.env[name] !== undefined),
    install: layer.key,
    waivers: findings.filter(({ severity }) => severity === 'waived').map(({ name }) => name),
  });
  if (context.halted) {
    const result = { ended: 'pending', reason: `not started: ${context.halted}`, seconds: null, usage: null } as const;
    return closeEntry(openEntry(cell, claim, context.approved.attempt), claim, result, NO_CHANGE);
  }

  refuseIfOutdated(cell, context.approved);
  const desk = await Desk.set(cell, facts.baseline, [layer, provisions.buildCache], context.signal);
  const entry = openEntry(cell, claim, context.approved.attempt);
  const { result, capture } = await runAgent(cell, { desk, entry, access }, context.signal);
  closeEntry(entry, claim, result, capture);
  await desk.clear();
}

/** A long plan leaves time for things to change between its approval and a drive's turn. */
function refuseIfOutdated(cell: Cell, approved: Terms): void {
  const { candidate } = cell;
  if (candidate.bench.ledger.nextNumber(cell.name) !== approved.attempt) {
    throw new Error('Another bakeoff has driven this cell since the approval, so this one did not.');
  }
  if (canonical(readContents(candidate)) !== canonical(contentsOf(candidate))) {
    throw new Error(`The mount or files of ${candidate.key} changed after the approval. Run again for a new plan.`);
  }
}

async function runAgent(
  cell: Cell,
  { desk, entry, access }: { desk: Desk; entry: Entry; access: Access },
  signal: AbortSignal,
): Promise<{ result: Result; capture: Capture }> {
  const { bug, candidate } = cell;
  const { workspace } = desk;
  const agent = agentNamed(candidate.agent);
  const reader = agent.reader(workspace.host);
  const recorder = new Recorder(entry, reader, access.mask);
  const run: Job['run'] = (command) =>
    workspace.run({
      ...command,
      env: { ...bug.settings.env, ...access.env, ...command.env },
      mounts: [...access.mounts, ...(command.mounts ?? [])],
      bins: access.bins,
      online: candidate.network === 'open',
      timeoutMs: candidate.timeoutMs,
      signal,
      onOutput: (chunk, stream) => recorder.add(chunk, stream),
    });
  const job = { ...candidate, prompt: promptOf(bug), host: workspace.host, inside: workspace.inside, run };
  const exit = await agent.drive(job).finally(() => recorder.close());

  const capture = masked(await desk.capture(), access);
  const { kind, reason } = endingOf(exit, reader, capture, signal);
  const result: Result = {
    ended: kind === 'blocked' ? 'pending' : kind,
    reason: access.mask(reason),
    seconds: Math.round(exit.seconds),
    usage: reader.usage() ?? null,
    left_out: desk.changedDependencies(),
  };
  return { result, capture };
}

function endingOf(exit: Exit, reader: Reader, capture: Capture, signal: AbortSignal): Ending {
  if (exit.timedOut) return { kind: 'timeout', reason: 'reached its timeout' };
  if (signal.aborted && exit.code === null) return { kind: 'interrupted', reason: 'stopped by the operator' };
  return reader.ending(exit, !('patch' in capture) || capture.patch.length > 0);
}

/** latin1 keeps each byte as it is. */
export function masked(capture: Capture, access: Access): Capture {
  return 'patch' in capture ? { patch: Buffer.from(access.mask(capture.patch.toString('latin1')), 'latin1') } : capture;
}
