import { Command } from 'commander';
import packageJson from '../package.json' with { type: 'json' };
import { auditCommand } from './commands/audit.ts';
import { capsulesCommand } from './commands/capsules.ts';
import { compareCommand } from './commands/compare.ts';
import { demoCommand } from './commands/demo.ts';
import { exportCommand } from './commands/export.ts';
import { gcCommand } from './commands/gc.ts';
import { initCommand } from './commands/init.ts';
import { mineCommand } from './commands/mine.ts';
import { pendingCommand } from './commands/pending.ts';
import { preflightCommand } from './commands/preflight.ts';
import { prepareCommand } from './commands/prepare.ts';
import { completionCommand, readinessCommand } from './commands/readiness.ts';
import { reviewCommand } from './commands/review.ts';
import { driveCommand, runCommand } from './commands/run.ts';
import { scoreCommand } from './commands/score.ts';
import { showCommand } from './commands/show.ts';
import { smokeCommand } from './commands/smoke.ts';
import { statusCommand } from './commands/status.ts';
import { armCommand, cloneCommand, installCommand } from './commands/steps.ts';
import { summarizeCommand } from './commands/summarize.ts';
import { workerCommand } from './commands/worker.ts';
import { enterBench } from './flags.ts';

const GROUPS: Record<string, (() => Command)[]> = {
  'Start here:': [
    demoCommand,
    initCommand,
    mineCommand,
    reviewCommand,
    runCommand,
    statusCommand,
    showCommand,
    compareCommand,
  ],
  'Before spending, and before publishing:': [
    smokeCommand,
    preflightCommand,
    readinessCommand,
    completionCommand,
  ],
  'One step, with all that it needs:': [
    cloneCommand,
    installCommand,
    armCommand,
    prepareCommand,
    auditCommand,
    driveCommand,
    scoreCommand,
    summarizeCommand,
  ],
  'Housekeeping:': [exportCommand, capsulesCommand, pendingCommand, gcCommand, workerCommand],
};

const WORDS = `
Words:
  oracle     a bug's hidden tests, which judge an agent's fix
  arm        prove that an oracle fails before the real fix (RED) and passes after it (GREEN)
  capsule    a bug that can run: its two commits, its ticket and its oracle
  candidate  an agent with its model and settings
  cell       one candidate's trial on one bug; to drive it is to run that agent`;

export function program(): Command {
  const root = new Command('bakeoff')
    .description(`${packageJson.description}.\nNothing is spent without your approval.`)
    .version(packageJson.version)
    .option('-C <dir>', 'the bench: work as if started in this folder')
    .configureHelp({ showGlobalOptions: true })
    .addHelpText('after', WORDS)
    .exitOverride()
    .hook('preAction', () => enterBench(root.opts<{ C?: string }>().C));
  for (const [heading, commands] of Object.entries(GROUPS)) {
    for (const command of commands)
      root.addCommand(command().copyInheritedSettings(root).helpGroup(heading));
  }
  return root;
}
