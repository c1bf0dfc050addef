import assert from 'node:assert/strict';
import { basename, dirname, join } from 'node:path';
import { describe, test } from 'node:test';
import { FIX, states } from '../rig/bench.ts';
import { needs } from '../rig/cli.ts';
import { writeLinks, writePrograms } from '../rig/programs.ts';
import { scratch, write } from '../rig/repo.ts';
import { benchIn, CODEX_PACKAGE, modelThatCalls, PINNED, place, probeOf } from './installs.ts';

/** Its tools work only through the code-mode host. */
const CODEX = { agent: 'codex', model: 'gpt-6.2-sol' };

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
});
