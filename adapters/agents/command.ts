import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { readUntrusted } from '../system/folders.ts';
import type { Environment } from '../system/process.ts';
import { lastLines } from '../text/excerpt.ts';
import { parseJsonLine } from '../text/lines.ts';
import type { Agent, AgentJob, ModelCall, Usage } from './agent.ts';
import { callsOfUsage } from './calls.ts';

/** sysexits' "temporary failure", and the shell's "command not found". */
const BLOCKED_CODES = [75, 127];

/** How a shell or the sandbox reports SIGHUP, SIGINT, SIGKILL and SIGTERM. */
const KILLED_CODES = [129, 130, 137, 143];

/** Any program, run by `sh -c` in the workspace. Its output is the transcript. */
export const command: Agent = {
  name: 'command',
  metering: 'cost',
  needs: async () => ({ programs: [], hosts: [] }),

  drive(job) {
    writeFileSync(join(job.host.io, 'prompt.md'), job.prompt);
    const env = {
      BAKEOFF_PROMPT_FILE: join(job.inside.io, 'prompt.md'),
      BAKEOFF_USAGE_FILE: join(job.inside.io, 'usage.json'),
      ...settingVariables(job),
    };
    return job.run({ script: job.command ?? '', env, input: job.prompt });
  },

  reader: (host) => ({
    read: (text) => [{ type: 'output', text }],
    usage: () => usageIn(readUsageFile(host.io)),
    calls: () => callsIn(readUsageFile(host.io)),
    ending({ code, output }, changedFiles) {
      if (code === null || KILLED_CODES.includes(code))
        return { kind: 'interrupted', reason: 'ended by a signal' };
      const reason = `exit ${code}`;
      if (changedFiles || !BLOCKED_CODES.includes(code)) return { kind: 'finished', reason };
      return { kind: 'blocked', reason: lastLines(output, 1) || reason };
    },
  }),
};

/** How a candidate's settings reach a command of the user's own. */
export function settingVariables(job: AgentJob): Environment {
  return {
    BAKEOFF_MODEL: job.model,
    BAKEOFF_EFFORT: job.effort,
    BAKEOFF_BASE_URL: job.baseUrl,
    BAKEOFF_MAX_COST_USD: job.maxCostUsd?.toString(),
  };
}

type UsageFile = Record<string, unknown> | undefined;

function readUsageFile(io: string): UsageFile {
  return parseJsonLine(readUntrusted(join(io, 'usage.json'), 65_536) ?? '');
}

function callsIn(written: UsageFile): ModelCall[] {
  const model = typeof written?.model === 'string' ? written.model : undefined;
  return callsOfUsage(usageIn(written), model);
}

function usageIn(written: UsageFile): Usage | undefined {
  if (!written) return undefined;
  return {
    input_tokens: amount(written.input_tokens),
    cached_input_tokens: amount(written.cached_input_tokens) ?? 0,
    cache_write_tokens: amount(written.cache_write_tokens) ?? 0,
    output_tokens: amount(written.output_tokens),
    cost_usd: amount(written.cost_usd),
  };
}

function amount(value: unknown): number | null {
  return typeof value === 'number' && Number.isFinite(value) && value >= 0 ? value : null;
}
