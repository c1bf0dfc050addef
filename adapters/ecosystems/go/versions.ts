import { homedir } from 'node:os';
import { join } from 'node:path';
import { readText } from '../../../cache/files.ts';
import { findProgram } from '../../toolchains/toolchains.ts';
import { compareVersions, managerFolder } from '../../toolchains/versions.ts';
import { type Dependencies, findUp } from '../dependencies.ts';
import type { Ecosystem, NamedVersions } from '../ecosystem.ts';

/** Go 1.14 came out then, and there is a release every six months. */
const FEBRUARY_2020 = Date.UTC(2020, 1, 25);
const HALF_YEAR_MS = 182.6 * 86_400_000;

export const goVersions: Ecosystem['versioned'] = {
  name: 'go',
  title: 'Go',
  program: 'go',
  seriesLength: 2,
  oldest: '1.14',
  condaName: 'go',
  pinFiles: ['.go-version'],
  folders: () => [join(homedir(), 'sdk'), join(managerFolder('GOENV_ROOT', '.goenv'), 'versions')],
  readVersion: (home) => readText(join(home, 'VERSION'))?.match(/^go([\d.]+)$/m)?.[1],
  variables: ({ version }) => ({
    // conda-forge's Go would look for conda-forge's C compiler.
    ...(findProgram('cc') ? { CC: 'cc', CXX: 'c++' } : { CGO_ENABLED: '0' }),
    // It refuses -buildvcs, which it does not know.
    ...(compareVersions(version, '1.18') < 0 && { GOFLAGS: '-modcacherw' }),
  }),
  seriesAt: (date) => `1.${14 + Math.floor((date.getTime() - FEBRUARY_2020) / HALF_YEAR_MS)}`,
  namedIn,
};

/** The `go` line is the oldest release that may build the module. `toolchain` is the one that it prefers. */
function namedIn(tree: Dependencies): NamedVersions {
  const text = tree.files.get(findUp(tree, ['go.work']) ?? findUp(tree, ['go.mod']) ?? '') ?? '';
  const oldest = text.match(/^go[ \t]+([\d.]+)/m)?.[1];
  const preferred = text.match(/^toolchain[ \t]+go([\d.]+)/m)?.[1];
  return { range: oldest && `>=${oldest}`, tested: preferred ? [preferred] : [] };
}
