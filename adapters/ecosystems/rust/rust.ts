import { join, posix } from 'node:path';
import { quote } from '../../text/shell.ts';
import { managerFolder } from '../../toolchains/versions.ts';
import { outermostFolder } from '../dependencies.ts';
import { runIn } from '../detected.ts';
import { defineEcosystem } from '../ecosystem.ts';
import { type Keys, settingsByKey } from '../settings.ts';
import { only, rewriteToml, TOML } from '../toml.ts';
import { rustSyntax } from './syntax.ts';

interface CargoToml {
  package?: object;
  lib?: object;
}

/**
 * Takes every package that comes from a folder, and so the project's own code, out of the build
 * cache.
 */
const FORGET_OWN_CODE = `packages=$(cargo tree --workspace --prefix none --edges all)
own=$(echo "$packages" | awk '/ \\(\\// {print "-p", $1}' | sort -u)
test -n "$own" && cargo clean $own`;

const TEST_KEYS: Keys = {
  test: true,
  'dev-dependencies': true,
  patch: true,
  profile: { test: true },
  package: { autotests: true },
  lib: { test: true, doctest: true, harness: true },
};

const FIRST_RELEASE = Date.UTC(2015, 4, 15);
const SIX_WEEKS_MS = 42 * 86_400_000;

export const rust = defineEcosystem({
  name: 'rust',
  languages: ['rust'],
  image: ({ rust = '1' }) => `rust:${rust}`,
  toolchain: [
    {
      name: 'rustc',
      version: ['--version'],
      home: ['--print', 'sysroot'],
      parts: ['bin', 'lib', 'libexec'],
    },
  ],
  versioned: {
    name: 'rust',
    title: 'Rust',
    program: 'rustc',
    seriesLength: 2,
    oldest: '1.40',
    condaName: 'rust',
    pinFiles: ['rust-toolchain', 'rust-toolchain.toml'],
    folders: () => [join(managerFolder('RUSTUP_HOME', '.rustup'), 'toolchains')],
    seriesAt: (date) => `1.${Math.floor((date.getTime() - FIRST_RELEASE) / SIX_WEEKS_MS)}`,
    namedIn({ files }) {
      const oldest = files.get('Cargo.toml')?.match(/^rust-version *= *"([\d.]+)"/m)?.[1];
      return { range: oldest && `>=${oldest}`, tested: [] };
    },
  },
  registry: {
    variables: /^CARGO_(REGISTR|HTTP_|NET_)/,
    homeFiles: ['.cargo/config.toml', '.cargo/credentials.toml'],
  },
  tests: ['**/{test,tests,*_test,*_tests}.rs'],
  syntax: rustSyntax,
  settingsFiles: [{ file: /(^|\/)Cargo\.toml$/, withSettingsOf: settingsByKey(TOML, TEST_KEYS) }],
  isEntryPoint: (_, path) => /(^|\/)(lib|main|bin\/[^/]+)\.rs$/.test(path),
  marker: /^Cargo\.toml$/,
  dependencyFile: /(^|\/)(Cargo\.(toml|lock)|\.cargo\/config(\.toml)?)$/,
  configuration: ['**/{Cargo.toml,Cargo.lock,build.rs,rust-toolchain,rust-toolchain.toml}'],
  toolFiles: ['**/.cargo/**'],
  plainInstall: /^cargo fetch( +--[\w-]+)*$/,

  /** With no targets of its own, a package needs only an empty src/lib.rs. */
  declared(path, text) {
    if (posix.basename(path) !== 'Cargo.toml') return text;
    return rewriteToml<CargoToml>(text, (content) => ({
      ...only(content, /dependencies$|^(workspace|features|target|patch|replace|cargo-features)$/),
      ...(content.package && {
        package: only(content.package, /^(name|version|edition|rust-version|resolver|workspace)$/),
        lib: only(content.lib, /^proc.macro$/),
      }),
    }));
  },

  defaultInstall: ({ files }) =>
    [...files.values()].some((text) => /dependencies[\].]/.test(text)) ? 'cargo fetch' : undefined,

  placeholders: ({ files }) =>
    [...files.keys()]
      .filter((path) => path.endsWith('Cargo.toml'))
      .map((path) => posix.join(path, '../src/lib.rs')),

  warm({ paths, cwd }, [file = `${cwd}/src`], runnerArgs) {
    const manifest = posix.relative(cwd, posix.join(packageOf(file, paths), 'Cargo.toml'));
    return `cargo test --no-run --manifest-path ${quote(manifest)} ${runnerArgs}\n${FORGET_OWN_CODE}`;
  },

  environment: ({ deps, online }) => ({
    bins: [],
    env: {
      CARGO_HOME: `${deps}/cargo`,
      CARGO_TARGET_DIR: `${deps}/build/cargo`,
      CARGO_NET_OFFLINE: String(!online),
      CARGO_INCREMENTAL: '0',
      CARGO_PROFILE_DEV_DEBUG: '0',
      CARGO_TERM_COLOR: 'never',
    },
  }),

  detect: (tree, file) => runIn(outermostFolder(tree, file, 'Cargo.toml'), 'cargo'),

  /** Each Rust release warns of more, and a crate that denies warnings stops compiling. */
  remedy: (log) => (/\[(deny|forbid)\(/.test(log) ? { RUSTFLAGS: '--cap-lints=warn' } : undefined),
});

/** The folder of the package that a file belongs to. */
export function packageOf(file: string, paths: string[]): string {
  const folder = posix.dirname(file);
  return folder === '.' || paths.includes(`${folder}/Cargo.toml`)
    ? folder
    : packageOf(folder, paths);
}
