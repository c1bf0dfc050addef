import assert from 'node:assert/strict';
import { join } from 'node:path';
import { describe, test } from 'node:test';
import { FIX, states } from '../rig/bench.ts';
import { needs } from '../rig/cli.ts';
import { writeLinks } from '../rig/programs.ts';
import { scratch, write } from '../rig/repo.ts';
import { benchIn, CODEX_PACKAGE, modelThatCalls, place } from './installs.ts';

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
});
