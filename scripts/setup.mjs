// Makes a fresh clone ready to run: installs what is missing and bundles what is out of date.
// npm also calls it to pack, from a clone with no dependencies, so it imports only Node's own modules.
import { execFileSync } from 'node:child_process';
import { existsSync, readdirSync, statSync } from 'node:fs';
import { join } from 'node:path';

const SOURCE_FOLDERS = [
  'bin',
  'workflows',
  'rules',
  'domain',
  'pipeline',
  'cache',
  'manifest',
  'adapters',
  'scripts',
];

function modified(path) {
  return existsSync(path) ? statSync(path).mtimeMs : 0;
}

function newestSource() {
  const paths = SOURCE_FOLDERS.flatMap((folder) =>
    readdirSync(folder, { recursive: true }).map((name) => join(folder, name)),
  );
  return Math.max(modified('package-lock.json'), ...paths.map(modified));
}

function needsInstall() {
  if (process.argv.includes('--prepare')) return !existsSync('node_modules/esbuild');
  return modified('node_modules/.package-lock.json') < modified('package-lock.json');
}

// `npm pack` prints the archive's name on stdout, which scripts read.
const toStderr = { stdio: ['ignore', 2, 2] };

if (needsInstall()) {
  const flags = [
    '--include=dev',
    '--ignore-scripts',
    '--global=false',
    '--dry-run=false',
    '--no-audit',
    '--no-fund',
  ];
  execFileSync('npm', ['ci', ...flags], toStderr);
}
// The build writes this file last, so one that failed is not taken for current.
if (modified('dist/LICENSES.txt') < newestSource()) {
  execFileSync(process.execPath, ['scripts/build.mjs'], toStderr);
}
