import assert from 'node:assert/strict';
import { existsSync, readFileSync, rmSync } from 'node:fs';
import { basename, dirname, join } from 'node:path';
import { describe, test } from 'node:test';
import { FIX, states } from '../rig/bench.ts';
import { needs } from '../rig/cli.ts';
import { writeKeg, writeLinks, writePrograms } from '../rig/programs.ts';
import { scratch, write } from '../rig/repo.ts';
import {
  benchIn,
  CODEX_PACKAGE,
  modelThatCalls,
  OPENCODE,
  PINNED,
  place,
  probeOf,
} from './installs.ts';

/** Its tools work only through the code-mode host. */
const CODEX = { agent: 'codex', model: 'gpt-6.1-sol' };
const GEMINI = { agent: 'gemini', model: 'gemini-2.5-pro' };
const GEMINI_SCRIPT = 'lib/node_modules/@google/gemini-cli/bundle/gemini.js';

/** Puts Gemini where "npm install -g" does. */
function placeGemini(prefix) {
  place(join(PINNED, '@google/gemini-cli'), join(prefix, 'lib/node_modules/@google/gemini-cli'));
  writeLinks(prefix, { 'bin/gemini': `../${GEMINI_SCRIPT}` });
}

describe('a CLI works however it was installed', { ...needs('bwrap'), concurrency: 2 }, () => {
  test('Codex from its own installer, whose login stays hidden', async (t) => {
    const home = scratch();
    const standalone = join(home, '.codex/packages/standalone');
    place(CODEX_PACKAGE, join(standalone, 'releases/1.0.0'));
    writeLinks(standalone, { current: join(standalone, 'releases/1.0.0') });
    writeLinks(home, { '.local/bin/codex': join(standalone, 'current/bin/codex') });
    write(home, { '.codex/auth.json': '{}' });
    const cmd = `test ! -e '${home}/.codex/auth.json' && ${FIX}`;
    const input = `text(await tools.exec_command(${JSON.stringify({ cmd })}));`;
    const model = await modelThatCalls(t, { name: 'exec', input });
    const bench = benchIn(home, ['.local/bin'], { ...CODEX, base_url: `${model.url}/v1` });
    assert.deepEqual(states(await bench.runAll()), { 'b1 mine': 'solved' });
  });

  test('Codex from "pnpm add -g"', async () => {
    const home = scratch();
    const store = join(home, 'pnpm/global/5/.pnpm');
    const native = dirname(dirname(CODEX_PACKAGE));
    place(join(PINNED, '@openai/codex'), join(store, 'codex/node_modules/@openai/codex'));
    place(native, join(store, 'native/node_modules/@openai/codex'));
    writeLinks(join(store, 'codex/node_modules/@openai'), {
      [basename(native)]: '../../../native/node_modules/@openai/codex',
    });
    const code = '$basedir/global/5/.pnpm/codex/node_modules/@openai/codex/bin/codex.js';
    const shim = `#!/bin/sh\nbasedir=$(dirname "$0")\nexec node "${code}" "$@"\n`;
    writePrograms(home, { 'pnpm/codex': shim });
    assert.equal(await probeOf(benchIn(home, ['pnpm'], CODEX)), 'proved');
  });

  test('Gemini from npm, with a Node from nvm', async () => {
    const home = scratch();
    const prefix = '.nvm/versions/node/v20';
    place(process.execPath, join(home, prefix, 'bin/node'));
    placeGemini(join(home, prefix));
    assert.equal(await probeOf(benchIn(home, [`${prefix}/bin`], GEMINI)), 'proved');
  });

  test("Gemini from Homebrew, whose script names Homebrew's Node", async () => {
    const prefix = scratch();
    const libexec = join(writeKeg(prefix, 'gemini-cli', ['node']), 'libexec');
    place(process.execPath, join(writeKeg(prefix, 'node'), 'bin/node'));
    placeGemini(libexec);
    const script = join(libexec, GEMINI_SCRIPT);
    const code = readFileSync(script, 'utf8');
    // It is a hard link to the pinned copy, which must stay as it is.
    rmSync(script);
    // The quotes are for the space in a scratch folder's name.
    const shebang = `#!/usr/bin/env -S "${prefix}/opt/node/bin/node"`;
    writePrograms(libexec, { [GEMINI_SCRIPT]: code.replace(/^#!.*/, shebang) });
    writeLinks(prefix, { 'bin/gemini': '../Cellar/gemini-cli/1.0/libexec/bin/gemini' });
    assert.equal(await probeOf(benchIn(prefix, ['bin'], GEMINI)), 'proved');
  });
});

const hasSystemRipgrep = ['/usr/bin', dirname(process.execPath)].some((folder) =>
  existsSync(join(folder, 'rg')),
);

describe('opencode from its own installer', { ...needs('bwrap'), concurrency: 2 }, () => {
  function probeWithRipgrep(path, model) {
    const home = scratch();
    place(OPENCODE, join(home, '.opencode/bin/opencode'));
    if (path) place(join(CODEX_PACKAGE, 'codex-path/rg'), join(home, path));
    return probeOf(benchIn(home, ['.opencode/bin', 'bin'], { agent: 'opencode', model }));
  }

  test('searches with an rg that is in no system folder', async () => {
    assert.equal(await probeWithRipgrep('bin/rg', 'anthropic/claude-sonnet-4-6'), 'proved');
  });

  test('searches with the rg that it once downloaded', async () => {
    assert.equal(await probeWithRipgrep('.cache/opencode/bin/rg', 'openai/gpt-5.5'), 'proved');
  });

  test('is refused with no rg', { skip: hasSystemRipgrep && 'this system has rg' }, async () => {
    const result = await probeWithRipgrep(undefined, 'google/gemini-2.5-pro');
    assert.match(result, /^broken: opencode cannot search: .*Install ripgrep/);
  });
});
