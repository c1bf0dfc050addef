import { acp } from './acp/acp.ts';
import type { Agent } from './agent.ts';
import { claudeCode } from './claude-code/claude-code.ts';
import { codex } from './codex/codex.ts';
import { command } from './command.ts';
import { copilot } from './copilot/copilot.ts';
import { gemini } from './gemini/gemini.ts';
import { kitsoki } from './kitsoki/kitsoki.ts';
import { opencode } from './opencode/opencode.ts';
import { pi } from './pi/pi.ts';

export const AGENTS: Agent[] = [
  claudeCode,
  codex,
  gemini,
  opencode,
  pi,
  copilot,
  kitsoki,
  acp,
  command,
];

/** Undefined for the controls and for `manual`, which start nothing. */
export function findAgent(name: string): Agent | undefined {
  return AGENTS.find((agent) => agent.name === name);
}

export function agentNamed(name: string): Agent {
  const agent = findAgent(name);
  if (!agent) throw new Error(`There is no agent "${name}".`);
  return agent;
}
