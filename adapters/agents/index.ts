import type { Agent } from './agent.ts';
import { command } from './command.ts';

export const AGENTS: Agent[] = [command];

export function agentNamed(name: string): Agent {
  const agent = AGENTS.find((known) => known.name === name);
  if (!agent) throw new Error(`There is no agent "${name}".`);
  return agent;
}
