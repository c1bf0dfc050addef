// Bundles the CLI into dist/. Each dynamic import becomes a chunk, so a run loads only what it uses.
import { chmodSync, cpSync, rmSync } from 'node:fs';
import { build } from 'esbuild';

const REQUIRE_FOR_COMMONJS = `import { createRequire as makeRequire } from 'node:module';
const require = makeRequire(import.meta.url);`;

rmSync('dist', { recursive: true, force: true });
await build({
  entryPoints: ['bin/bakeoff.ts'],
  outdir: 'dist',
  bundle: true,
  splitting: true,
  format: 'esm',
  platform: 'node',
  target: 'node20',
  minifyWhitespace: true,
  minifySyntax: true,
  // Ink asks for its developer tools only when told to.
  alias: { 'react-devtools-core': 'node:util' },
  external: ['bullmq', 'ioredis'],
  banner: { js: REQUIRE_FOR_COMMONJS },
  define: { 'process.env.NODE_ENV': '"production"' },
  logLevel: 'warning',
});
cpSync('adapters/guest', 'dist/guest', { recursive: true });
chmodSync('dist/bakeoff.js', 0o755);
