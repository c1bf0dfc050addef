import { posix } from 'node:path';
import { quote } from '../../text/shell.ts';
import { type Dependencies, findUp, nearestFolder } from '../dependencies.ts';
import { runIn } from '../detected.ts';
import { defineEcosystem, type ReadTexts } from '../ecosystem.ts';
import { settingsByPattern } from '../settings.ts';
import { compileDependencies, withSharedDownloads } from './caches.ts';
import { goSyntax } from './syntax.ts';
import { goVersions } from './versions.ts';

const REPLACEMENT = /^[ \t]*(?:replace +)?(\S+)(?: +\S+)? +=>.*/gm;

const OWN_CODE = /^(?!(.*\/)?(vendor|Godeps|testdata)\/).*\.go$/;
const IMPORT = /^\s*(?:import\s+)?(?:[\w.]+\s+)?"([\w-]+\.[^"\s]+)"\s*(?:\/\/.*)?$/gm;
const MAJOR_VERSION = /[/.]v\d+$/;

export const go = defineEcosystem({
  name: 'go',
  languages: ['go'],
  image: ({ go = '1' }) => `golang:${go}`,
  toolchain: [{ name: 'go', version: ['version'], home: ['env', 'GOROOT'], parts: ['.'] }],
  versioned: goVersions,
  registry: {
    variables: /^GO(PROXY|PRIVATE|SUMDB|NOSUMDB|NOPROXY|INSECURE)$/,
    homeFiles: ['.config/go/env'],
    withSharedDownloads,
  },
  tests: ['**/testdata/**', '**/*_{test,tests}.go'],
  testTitles: [/\bfunc (Test\w+)/g],
  syntax: goSyntax,
  onlyTests: ['**/testdata/**', '**/*_test.go'],
  // A "replace" could put a folder of the attempt's in place of a test library.
  settingsFiles: [
    { file: /(^|\/)go\.(mod|work)$/, withSettingsOf: settingsByPattern(REPLACEMENT) },
  ],
  isEntryPoint: (_, path) => posix.basename(path) === 'main.go',
  findMembers,
  packagesFolders: ['vendor'],
  marker: /^go\.(mod|work)$/,
  dependencyFile: /(^|\/)go\.(mod|sum|work|work\.sum)$/,
  configuration: ['**/go.{mod,sum,work,work.sum}'],
  toolFiles: ['vendor/**'],
  plainInstall: /^go mod download( +(-x|all))*$/,

  defaultInstall(dependencies) {
    const module = dependencies.files.get(findUp(dependencies, ['go.mod']) ?? '') ?? '';
    return /^require\b/m.test(module) || findUp(dependencies, ['go.work'])
      ? 'go mod download'
      : undefined;
  },

  warm: (_, _files, runnerArgs) => compileDependencies(runnerArgs),

  environment: ({ deps, online }) => ({
    bins: [],
    env: {
      GOPATH: `${deps}/go`,
      GOCACHE: `${deps}/build/go`,
      GOFLAGS: '-modcacherw -buildvcs=false',
      GOTOOLCHAIN: 'local',
      ...(online ? {} : { GOPROXY: 'off' }),
    },
  }),

  detect: (tree, file) => runIn(nearestFolder(tree, file, ['go.mod']), 'go'),

  legacyInstall,
});

/** The modules that use each other's code: through go.work, or by a "replace" with a folder. */
async function findMembers(tree: Dependencies): Promise<string[]> {
  const workFile = findUp(tree, ['go.work']);
  const used = tree.files.get(workFile ?? '')?.match(/(?<=^\s*(use\s+)?)\.\S*/gm) ?? [];
  const ofWorkspace = used.map((folder) => posix.join(workFile ?? '', '..', folder, '.'));
  const replacing = [...tree.files].filter(
    ([path, text]) => path.endsWith('go.mod') && / => \./.test(text),
  );
  const folders = [
    ...ofWorkspace,
    ...(workFile ? [] : replacing.map(([path]) => posix.dirname(path))),
  ];
  return folders
    .map((folder) => folder.replace(/(.)\/$/, '$1'))
    .filter((folder) => !folder.includes('testdata'));
}

/**
 * Go from before modules becomes a module with the path by which its code imports itself. Under
 * any other, those imports would fetch a published release, which may hold the fix.
 */
async function legacyInstall(
  tree: Dependencies,
  head: Dependencies,
  read: ReadTexts,
): Promise<string | undefined> {
  if (findUp(tree, ['go.mod'])) return undefined;
  const code = await read(tree.paths.filter((path) => OWN_CODE.test(path)));
  const today = head.files.get('go.mod')?.match(/^module (\S+)/m)?.[1] ?? topPackageOf(code);
  const path = findOwnPath([...code.values()], nameOf(today)) ?? today;
  return `go mod init ${quote(path)} && go mod tidy`;
}

function topPackageOf(code: Map<string, string>): string {
  const atTop = [...code].filter(([path]) => !path.includes('/') && !path.endsWith('_test.go'));
  return atTop[0]?.[1].match(/^package (\w+)/m)?.[1] ?? 'project';
}

function nameOf(modulePath: string): string {
  return posix.basename(modulePath.replace(MAJOR_VERSION, ''));
}

/** The commonest start of an import that ends in the project's name. */
function findOwnPath(texts: string[], name: string): string | undefined {
  const imports = texts.flatMap((text) => [...text.matchAll(IMPORT)].map(([, path = '']) => path));
  const paths = imports.flatMap((imported) => upToName(imported, name) ?? []);
  const count = (path: string): number => paths.filter((one) => one === path).length;
  return [...new Set(paths)].sort((left, right) => count(right) - count(left))[0];
}

/** A host and an owner come before the name, and the owner may have that name too. */
function upToName(imported: string, name: string): string | undefined {
  const parts = imported.split('/').slice(0, 3);
  const index = parts.findLastIndex((part) => nameOf(part) === name);
  return index > 0 ? parts.slice(0, index + 1).join('/') : undefined;
}
