import assert from 'node:assert/strict';
import { cpSync } from 'node:fs';
import { join } from 'node:path';
import { test } from 'node:test';
import { Bench } from '../rig/bench.ts';
import { NODE_ONLY_PATH, needs } from '../rig/cli.ts';
import { writeKeg, writeLinks, writePrograms } from '../rig/programs.ts';
import { scratch, write } from '../rig/repo.ts';

test(
  "Homebrew's Node comes with what it loads, and with nothing else",
  needs('bwrap'),
  async () => {
    const prefix = scratch();
    const library = `${prefix}/opt/libuv/bin/node`;
    const node = `#!/bin/sh\ntest -e '${prefix}/lib/ld.so' && exec '${library}' "$@"\n`;
    writePrograms(writeKeg(prefix, 'node', ['some/tap/libuv']), { 'bin/node': node });
    cpSync(process.execPath, join(writeKeg(prefix, 'libuv'), 'bin/node'));
    writeKeg(prefix, 'private');
    write(prefix, { 'var/private': '', 'etc/private': '', 'lib/node_modules/npm/index.js': '' });
    writeLinks(prefix, { 'bin/node': '../Cellar/node/1.0/bin/node', 'lib/ld.so': '/bin/sh' });
    const bench = Bench.oracleOnly({ sandbox: 'bubblewrap' });
    bench.env = { PATH: `${prefix}/bin:${NODE_ONLY_PATH}` };
    bench.agent('mine', `node -p 1+1; cd '${prefix}'; find . -name private -o -name npm`);
    await bench.runAll();
    assert.equal(bench.attempt('mine', { file: 'stream.log' }), '2\n./lib/node_modules/npm\n');
  },
);

test('a host that is not allowed gets 403, not 500', needs('bwrap', 'curl'), async () => {
  const bench = Bench.oracleOnly({ sandbox: 'bubblewrap' });
  const plain = "curl -s -w ' %{http_code} ' http://refused.invalid";
  bench.agent('mine', `${plain}; curl -s -w '%{http_connect}' https://refused.invalid; echo`);
  await bench.runAll();
  assert.equal(
    bench.attempt('mine', { file: 'stream.log' }),
    "bakeoff: refused.invalid is not among this candidate's allow_hosts. 403 403\n",
  );
});
