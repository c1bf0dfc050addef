import { posix } from 'node:path';
import { outermostFolder } from '../dependencies.ts';
import { runIn } from '../detected.ts';
import { defineEcosystem } from '../ecosystem.ts';
import { CMAKE_FILE } from './commands.ts';
import { declaredDownloads, downloadCommand, hasDownloads } from './install.ts';
import { cmakeOptionsOf, optionsForTests } from './options.ts';
import { withTestsOf } from './settings.ts';
import { withSourcesOf } from './sources.ts';

const LISTS = 'CMakeLists.txt';

export const cmake = defineEcosystem({
  name: 'cmake',
  languages: ['cpp'],
  image: () => 'gcc:latest',
  toolchain: [
    { name: 'cmake', version: ['--version'], parts: ['bin/cmake', 'bin/ctest', 'share/cmake*'] },
    { name: 'cc', version: ['-dumpfullversion', '-dumpversion'], parts: [] },
  ],
  tests: ['**/*[_-]{test,tests,unittest}.{c,cc,cpp,cxx}', '**/{test_*,test,tests}.{c,cc,cpp,cxx}'],
  testTitles: [
    /\b(?:TYPED_)?TEST(?:_[FP])?\(\s*\w+\s*,\s*(\w+)/g,
    /\b(?:TEST_CASE|SCENARIO)\(\s*"((?:\\.|[^"\\])+)"/g,
  ],
  testSettings: ['**/CTest{Config,Custom}.cmake{,.in}'],
  settingsFiles: [{ file: CMAKE_FILE, withSettingsOf: withTestsOf, withSourcesOf }],
  configuration: [`**/${LISTS}`, '**/*.cmake{,.in}', '**/CMakePresets.json'],

  dependencyFile: CMAKE_FILE,
  declared: (_, text) => declaredDownloads(text),
  defaultInstall: (tree, { runnerArgs }) =>
    hasDownloads(tree) ? downloadCommand(cmakeOptionsOf(runnerArgs)) : undefined,
  needsSource: () => true,

  warm: (_, _files, runnerArgs) => `${guestCommand('warm')} ${runnerArgs}`,
  warmsOwnCode: true,
  remedy,

  detect(tree, file) {
    const folder = outermostFolder(tree, file, LISTS);
    const settings = runIn(folder, 'ctest');
    const options = optionsForTests(tree.files.get(posix.join(folder ?? '', LISTS)) ?? '');
    return settings && { ...settings, runner_args: options.join(' ') || undefined };
  },
});

export function guestCommand(name: string): string {
  return `"\${BAKEOFF_NODE:-node}" "$BAKEOFF_GUEST/cmake/${name}.mjs"`;
}

/** For old code on a new system: the compiler warns of more, and glibc 2.34 broke older Catch. */
function remedy(log: string): Record<string, string> | undefined {
  if (!/\[-Werror[=,\]]|SIGSTKSZ|sigStackSize|altStackMem/.test(log)) return undefined;
  // Not in CFLAGS, which many projects overwrite.
  return { CC: 'cc -w', CXX: 'c++ -w -DCATCH_CONFIG_NO_POSIX_SIGNALS' };
}
