import { posix } from 'node:path';
import type { Dependencies } from '../../adapters/ecosystems/dependencies.ts';
import type { Ecosystem, InstallWishes } from '../../adapters/ecosystems/ecosystem.ts';
import { ECOSYSTEMS, isDependencyFile, isSetupFile } from '../../adapters/ecosystems/index.ts';
import { readInstall } from '../../adapters/ecosystems/install-setting.ts';
import type { Repository } from '../../adapters/git/repository.ts';
import { runnerNamed } from '../../adapters/runners/index.ts';
import { type Edits, textFile } from '../../adapters/system/folders.ts';
import { digestOf } from '../../cache/digest.ts';
import type { Inputs } from '../../cache/key.ts';
import { engineOf } from '../bench/bench.ts';
import type { Bug } from '../bench/project.ts';
import type { InstallPlan, InstallWork, Side } from '../bench/resolved-bug.ts';
import { findImage } from './image.ts';
import { versionInUse } from './tool-versions.ts';

/** Folders whose code neither the tests nor the build run, and a bundle that was committed. */
const OTHER_CODE = /(^|\/)(\.[^/]+|docs?|website|examples?|bench(marks?)?|node_modules|dist)\//;
const LARGEST_FILE = 2 ** 20;

/**
 * How to install each side's dependencies. Most fixes change none, and then both plans are the
 * same.
 */
export async function planInstalls(
  bug: Bug,
  trees: Record<Side, string>,
): Promise<Record<Side, InstallPlan>> {
  const { mirror, settings } = bug;
  const before = await readDependencies(mirror, trees.baseline, settings.cwd);
  const after = await readDependencies(mirror, trees.fix, settings.cwd);
  const own = runnerNamed(settings.runner)?.ecosystem;
  const loaded = settings.neededOnly
    ? await findLoadedNames(mirror, own, Object.values(trees))
    : undefined;
  const wishes = { ...settings, loaded };
  const baseline = await planInstall(bug, before, wishes, async () => trees.baseline);
  const declares = (dependencies: Dependencies): string =>
    digestOf([
      own?.defaultInstall(dependencies, wishes),
      ...[...declared(dependencies, ECOSYSTEMS)].filter(([, text]) => text !== ''),
    ]);
  if (declares(before) === declares(after)) return { baseline, fix: baseline };

  // Even an install that reads the source is given the baseline's, so that no layer is built from
  // the fix.
  const withNewDependencies = async (): Promise<string> => {
    const changes = await mirror.changes(trees.baseline, trees.fix);
    const declaring = changes.filter(({ path }) => isDependencyFile(path));
    return mirror.applyEntries(trees.baseline, declaring);
  };
  return { baseline, fix: await planInstall(bug, after, wishes, withNewDependencies) };
}

export async function readDependencies(
  repository: Repository,
  tree: string,
  cwd: string,
): Promise<Dependencies> {
  const paths = (await repository.list(tree)).map((entry) => entry.path);
  const texts = [
    ...(await repository.texts(
      tree,
      paths.filter((path) => isDependencyFile(path) || isSetupFile(path)),
    )),
  ];
  const files = new Map(texts.filter(([path]) => isDependencyFile(path)));
  const setupFiles = new Map(texts.filter(([path]) => isSetupFile(path)));
  return { paths, cwd, files, setupFiles };
}

async function planInstall(
  bug: Bug,
  dependencies: Dependencies,
  wishes: InstallWishes,
  wholeTree: () => Promise<string>,
): Promise<InstallPlan> {
  const { install, runner } = bug.settings;
  const { hasDefault, own: written } = readInstall(install);
  const own = runnerNamed(runner)?.ecosystem;
  const ecosystems = own
    ? [own]
    : ECOSYSTEMS.filter((ecosystem) => isMarked(ecosystem, dependencies));
  const oracleFiles = bug.oracle.file ? [bug.oracle.file.target] : bug.oracle.fromFix;
  const warm = ecosystems
    .map((one) => one.warm(dependencies, oracleFiles, wishes.runnerArgs ?? ''))
    .find(Boolean);
  const plan = {
    warm,
    ...(own?.warmsOwnCode && { warmsOwnCode: own.warmsOwnCode }),
    toolchain: ecosystems.flatMap(({ toolchain }) => toolchain.map(({ name }) => name)),
  };
  const usual = hasDefault ? own?.defaultInstall(dependencies, wishes) : undefined;
  const command = [usual, written].filter(Boolean).join(' && ');
  if (!command) return plan;

  const known = written && !usual ? ECOSYSTEMS.find((one) => isPlain(one, written)) : own;
  const readsOnlyFiles =
    known &&
    !(usual && known.needsSource(dependencies, undefined)) &&
    (!written || (isPlain(known, written) && !known.needsSource(dependencies, written)));
  const trimmed = (wishes.loaded && own?.loading?.trim?.(dependencies, wishes)) ?? [];
  const files = new Map([...dependencies.files, ...trimmed]);
  const tree = readsOnlyFiles
    ? await treeOfFiles(bug.mirror, known, { ...dependencies, files }, wholeTree)
    : await bug.mirror.applyEdits(await wholeTree(), editsOf([...trimmed]));
  const hasSource = !readsOnlyFiles;
  const ownSteps = await Promise.all(
    ecosystems.map((one) => one.ownBuildSteps(dependencies, hasSource)),
  );
  const script = withPreludes(command, dependencies, wishes.packagesBefore);
  const question = usual && own?.question(dependencies, wishes);
  return {
    ...plan,
    ...(question && {
      question: {
        command: withPreludes(question, dependencies, wishes.packagesBefore),
        tree: await wholeTree(),
      },
    }),
    work: { command: script, tree, hasSource, written, ownSteps: ownSteps.flat() },
  };
}

/** Whether each part of a command, which may be allowed to fail, only installs what is declared. */
function isPlain({ plainInstall }: Ecosystem, command: string): boolean {
  const parts = command.split(' && ').map((part) => part.replace(/^\((.*) \|\| true\)$/, '$1'));
  return plainInstall.test(command) || parts.every((part) => plainInstall.test(part));
}

/** The date comes after the preludes, since the package managers themselves are today's. */
export function withPreludes(command: string, dependencies: Dependencies, date?: string): string {
  const preludes = ECOSYSTEMS.flatMap((one) => one.prelude(dependencies, command) ?? []);
  const dated = ECOSYSTEMS.flatMap(({ dating }) =>
    date && dating ? `export ${dating.variable}=${date}` : [],
  );
  return [...preludes.map((prelude) => `${prelude} || exit`), ...dated, command].join('\n');
}

function isMarked(ecosystem: Ecosystem, { paths, cwd }: Dependencies): boolean {
  return paths.some(
    (path) => posix.dirname(path) === cwd && ecosystem.marker.test(posix.basename(path)),
  );
}

function declared({ files }: Dependencies, ecosystems: Ecosystem[]): Map<string, string> {
  const texts = [...files].flatMap(([path, text]) => {
    const owner = ecosystems.find((ecosystem) => ecosystem.dependencyFile.test(path));
    return owner ? [[path, owner.declared(path, text)] as const] : [];
  });
  return new Map(texts);
}

async function treeOfFiles(
  repository: Repository,
  ecosystem: Ecosystem,
  dependencies: Dependencies,
  wholeTree: () => Promise<string>,
): Promise<string> {
  const empty = [posix.join(dependencies.cwd, '.bakeoff'), ...ecosystem.placeholders(dependencies)];
  const texts = [
    ...empty.map((path) => [path, ''] as const),
    ...declared(dependencies, [ecosystem]),
  ];
  const tree = await repository.applyEdits(
    await repository.stage(undefined, async () => {}),
    editsOf(texts),
  );
  // A file that is not UTF-8 has lost bytes in being read, so it is given as it is.
  const damaged = texts
    .filter(([path, text]) => text.includes('\uFFFD') && text === dependencies.files.get(path))
    .map(([path]) => path);
  const entries = damaged.length > 0 ? await repository.list(await wholeTree()) : [];
  return repository.applyEntries(
    tree,
    entries.filter(({ path }) => damaged.includes(path)),
  );
}

function editsOf(texts: (readonly [path: string, text: string])[]): Edits {
  return new Map(texts.map(([path, text]) => [path, textFile(text)]));
}

export async function installInputs(
  bug: Bug,
  work: Pick<InstallWork, 'command' | 'tree' | 'ownSteps'> | undefined,
  toolchain: string[],
): Promise<Inputs> {
  const { cwd, env } = bug.settings;
  const installed = {
    install: work && digestOf({ command: work.command, cwd, env }),
    dependencies: work?.tree,
    builds: work?.ownSteps?.length ? digestOf(work.ownSteps) : undefined,
  };
  if (engineOf(bug.bench)) return { ...installed, image: await findImage(bug) };
  return {
    ...installed,
    toolchain: await describeToolchain(bug, toolchain),
    platform: `${process.platform} ${process.arch}`,
  };
}

async function describeToolchain({ bench, settings }: Bug, tools: string[]): Promise<string> {
  const versions = await Promise.all(
    tools.map((tool) => versionInUse(bench, settings.toolchain, tool)),
  );
  return tools.map((tool, index) => `${tool} ${versions[index]}`).join(', ');
}

/** The names by which the code of these trees may load a package. */
async function findLoadedNames(
  repository: Repository,
  ecosystem: Ecosystem | undefined,
  trees: string[],
): Promise<Set<string> | undefined> {
  const loading = ecosystem?.loading;
  if (!loading) return undefined;
  const entries = (await Promise.all(trees.map((tree) => repository.list(tree)))).flat();
  const ids = entries
    .filter(
      ({ path, size }) => loading.file.test(path) && !OTHER_CODE.test(path) && size < LARGEST_FILE,
    )
    .map(({ id }) => id);
  const blobs = await repository.blobs([...new Set(ids)]);
  return new Set(blobs.flatMap((blob) => loading.namesIn(String(blob ?? ''))));
}
