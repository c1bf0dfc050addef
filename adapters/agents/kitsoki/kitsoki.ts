import { existsSync, mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import { dirname, join, resolve } from 'node:path';
import { readUntrusted } from '../../system/folders.ts';
import type { Exit } from '../../system/process.ts';
import { parseJsonLine } from '../../text/lines.ts';
import { quote } from '../../text/shell.ts';
import type { Agent, AgentJob, AgentNeeds, AgentSettings } from '../agent.ts';
import { callsOfUsage } from '../calls.ts';
import { claudeCode, NO_MODEL_SWAPS } from '../claude-code/claude-code.ts';
import { codex } from '../codex/codex.ts';
import { endingOf } from '../endings.ts';
import type { Login } from '../login.ts';
import { followStory, offered, openSession, TRACE } from './story.ts';
import type { CallTool } from './studio.ts';
import { eventsIn, hasWorked, type TraceEvent, transcriptOf, usageIn } from './trace.ts';

const BACKENDS: Record<string, Agent> = { claude: claudeCode, codex };

const STORY = 'stories/bench-bugfix/app.yaml';

interface Profile {
  backend?: string;
  env?: Record<string, string>;
}

/**
 * Kitsoki's bugfix story, driven over Studio MCP by a fixed sequence of calls and no second model.
 */
export const kitsoki: Agent = {
  name: 'kitsoki',
  metering: 'cost',
  readsTicket: true,
  needs,

  async drive(job) {
    const { exit, result } = await runSession(job, 'live', (call, handle) =>
      followStory(call, job, handle),
    );
    const trace = readUntrusted(join(job.host.io, TRACE)) ?? '';
    job.record(trace);
    const ending = result instanceof Error ? endingOf('fault', result.message) : result;
    return {
      ...exit,
      ending: hasWorked(eventsIn(trace)) ? ending : { kind: 'blocked', reason: ending.reason },
    };
  },

  async rehearse(job) {
    const { result } = await runSession(job, 'replay', (call, handle) =>
      call('session.status', { handle }),
    );
    if (result instanceof Error) return result.message;
    return offered(result, 'full_pipeline')
      ? undefined
      : `${result.state} does not offer full_pipeline`;
  },

  reader: (host) => ({
    read: (lines) =>
      lines.split('\n').flatMap((line) => transcriptOf(parseJsonLine<TraceEvent>(line) ?? {})),
    usage: () => usageIn(readTrace(host.io)),
    calls: () => callsOfUsage(usageIn(readTrace(host.io))),
    hasSpoken: () => hasWorked(readTrace(host.io)),
    ending: (exit) => ({ kind: 'interrupted', reason: `exit ${exit.code}` }),
  }),
};

function readTrace(io: string): TraceEvent[] {
  return eventsIn(readUntrusted(join(io, TRACE)) ?? '');
}

/**
 * Its checkout holds the oracles, so of all that it gets only the stories, and what its profile's
 * backend needs.
 */
async function needs(settings: AgentSettings): Promise<AgentNeeds> {
  const root = findKitsokiRoot(settings);
  const bare = { programs: ['kitsoki'], hosts: [] };
  if (!root)
    return {
      ...bare,
      problems: [`there is no ${STORY} around it. Set kitsoki_root to a Kitsoki checkout.`],
    };
  const profile = await readProfile(root, settings.profile);
  if (!profile) {
    return {
      ...bare,
      problems: [
        `the profile ${settings.profile} is not configured. Add it to .kitsoki.local.yaml.`,
      ],
    };
  }
  const backend = await BACKENDS[profile.backend ?? 'claude']?.needs(settings);
  const values = Object.values(profile.env ?? {}).map(String);
  const variables = values.flatMap((value) =>
    [...value.matchAll(/\$\{?(\w+)/g)].map(([, name = '']) => name),
  );
  const addresses = values.filter((value) => /^https?:\/\//.test(value));
  return {
    programs: ['kitsoki', ...(backend?.programs ?? [])],
    hosts: addresses.length > 0 ? addresses : (backend?.hosts ?? []),
    login: variables.length > 0 ? undefined : loginOf(backend, addresses),
    variables,
    folders: [join(root, 'stories')],
  };
}

/** A profile's own address comes before one that the environment names. */
function loginOf(backend: AgentNeeds | undefined, addresses: string[]): Login | undefined {
  if (!backend?.login || addresses.length === 0) return backend?.login;
  const { keys, subscriptions, file } = backend.login;
  return { keys, subscriptions, file };
}

async function runSession<Value>(
  job: AgentJob,
  harness: 'live' | 'replay',
  talk: (call: CallTool, handle: string) => Promise<Value>,
): Promise<{ exit: Exit; result: Value | Error }> {
  const root = findKitsokiRoot(job) ?? '';
  const profiles = { [job.profile ?? '']: await readProfile(root, job.profile) };
  mkdirSync(join(job.host.io, 'kitsoki'));
  writeFileSync(
    join(job.host.io, 'kitsoki/.kitsoki.yaml'),
    JSON.stringify({ harness_profiles: profiles }),
  );
  writeFileSync(join(job.host.io, 'thread.md'), job.prompt);
  // The server insists on this script of its checkout. The story edits in place, and has no use for
  // it.
  mkdirSync(join(job.host.io, 'kitsoki/scripts'));
  writeFileSync(join(job.host.io, 'kitsoki/scripts/dev-workspace.sh'), '#!/bin/sh\nexit 1\n', {
    mode: 0o755,
  });
  const codexKey =
    job.env.OPENAI_API_KEY && !job.env.CODEX_API_KEY ? 'CODEX_API_KEY="$OPENAI_API_KEY" ' : '';
  const storiesFolder = quote(join(root, 'stories'));
  const studioFolder = quote(join(job.inside.io, 'kitsoki'));
  const serve = `${codexKey}IS_SANDBOX=1 exec kitsoki mcp --stories-dir ${storiesFolder}`;
  const script = `git checkout -q -b ${job.ticket.kind} && cd ${studioFolder} && ${serve}`;
  const { withStudio } = await import('./studio.ts');
  return withStudio(job, { script, env: NO_MODEL_SWAPS }, async (call) =>
    talk(call, await openSession(call, job, join(root, STORY), harness)),
  );
}

/** Kitsoki's checkout: the one that the candidate names, or the one that holds its file. */
function findKitsokiRoot({ folder, kitsokiRoot }: AgentSettings): string | undefined {
  let place = resolve(folder, kitsokiRoot ?? '.');
  while (!existsSync(join(place, STORY)) && !kitsokiRoot && place !== '/') place = dirname(place);
  return existsSync(join(place, STORY)) ? place : undefined;
}

/** The local file wins. */
async function readProfile(root: string, name = ''): Promise<Profile | undefined> {
  const { default: yaml } = await import('yaml');
  const files = ['.kitsoki.local.yaml', '.kitsoki.yaml']
    .map((file) => join(root, file))
    .filter(existsSync);
  const configs = files.map(
    (file) =>
      yaml.parse(readFileSync(file, 'utf8')) as {
        harness_profiles?: Record<string, Profile>;
      } | null,
  );
  return configs.map((config) => config?.harness_profiles?.[name]).find(Boolean);
}
