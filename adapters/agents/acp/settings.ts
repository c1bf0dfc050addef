import {
  type ClientContext,
  methods,
  type NewSessionResponse,
  type SessionConfigOption,
  type SetSessionConfigOptionRequest,
} from '@agentclientprotocol/sdk';
import { suggest } from '../../../manifest/nearest.ts';
import type { AgentSettings } from '../agent.ts';

/** The agent would run with other settings than the candidate names. */
export class SettingError extends Error {}

const SETTINGS = [
  { name: 'model', category: 'model', variable: 'BAKEOFF_MODEL' },
  { name: 'effort', category: 'thought_level', variable: 'BAKEOFF_EFFORT' },
] as const;

/** Chooses the model and effort among the session's options, unless the command passes them. */
export async function applySettings(
  agent: ClientContext,
  { sessionId, configOptions }: NewSessionResponse,
  settings: AgentSettings,
): Promise<void> {
  let offered = configOptions ?? [];
  for (const { name, category, variable } of SETTINGS) {
    const value = settings[name];
    if (!value || settings.command?.includes(variable)) continue;
    const option = offered.find(
      (one) => one.category === category && valuesOf(one).includes(value),
    );
    if (!option) {
      const choices = offered.filter((one) => one.category === category).flatMap(valuesOf);
      const choose = choices.length > 0 ? `${suggest(value, choices)} Or pass` : 'Pass';
      const remedy = `${choose} it in the command as "$${variable}"`;
      throw new SettingError(`the agent offers no ${name} "${value}". ${remedy}`);
    }
    const request: SetSessionConfigOptionRequest = { sessionId, configId: option.id, value };
    // The efforts on offer depend on the model.
    offered = (await agent.request(methods.agent.session.setConfigOption, request)).configOptions;
  }
}

function valuesOf(option: SessionConfigOption): string[] {
  if (option.type !== 'select') return [];
  return option.options
    .flatMap((one) => ('group' in one ? one.options : [one]))
    .map(({ value }) => value);
}
