// What tells an agent's own source from what its tools generated.
import { anyOf } from '../text/regexp.ts';

/** A file that is imported by the name of its folder. */
export const IMPORTED_AS_FOLDER = /\/(index\.\w+|__init__\.py|mod\.rs|[^/]+\.go)$/;

/** The sources that a file may have been compiled from, in the same folder. */
export function sourcesOf(path: string): string[] {
  const stem = path.match(/^(.*)\.([cm]?js|d\.ts)$/)?.[1];
  return stem ? ['ts', 'tsx', 'mts', 'cts'].map((extension) => `${stem}.${extension}`) : [];
}

/** What merely running tests leaves behind. It is in no patch, and not worth listing. */
export const TEST_CACHE =
  /(^|\/)(__pycache__|\.pytest_cache|node_modules\/\.(cache|vite|vite-temp))(\/|$)/i;

export const OUTPUT_FILE =
  /\.(o|a|so(\.\d+)*|dylib|dll|exe|class|py[co]|rlib|rmeta|gc(da|no)|profraw|tsbuildinfo)$/;

export const COVERAGE_FILE =
  /(^|\/)(\.coverage(\..+)?|cover(age)?\.(out|xml)|lcov\.info|jacoco\.exec|\.nyc_output\/.+)$/;

/** The first bytes of ELF and Mach-O programs, in hexadecimal. */
export const PROGRAM_START = /^(7f454c46|c[ef]faedfe|cafebabe)/;

/** How the folder that a tool wrote is known, whatever its name. Paths are from that folder. */
export interface OutputKind {
  reason: string;
  /** Matches the start of a path that shows the folder to be of this kind. */
  marker: RegExp;
  /** What else is the tool's, even beside other files. */
  writes?: RegExp;
  /** Whether it also writes source under names that cannot be known. */
  writesSource?: boolean;
}

const VIRTUALENV_PARTS = anyOf(
  /(bin|Scripts)\/(activate_this\.py$|(?!.*\.(py|sh|[cm]?[jt]s|go|rs)$))/,
  /([Ll]ib|lib64|[Ii]nclude)\/(python|pypy|site)/,
  /(share|etc)\//,
  /(lib64|\.gitignore)$/,
);

const INSTALLED = 'installed packages';
const BUILT = 'build output';

export const OUTPUT_KINDS: OutputKind[] = [
  {
    reason: 'a virtual environment',
    marker: /pyvenv\.cfg$/,
    writes: new RegExp(`^(${VIRTUALENV_PARTS.source})`),
  },
  { reason: 'a conda environment', marker: /conda-meta\//, writesSource: true },
  { reason: INSTALLED, marker: /[^/]+\.dist-info\//, writesSource: true },
  { reason: INSTALLED, marker: /(pkg\/mod\/)?cache\/download\/.+\/@v\//, writesSource: true },
  { reason: 'a cache', marker: /CACHEDIR\.TAG$|_cacache\//, writesSource: true },
  { reason: 'a cache', marker: /[0-9a-f]{2}\/[0-9a-f]{64}-[ad]$/, writes: /^trim\.txt$/ },
  { reason: 'a cache', marker: /\.gradle\// },
  {
    reason: BUILT,
    marker: /(maven-(status|archiver)|surefire-reports|tmp\/compileJava)\/|classes\/.+\.class$/,
    writesSource: true,
  },
  {
    reason: BUILT,
    marker: /CMakeCache\.txt$|CMakeFiles\//,
    writes: /^(Makefile|cmake_install\.cmake|CTestTestfile\.cmake|build\.ninja|\.ninja_\w+)$/,
    writesSource: true,
  },
  { reason: BUILT, marker: /\.rustc_info\.json$|[^/]+\.[cm]?js\.map$/, writesSource: true },
  {
    reason: 'coverage output',
    marker: /lcov-report\/|(lcov\.info|coverage-final\.json|coverage_html\w*\.js)$/,
    writes: /^(block-navigation|prettify|sorter)\.js$/,
  },
];

/** A list of the files that were installed beside its folder, with a path at each line's start. */
export const INSTALL_RECORD = /\.dist-info\/RECORD$/;
