import { existsSync } from 'node:fs';
import { basename, dirname, join, relative, resolve } from 'node:path';
import { stringify } from 'yaml';
import { lastLines } from '../../adapters/excerpt.ts';
import { isUrl } from '../../adapters/git/mirror.ts';
import { findProgram } from '../../adapters/toolchains.ts';
import { writeOnce } from '../../cache/files.ts';
import { InputError } from '../../manifest/input-error.ts';
import { Build } from '../../pipeline/build.ts';
import { outputOf } from '../../pipeline/outcome.ts';
import { defineRule } from '../../pipeline/rule.ts';
import type { Bench } from '../bench/bench.ts';
import { type Bug, bugOf, type Project, projectFrom, readManifest } from '../bench/project.ts';
import { updateMirror } from '../clone.ts';
import type { RunOptions } from '../run.ts';
import { judgingInputs } from '../testing/inputs.ts';
import { siteGates, siteNeeds } from '../testing/site.ts';
import { withTestTree } from '../testing/test-tree.ts';
import { viewBug } from '../view/bug.ts';
import type { Guess } from './detect.ts';
import { surveyHead } from './survey-head.ts';

const KNOWN_AGENTS = {
  claude: { key: 'sonnet', agent: 'claude-code', model: 'claude-sonnet-4-6', max_cost_usd: 3 },
  codex: { key: 'gpt', agent: 'codex', model: 'gpt-5.5' },
  gemini: { key: 'gemini', agent: 'gemini', model: 'gemini-2.5-pro' },
  opencode: { key: 'opencode', agent: 'opencode', model: 'anthropic/claude-sonnet-4-6', max_cost_usd: 3 },
};

const IGNORE_RULES =
  '# attempts/ is paid evidence: commit it. The rest can be made again.\n/*\n!/attempts/\n!/.gitignore\n';

interface Checkup {
  passed: number;
  failed: number;
  /** What to mend, if no test passed. */
  problem?: string;
}

export interface Beginning extends Checkup {
  project: string;
  settings?: Guess;
  written: string[];
  agents: string[];
}

/** Adds a repository to the bench, and proves the guess of how its tests run. It overwrites nothing. */
export async function init(
  bench: Bench,
  source: string,
  name: string | undefined,
  options: RunOptions,
): Promise<Beginning> {
  const place = isUrl(source) ? source : resolve(source);
  const id =
    name ??
    (basename(place)
      .replace(/\.git$/, '')
      .replace(/[^\w.-]+/g, '-')
      .replace(/^[\W_]+/, '')
      .slice(0, 64) ||
      'project');
  const path = join(bench.root, 'projects', id, 'manifest.yaml');
  if (existsSync(path)) {
    throw new InputError(`projects/${id}/manifest.yaml exists already. Edit it, or choose another --project.`);
  }
  if (!isUrl(source) && !existsSync(place)) {
    throw new InputError(`${source} does not exist. Give a git URL or a checkout's path.`);
  }

  const repo = isUrl(source) ? source : relative(dirname(path), place);
  const load = async (guess?: Guess): Promise<Project> =>
    projectFrom(bench, await readManifest(manifestText(id, repo, guess), 'manifest.yaml'), path);
  const bare = await load();
  await updateMirror(bare, options.signal);
  const head = await surveyHead(bare);
  const agents = Object.entries(KNOWN_AGENTS).flatMap(([program, candidate]) =>
    findProgram(program) ? [candidate] : [],
  );
  const files = {
    [path]: manifestText(id, repo, head.guess),
    [join(bench.root, 'candidates.yaml')]: candidatesText(agents),
    [join(bench.artifacts, '.gitignore')]: IGNORE_RULES,
  };
  const written = Object.entries(files).flatMap(([file, text]) => (writeOnce(file, text) ? file : []));
  const unknown = {
    passed: 0,
    failed: 0,
    problem: 'No test framework was recognised. Set project.runner in the manifest.',
  };
  const checkup = head.guess ? await runTestsOnce(await load(head.guess), head.id, options) : unknown;
  return { project: id, settings: head.guess, written, agents: agents.map(({ agent }) => agent), ...checkup };
}

function manifestText(id: string, repo: string, guess: Guess | undefined): string {
  const hints = [
    ...(guess ? [] : ['runner: node-test   # or ava, vitest, jest, mocha, tape, pytest, go, cargo, maven']),
    "install: ...        # by default, the package manager's own",
    ...(guess?.build ? [] : ['build: ...          # if the tests need built output']),
  ];
  const project = stringify({ project: { id, repo, ...guess } }, { lineWidth: 0 });
  return `${project}${hints.map((hint) => `  # ${hint}\n`).join('')}\n# "bakeoff mine" adds to these, and keeps your edits.\nbugs: []\n`;
}

function candidatesText(agents: object[]): string {
  if (agents.length > 0) return `# The agents that were found on PATH.\n${stringify({ candidates: agents })}`;
  const example = stringify([KNOWN_AGENTS.claude]).replace(/^(?=.)/gm, '  # ');
  return `# No agent was found on PATH. Install one, and list it like this.\ncandidates:\n${example}`;
}

const checkup = defineRule({
  name: 'test',
  version: 1,
  id: (bug: Bug) => bug.name,
  needs: siteNeeds,
  gates: siteGates,
  inputs: (bug, { facts, layer }) => ({ tree: facts.baseline, ...judgingInputs(bug), install: layer.key }),
  async run(bug, site, context): Promise<Checkup> {
    const run = await withTestTree({ bug, site, context }, { edits: new Map(), oracleFiles: [] }, (tests) =>
      tests.suite(),
    );
    const count = (wanted: string): number => [...run.tests.values()].filter((status) => status === wanted).length;
    const problem = `No test passed. Set install, build, cwd or runner_args.\n$ ${run.command}\n${lastLines(run.output, 15)}`;
    return { passed: count('passed'), failed: count('failed'), problem: count('passed') > 0 ? undefined : problem };
  },
});

async function runTestsOnce(project: Project, commit: string, options: RunOptions): Promise<Checkup> {
  const bug = bugOf(project, {
    ...{
      id: 'HEAD',
      where: 'HEAD',
      fixSha: commit,
      baselineSha: commit,
      settings: project.settings,
      oracle: { fromFix: [] },
    },
    ...{
      title: '',
      ticket: '',
      ticketSource: 'manual',
      needsReview: false,
      fixSource: [],
      auditAllow: [],
      referenceOnly: false,
    },
  });
  const build = new Build({ ...options, records: project.bench.records });
  const outcome = await build.resolve(checkup(bug));
  const problem = outcome.status === 'failed' ? outcome.error.message : viewBug(bug, (task) => build.peek(task)).detail;
  return outputOf(outcome) ?? { passed: 0, failed: 0, problem: problem || 'The tests were not run.' };
}
