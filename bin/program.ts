import { Command } from 'commander';
import packageJson from '../package.json' with { type: 'json' };
import { enterBench } from './flags.ts';

interface Listing {
  heading: string;
  name: string;
  load(): Promise<Command>;
}

const GROUPS: Record<string, Record<string, Listing['load']>> = {
  'Start here:': {
    demo: async () => (await import('./commands/demo.ts')).demoCommand(),
    init: async () => (await import('./commands/init.ts')).initCommand(),
    mine: async () => (await import('./commands/mine.ts')).mineCommand(),
    review: async () => (await import('./commands/review.ts')).reviewCommand(),
    run: async () => (await import('./commands/run.ts')).runCommand(),
    status: async () => (await import('./commands/status.ts')).statusCommand(),
    show: async () => (await import('./commands/show.ts')).showCommand(),
    why: async () => (await import('./commands/why.ts')).whyCommand(),
    compare: async () => (await import('./commands/compare.ts')).compareCommand(),
    trend: async () => (await import('./commands/trend.ts')).trendCommand(),
  },
  'Before spending, and before publishing:': {
    smoke: async () => (await import('./commands/smoke.ts')).smokeCommand(),
    preflight: async () => (await import('./commands/preflight.ts')).preflightCommand(),
    readiness: async () => (await import('./commands/readiness.ts')).readinessCommand(),
    completion: async () => (await import('./commands/readiness.ts')).completionCommand(),
  },
  'One step, with all that it needs:': {
    clone: async () => (await import('./commands/steps.ts')).cloneCommand(),
    install: async () => (await import('./commands/steps.ts')).installCommand(),
    arm: async () => (await import('./commands/steps.ts')).armCommand(),
    prepare: async () => (await import('./commands/prepare.ts')).prepareCommand(),
    audit: async () => (await import('./commands/audit.ts')).auditCommand(),
    drive: async () => (await import('./commands/run.ts')).driveCommand(),
    score: async () => (await import('./commands/score.ts')).scoreCommand(),
    summarize: async () => (await import('./commands/summarize.ts')).summarizeCommand(),
  },
  'Housekeeping:': {
    export: async () => (await import('./commands/export.ts')).exportCommand(),
    capsules: async () => (await import('./commands/capsules.ts')).capsulesCommand(),
    pending: async () => (await import('./commands/pending.ts')).pendingCommand(),
    gc: async () => (await import('./commands/gc.ts')).gcCommand(),
    worker: async () => (await import('./commands/worker.ts')).workerCommand(),
  },
};

const WORDS = `
Words:
  oracle     a bug's hidden tests, which judge an agent's fix
  arm        prove that an oracle fails before the real fix (RED) and passes after it (GREEN)
  capsule    a bug that can run: its two commits, its ticket and its oracle
  candidate  an agent with its model and settings
  cell       one candidate's trial on one bug; to drive it is to run that agent
  round      a named repeat of the cells, to see whether an agent has changed`;

export async function program(args: string[]): Promise<Command> {
  const root = new Command('bakeoff')
    .description(`${packageJson.description}.\nNothing is spent without your approval.`)
    .version(packageJson.version)
    .option('-C <dir>', 'the bench: work as if started in this folder')
    .configureHelp({ showGlobalOptions: true })
    .addHelpText('after', WORDS)
    .exitOverride()
    .hook('preAction', () => enterBench(root.opts<{ C?: string }>().C));
  for (const { heading, load } of commandsFor(args))
    root.addCommand((await load()).copyInheritedSettings(root).helpGroup(heading));
  return root;
}

/** Loading every command would slow each one down, so only help and mistakes get them all. */
function commandsFor(args: string[]): Listing[] {
  const all = Object.entries(GROUPS).flatMap(([heading, commands]) =>
    Object.entries(commands).map(([name, load]) => ({ heading, name, load })),
  );
  const named = all.find(({ name }) => name === args[args[0] === '-C' ? 2 : 0]);
  return named ? [named] : all;
}
