import { Command } from 'commander';
import packageJson from '../package.json' with { type: 'json' };
import { demoCommand } from './commands/demo.ts';
import { driveCommand } from './commands/drive.ts';
import { runCommand } from './commands/run.ts';
import { scoreCommand } from './commands/score.ts';
import { statusCommand } from './commands/status.ts';
import { summarizeCommand } from './commands/summarize.ts';
import { armCommand, auditCommand, cloneCommand, installCommand, prepareCommand } from './commands/targets.ts';
import { enterBench } from './flags.ts';

const GROUPS: Record<string, (() => Command)[]> = {
  'Start here:': [demoCommand, runCommand, statusCommand],
  'One step, with all that it needs:': [
    ...[cloneCommand, installCommand, armCommand, prepareCommand, auditCommand],
    ...[driveCommand, scoreCommand, summarizeCommand],
  ],
};

export function program(): Command {
  const root = new Command('bakeoff')
    .description(`${packageJson.description}.\nOnly "run" and "drive" can spend, and they ask first.`)
    .version(packageJson.version)
    .option('-C <dir>', 'the bench: work as if started in this folder')
    .configureHelp({ showGlobalOptions: true })
    .exitOverride()
    .hook('preAction', () => enterBench(root.opts<{ C?: string }>().C));
  for (const [heading, commands] of Object.entries(GROUPS)) {
    for (const command of commands) root.addCommand(command().copyInheritedSettings(root).helpGroup(heading));
  }
  return root;
}
