import { quote } from '../shell.ts';
import { type Ecosystem, findUp, nearestFolder, runIn } from './ecosystem.ts';

/**
 * Every package that the tests import, but for the project's own and those that it replaces with
 * local folders.
 */
const OTHERS =
  '{{if or .Standard (and .Module (not .Module.Main) (not .Module.Replace))}}{{.ImportPath}}{{end}}';

export const go: Ecosystem = {
  name: 'go',
  toolchain: [{ name: 'go', version: ['version'], home: ['env', 'GOROOT'], parts: ['.'] }],
  registry: {
    variables: /^GO(PROXY|PRIVATE|SUMDB|NOSUMDB|NOPROXY|INSECURE)$/,
    homeFiles: ['.config/go/env'],
  },
  tests: ['**/testdata/**', '**/*_{test,tests}.go'],
  testTitle: /\bfunc (Test\w+)/g,
  packagesFolder: 'vendor',
  marker: /^go\.(mod|work)$/,
  dependencyFile: /(^|\/)go\.(mod|sum|work|work\.sum)$/,
  configuration: ['**/go.{mod,sum,work,work.sum}', 'vendor/**'],
  plainInstall: /^go mod download( +(-x|all))*$/,
  declared: (_, text) => text,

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

  detect: (tree, file) =>
    file.endsWith('.go') ? runIn(nearestFolder(tree, file, ['go.mod']), 'go') : undefined,

  /** Go from before modules gets the name that the module has today. */
  legacyInstall(tree, head) {
    if (findUp(tree, ['go.mod'])) return undefined;
    const name = head.files.get('go.mod')?.match(/^module (\S+)/m)?.[1] ?? 'project';
    return `go mod init ${quote(name)} && go mod tidy`;
  },
};
