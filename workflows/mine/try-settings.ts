import type { DetectedSettings } from '../../adapters/ecosystems/detected.ts';
import { canonical } from '../../cache/digest.ts';
import type { Project } from '../../domain/bench/project.ts';
import { fetchImages } from '../../domain/environment/image.ts';
import {
  type Adjustment,
  firstAdjustment,
  type Situation,
  settingsOf,
} from '../../domain/mining/adjustments.ts';
import { commandFor } from '../../domain/mining/build-command.ts';
import { type Head, OWN_SCRIPT } from '../../domain/mining/detect.ts';
import { readLocalFiles, servicesOfFiles } from '../../domain/mining/find-services.ts';
import { Neighbours } from '../../domain/mining/neighbours.ts';
import {
  bugForCommit,
  type CheckedSuite,
  notRun,
  TOO_SLOW,
  timeoutFor,
} from '../../domain/mining/suite-check.ts';
import { Build } from '../../pipeline/build.ts';
import { outputOf } from '../../pipeline/outcome.ts';
import { checkSuite } from '../../rules/check-suite.ts';
import { contextOf } from '../run/outside-rule.ts';
import type { RunOptions } from '../run/run.ts';
import { bugStatusOf } from '../status/bug.ts';
import { findUntriedBuild } from './build-steps.ts';
import { searchSettings } from './search.ts';

const PATIENCE = '2h';

export type TriedSettings = DetectedSettings & Adjustment & { timeout?: string; notes?: string };

export interface Tested extends CheckedSuite {
  settings?: TriedSettings;
}

/** Runs the newest commit's tests with one set of settings after another. */
export class SettingsTrials {
  private readonly results = new Map<string, Tested>();
  private isSlow = false;

  constructor(
    private head: Head,
    private readonly situation: Situation,
    private readonly load: (settings: TriedSettings) => Promise<Project>,
    private readonly options: RunOptions,
  ) {}

  /** The project's own command comes first. More is tried only while it might make more tests pass. */
  async findBest(guess: DetectedSettings): Promise<Tested> {
    const first = await this.try({ ...guess, ...settingsOf(firstAdjustment(this.situation)) });
    const local = this.mayLackServices(first) ? await this.withLocalFiles(guess) : undefined;
    if (local) await this.search(local);
    if (!local || this.best.problem) await this.search(guess);
    const { failed, failure, settings } = this.best;
    if (settings && failed > 0 && !failure) await this.tryWithBuild(settings);
    await this.tryPlainRunner();
    return withTimeout(this.best);
  }

  /** Where as many pass, the earlier is the plainer, unless it did not get as far. */
  private get best(): Tested {
    const isInstalled = (one: Tested): boolean => one.failure?.reason !== 'install-failed';
    const all = [...this.results.values()];
    const ran = all.some(isInstalled) ? all.filter(isInstalled) : all;
    return ran.reduce((best, one) => (one.passed > best.passed ? one : best));
  }

  /** A job of CI starts all that it needs. A script leaves that to the developer, and tests may skip. */
  private mayLackServices({ problem, failure, failed, skipped, settings }: Tested): boolean {
    if (settings?.services) return false;
    const isFromCi = (this.head.observedIn ?? OWN_SCRIPT) !== OWN_SCRIPT;
    return isFromCi ? Boolean(problem) : Boolean(failure) || failed + skipped > 0;
  }

  private async withLocalFiles(guess: DetectedSettings): Promise<DetectedSettings | undefined> {
    const { id, tree } = this.head;
    const files = await readLocalFiles(this.situation.project.mirror, id, tree);
    const { env, services, steps = [] } = await servicesOfFiles(files);
    if (!env && !services) return undefined;
    const seeding = steps.map((step) => commandFor(step, tree.cwd));
    this.head = { ...this.head, steps: [...seeding, ...this.head.steps] };
    return { ...guess, env: env ? { ...env, ...guess.env } : guess.env, services };
  }

  private async search(guess: DetectedSettings): Promise<void> {
    await searchSettings({ ...this.situation, guess }, new Neighbours(), {
      findBuild: (adjustment) => this.findBuild({ ...guess, ...adjustment }),
      run: async (adjustment) => {
        const result = await this.try({ ...guess, ...adjustment });
        return { result, failure: result.failure };
      },
    });
  }

  /** The project's flags may need a plugin or a tool that only its CI has. */
  private async tryPlainRunner(): Promise<void> {
    const { problem, failure, settings } = this.best;
    if (!problem || failure?.reason !== 'suite-failed' || !this.head.fromFiles) return;
    const { env, services } = settings ?? {};
    await this.search({ ...this.head.fromFiles, env, services });
  }

  private async tryWithBuild(settings: TriedSettings): Promise<void> {
    const build = await this.findBuild(settings);
    if (build) await this.try({ ...settings, build });
  }

  private async findBuild(settings: TriedSettings): Promise<string | undefined> {
    const project = await this.load(settings);
    return findUntriedBuild(
      buildFor(project, this.options),
      bugForCommit(project, this.head.id),
      this.head,
    );
  }

  private async try(settings: TriedSettings): Promise<Tested> {
    const key = canonical(settings);
    const result = this.results.get(key) ?? { settings, ...(await this.runPatiently(settings)) };
    this.results.set(key, result);
    return result;
  }

  /** Tests that hang are given the usual time. Once they are seen to be slow, they get more. */
  private async runPatiently(settings: TriedSettings): Promise<CheckedSuite> {
    const project = await this.load(this.isSlow ? { ...settings, timeout: PATIENCE } : settings);
    const check = await runTestsOnce(project, this.head.id, this.options);
    if (this.isSlow || check.failure?.reason !== TOO_SLOW) return check;
    this.isSlow = true;
    return this.runPatiently(settings);
  }
}

function withTimeout(tested: Tested): Tested {
  const { settings, seconds, warnings } = tested;
  const timeout = timeoutFor(seconds);
  if (!settings || !timeout) return tested;
  const took = `The tests took ${Math.round(seconds / 60)} min, so timeout is set to ${timeout}.`;
  const warning = `${took} They run once to arm each bug, and once to score each fix.`;
  return { ...tested, settings: { ...settings, timeout }, warnings: [...warnings, warning] };
}

function buildFor(project: Project, options: RunOptions): Build {
  return new Build({ ...options, records: project.bench.records });
}

/** Runs a commit's tests through the graph, so that mining finds its dependencies installed. */
export async function runTestsOnce(
  project: Project,
  commit: string,
  options: RunOptions,
): Promise<CheckedSuite> {
  const bug = bugForCommit(project, commit);
  await fetchImages([bug], contextOf(options));
  const build = buildFor(project, options);
  const outcome = await build.resolve(checkSuite(bug));
  if (outcome.status === 'failed') return notRun(outcome.error.message);
  const { reason, detail } = bugStatusOf(bug, (task) => build.peek(task));
  const failure = reason ? { reason, log: detail } : undefined;
  return outputOf(outcome) ?? { ...notRun(detail || 'The tests were not run.'), failure };
}
