import { posix } from 'node:path';
import { type Dependencies, defineEcosystem, findUp, nearestFolder, runIn } from '../ecosystem.ts';
import { settingsByPattern } from '../settings.ts';
import { legacyInstall } from './legacy.ts';
import { goSyntax } from './syntax.ts';

/**
 * Every package that the tests import, but for the project's own and those that it replaces with
 * local folders.
 */
const OTHERS =
  '{{if or .Standard (and .Module (not .Module.Main) (not .Module.Replace))}}{{.ImportPath}}{{end}}';

const REPLACEMENT = /^[ \t]*(?:replace +)?(\S+)(?: +\S+)? +=>.*/gm;

export const go = defineEcosystem({
  name: 'go',
  languages: ['go'],
  image: () => 'golang:1',
  toolchain: [{ name: 'go', version: ['version'], home: ['env', 'GOROOT'], parts: ['.'] }],
  registry: {
    variables: /^GO(PROXY|PRIVATE|SUMDB|NOSUMDB|NOPROXY|INSECURE)$/,
    homeFiles: ['.config/go/env'],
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

  warm: () => `go list -e -deps -test -f '${OTHERS}' ./... | grep -v ' ' | xargs go build; true`,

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
