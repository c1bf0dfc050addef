import { posix } from 'node:path';
import { shellWords } from '../../text/shell.ts';
import type { Call } from '../calls.ts';
import type { Dependencies } from '../dependencies.ts';
import { afterDefaultInstall } from '../install-setting.ts';
import { needsBackend } from './backend.ts';
import { selectionOf } from './install.ts';
import { isLockedByUv } from './locks.ts';
import { projectFile } from './pyproject.ts';
import { readList } from './requirement-lists.ts';
import { findRequirements, nameOf, requirementsOfAll, TEST_GROUP } from './requirements.ts';
import { REQUIREMENT, SET_UP_TOOL } from './test-environments.ts';

/** What a call installs. `groups` holds extras too. */
interface Installed {
  named: string[];
  lists: string[];
  groups: string[];
}

const LIST_FLAG = /^(-r|--requirements?)$/;
const GROUP_FLAG = /^(-[EG]|--(extras?|group|with|only|only-group))$/;
const OTHER_FLAG_WITH_VALUE =
  /^(-[CPcfipt]|--(constraints?|overrides?|config-settings?|find-links|(extra-|default-)?index(-url|-strategy)?|python(-version)?|(no|only)-binary|upgrade-(strategy|package)|progress-bar|trusted-host|timeout|retries|target|prefix|root|src|cache-dir|resolution|prerelease|link-mode|exclude-newer|use-(feature|deprecated)|root-user-action))$/;

/**
 * The manifest's `install` for a project whose test job made these calls, or undefined if the
 * default does the same. It is the default, which follows each commit's own files and brings the
 * runner, and then what the default leaves out. An old commit may lack any of that, or not need it.
 */
export function installFromCalls(calls: Call[], tree: Dependencies): string | undefined {
  const installs = calls.map((call) => readCall(call, tree));
  const all = (part: keyof Installed): string[] => [
    ...new Set(installs.flatMap((one) => one[part])),
  ];
  const usual = findUsualNames(tree);
  const isMissing = (one: string): boolean => !usual.has(nameOf(one)) && !SET_UP_TOOL.test(one);
  const lists = all('lists').filter((path) => readList(tree, path).some(isMissing));
  const named = [
    ...all('named').filter((one) => isMissing(one) || isHeldBack(one, tree)),
    ...requirementsOfAll(tree, all('groups')).filter(isMissing),
  ];
  const extras = needsBackend(tree) ? all('groups').filter((name) => !isAskedFor(name, tree)) : [];
  const additions = [
    ...lists.map((path) => ['-r', path]),
    ...[...new Set(named)].map((one) => [one]),
    ...(extras.length > 0 ? [['-e', `.[${extras.join(',')}]`]] : []),
  ];
  if (additions.length === 0) return undefined;
  return afterDefaultInstall(additions.map((words) => `pip install ${shellWords(words)}`));
}

/** The default takes the test extras from the build backend, or with none of them the dev extras. */
function isAskedFor(extra: string, tree: Dependencies): boolean {
  const mayHaveTestExtra = /\btest(s|ing)?["']?\s*[:=\]]|tests_require/.test(
    ['setup.py', 'setup.cfg', 'pyproject.toml'].map((name) => projectFile(tree, name)).join('\n'),
  );
  const { otherwise } = findRequirements(tree);
  return TEST_GROUP.test(extra) || (otherwise.includes(extra) && !mayHaveTestExtra);
}

/** CI keeps a package to a version that the project allows newer ones than, and may not work with those. */
function isHeldBack(requirement: string, tree: Dependencies): boolean {
  const { runtime, tests } = findRequirements(tree);
  const isDeclared = [...runtime.named, ...tests.named].includes(requirement);
  return /^[^;]*(==|<|~=)/.test(requirement) && !isDeclared && !SET_UP_TOOL.test(requirement);
}

/** The packages that the default install names. */
function findUsualNames(tree: Dependencies): Set<string> {
  const { runtime, tests } = findRequirements(tree);
  const lists = [...runtime.lists, ...tests.lists];
  const flags = isLockedByUv(tree) ? selectionOf(tree) : undefined;
  const synced = flags?.flatMap((flag) => flag.match(/^--(?:extra|group)=(.+)/)?.[1] ?? []);
  const more = synced
    ? requirementsOfAll(tree, [...synced, 'dev'])
    : [...tests.named, ...lists.flatMap((path) => readList(tree, path))];
  return new Set(['pytest', ...runtime.named, ...more].map(nameOf));
}

function readCall({ argv, cwd }: Call, tree: Dependencies): Installed {
  const start = argv.findIndex((word) => word === 'install' || word === 'sync');
  const isPip = argv.slice(0, start).some((word) => /^pip[\d.]*$/.test(posix.basename(word)));
  const words = start < 0 ? [] : argv.slice(start + 1).flatMap(splitFlag);
  const valuesOf = (flag: RegExp): string[] =>
    words.filter((_, index) => flag.test(words[index - 1] ?? ''));
  const takesValue = (word = ''): boolean =>
    [LIST_FLAG, GROUP_FLAG, OTHER_FLAG_WITH_VALUE, /^(-e|--editable)$/].some((flag) =>
      flag.test(word),
    );
  const operands = words.filter((_, index) => isPip && !takesValue(words[index - 1]));
  const inRepository = (word: string): boolean => {
    const path = posix.join(cwd, word);
    return tree.paths.some((one) => one === path || one.startsWith(`${path}/`));
  };
  const isSync = argv[start] === 'sync';
  const lists = [...valuesOf(LIST_FLAG), ...(isSync ? operands : [])]
    .map((path) => posix.relative(tree.cwd, posix.join(cwd, path)))
    .filter((path) => path.endsWith('.txt') && projectFile(tree, path) !== '');
  const ownExtras = words.flatMap((word) => word.match(/^\.\/?\[(.+)\]$/)?.[1] ?? []);
  return {
    // A file or folder of the repository must not be taken for a stranger's package of that name.
    named: isSync ? [] : operands.filter((word) => REQUIREMENT.test(word) && !inRepository(word)),
    lists,
    groups: [...valuesOf(GROUP_FLAG), ...ownExtras].flatMap((names) => names.split(/[, ]+/)),
  };
}

/** "--group=dev" and "-rfile" are each two words. */
function splitFlag(word: string): string[] {
  return (
    word.match(/^(--[\w-]+)=(.*)$/)?.slice(1) ?? word.match(/^(-[re]) *(.+)$/)?.slice(1) ?? [word]
  );
}
