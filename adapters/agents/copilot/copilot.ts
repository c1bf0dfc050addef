import { join } from 'node:path';
import { textFile, writeFiles } from '../../system/folders.ts';
import { shellWords } from '../../text/shell.ts';
import { type Agent, flag } from '../agent.ts';
import { splitModel } from '../providers.ts';
import { providerNeeds, providerVariables } from './providers.ts';
import { CopilotReader } from './reader.ts';

const FLAGS = [
  '--output-format json --allow-all --no-ask-user --no-auto-update --no-remote-export',
  '--disable-builtin-mcps --disable-client-telemetry --excluded-tools=web_fetch,web_search',
].join(' ');

export const copilot: Agent = {
  name: 'copilot',
  package: '@github/copilot',
  metering: 'tokens',
  takesMcp: true,

  needs: async (settings) => ({ programs: ['copilot'], ...providerNeeds(settings) }),

  drive(job) {
    const servers = textFile(JSON.stringify({ mcpServers: job.mcp ?? {} }));
    writeFiles(job.host.home, new Map([['.copilot/mcp-config.json', servers]]));
    const chosen = ['--model', splitModel(job.model).id, ...flag('--reasoning-effort', job.effort)];
    return job.run({
      script: `exec copilot ${FLAGS} ${shellWords(chosen)}`,
      // With this it trusts the workspace, and reads its skills and settings.
      env: { ...providerVariables(job), COPILOT_ALLOW_ALL: 'true' },
      input: job.prompt,
    });
  },

  reader: ({ home }) => new CopilotReader(join(home, '.copilot/session-state')),
};
