// Bundles the CLI into dist/. Each dynamic import becomes a chunk, so a run loads only what it uses.
import { chmodSync, cpSync, rmSync, writeFileSync } from 'node:fs';
import standaloneCode from 'ajv/dist/standalone/index.js';
import { build } from 'esbuild';
import { tsImport } from 'tsx/esm/api';

const REQUIRE_FOR_COMMONJS = `import { createRequire as makeRequire } from 'node:module';
const require = makeRequire(import.meta.url);`;

const PARSER_PACKAGE = 'node_modules/@vscode/tree-sitter-wasm';
// That package has only its own licence. It is compiled from these MIT projects, whose notices must go with it.
const PARSER_HOLDERS = {
  'tree-sitter': '2018-2024 Max Brunsfeld',
  'tree-sitter-go': '2014 Max Brunsfeld',
  'tree-sitter-java': '2017 Ayman Nadeem',
  'tree-sitter-javascript': '2014 Max Brunsfeld',
  'tree-sitter-python': '2016 Max Brunsfeld',
  'tree-sitter-ruby': '2016 Rob Rix',
  'tree-sitter-rust': '2017 Maxim Sokolov',
  'tree-sitter-tsx': '2017 Max Brunsfeld',
  'tree-sitter-typescript': '2017 Max Brunsfeld',
};

const { readLicenses } = await tsImport('./licenses.ts', import.meta.url);
const { ajv } = await tsImport('../manifest/schema-checks.ts', import.meta.url);
const compiledSchemas = {
  name: 'compiled-schemas',
  setup({ onLoad }) {
    onLoad({ filter: /schema-checks\.ts$/ }, () => ({ contents: standaloneCode(ajv) }));
  },
};

rmSync('dist', { recursive: true, force: true });
const options = {
  bundle: true,
  format: 'esm',
  platform: 'node',
  target: 'node20',
  minifyWhitespace: true,
  minifySyntax: true,
  alias: {
    // Ink asks for its developer tools only when told to.
    'react-devtools-core': 'node:util',
    // Its main build loads its own files in a way that a bundler cannot follow.
    'jsonc-parser': 'jsonc-parser/lib/esm/main.js',
  },
  plugins: [compiledSchemas],
  external: ['bullmq', 'ioredis'],
  banner: { js: REQUIRE_FOR_COMMONJS },
  define: { 'process.env.NODE_ENV': '"production"', BUNDLED: 'true' },
  metafile: true,
  logLevel: 'warning',
};
const bundles = await Promise.all([
  build({ ...options, entryPoints: ['bin/bakeoff.ts'], outdir: 'dist', splitting: true }),
  // One file, since each exported Harbor task gets a copy.
  build({ ...options, entryPoints: ['bin/verifier.ts'], outfile: 'dist/verifier.mjs' }),
]);
cpSync('adapters/guest', 'dist/guest', { recursive: true });
const parserFiles = [
  'tree-sitter.js',
  ...Object.keys(PARSER_HOLDERS).map((name) => `${name}.wasm`),
];
for (const name of parserFiles) {
  cpSync(`${PARSER_PACKAGE}/wasm/${name}`, `dist/parser/${name}`, { dereference: true });
}
writeFileSync('dist/parser/package.json', '{"type": "commonjs"}\n');
chmodSync('dist/bakeoff.js', 0o755);
const bundled = bundles.flatMap(({ metafile }) => Object.keys(metafile.inputs));
writeFileSync('dist/LICENSES.txt', readLicenses([...bundled, PARSER_PACKAGE], PARSER_HOLDERS));
