import assert from 'node:assert/strict';
import { execFileSync } from 'node:child_process';
import { once } from 'node:events';
import { chmodSync, cpSync, mkdirSync, symlinkSync } from 'node:fs';
import { createServer } from 'node:http';
import { join } from 'node:path';
import { test } from 'node:test';
import { findProgram } from '../../adapters/toolchains/toolchains.ts';
import { Bench, states } from '../rig/bench.ts';
import { bakeoff, NODE_ONLY_PATH, needs, ROOT } from '../rig/cli.ts';
import { addDemoProject } from '../rig/demo.ts';
import { scratch, write } from '../rig/repo.ts';

test(
  'an agent finds nothing of the bench, the checkout, another cell or our variables',
  needs('bwrap'),
  async () => {
    const bench = Bench.oracleOnly({ sandbox: 'bubblewrap' });
    // The whole PATH, so that the sandbox shows every toolchain of this machine.
    bench.env = { PATH: process.env.PATH, PRIVATE_VALUE: 'private', NAMED: 'yes' };
    bench.agent('first', 'echo mine > /tmp/note; echo mine > ~/note; echo mine > note');
    const places = [bench.folder, bench.repo.folder, ROOT, '/tmp/note', '/home/agent/note', 'note'];
    const look = places.map((path) => `test -e '${path}' && echo 'saw ${path}'`).join('; ');
    bench.agent(
      'second',
      `${look}; echo "$PWD $PRIVATE_VALUE$NAMED"; touch /usr/x 2>/dev/null && echo wrote`,
      {
        env: ['NAMED'],
      },
    );
    await bench.runAll();
    assert.equal(bench.attempt('second', { file: 'stream.log' }), '/workspace yes\n');
  },
);

test(
  'a Node outside the system comes with its libraries, and not with its neighbours',
  needs('bwrap'),
  async () => {
    const prefix = scratch();
    cpSync(process.execPath, join(prefix, 'bin/node'));
    write(prefix, {
      'lib/libnode.so.127': '',
      'lib/node_modules/private/index.js': '',
      'lib/notes.txt': '',
    });
    const bench = Bench.oracleOnly({ sandbox: 'bubblewrap' });
    bench.env = { PATH: `${prefix}/bin:${NODE_ONLY_PATH}` };
    bench.agent('mine', `ls '${prefix}/lib'`);
    await bench.runAll();
    assert.equal(bench.attempt('mine', { file: 'stream.log' }), 'libnode.so.127\n');
  },
);

test(
  "one connection to the proxy reaches the agent's own server and the provider",
  needs('bwrap', 'curl'),
  async (t) => {
    const provider = createServer((_, response) => response.end('provider\n'));
    await once(provider.listen(0, '127.0.0.1'), 'listening');
    t.after(() => provider.close());
    const [base_url, own] = [
      `http://127.0.0.1:${provider.address().port}`,
      'http://127.0.0.1:4096',
    ];
    const serve = `node -e "http.createServer((_, reply) => reply.end('own\\n')).listen(4096, '127.0.0.1')" &`;
    const wait = `until curl -so /dev/null --noproxy '*' ${own}; do sleep 0.1; done`;
    const bench = Bench.oracleOnly({ sandbox: 'bubblewrap' });
    await bench
      .agent('mine', `${serve} ${wait}; curl -s ${own} ${base_url} ${own}`, { base_url })
      .runAll();
    assert.equal(bench.attempt('mine', { file: 'stream.log' }), 'own\nprovider\nown\n');
  },
);

test('a machine without bubblewrap', async (t) => {
  const bin = join(scratch(), 'bin');
  mkdirSync(bin);
  for (const name of ['git', 'node', 'sh', 'bash', 'cp', 'mv', 'rm', 'chmod', 'sed']) {
    symlinkSync(findProgram(name), join(bin, name));
  }
  const bench = Bench.oracleOnly({ count: 2 }).agent('mine');
  Object.assign(bench, { sandbox: 'auto', env: { PATH: bin } });
  const asked = await bench.json('run');

  await t.test('free work says once that it has no sandbox', () => {
    assert.equal(asked.stderr.match(/without a sandbox/g).length, 1);
  });

  await t.test('a drive is refused, with the flag that would allow it', async () => {
    const refused = await bench.json('run', '--approve', asked.plan.digest);
    assert.deepEqual([refused.code, bench.launches], [2, []]);
    assert.match(refused.error, /--sandbox none/);
  });

  await t.test('--sandbox none allows drives', async () => {
    bench.sandbox = 'none';
    assert.deepEqual(states(await bench.runAll()), { 'b1 mine': 'solved', 'b2 mine': 'solved' });
  });
});

for (const sandbox of ['bubblewrap', 'none']) {
  test(`it works for a user who is not root (sandbox: ${sandbox})`, needs('bwrap'), async () => {
    const folder = scratch();
    addDemoProject(folder);
    for (const name of ['dist', 'package.json']) {
      cpSync(join(ROOT, name), join(folder, name), { recursive: true });
    }
    cpSync(process.execPath, join(folder, 'bin/node'));
    const nobody = process.getuid() === 0 ? { uid: 65534, gid: 65534 } : {};
    if (nobody.uid) execFileSync('chown', ['-R', '65534:65534', folder]);
    chmodSync(folder, 0o755);
    const env = { HOME: folder, PATH: `${folder}/bin:/usr/bin:/bin` };
    const options = {
      ...nobody,
      env,
      command: [join(folder, 'bin/node'), join(folder, 'dist/bakeoff.js')],
    };
    const args = [
      'run',
      '--project',
      'demo',
      '--bug',
      'b3',
      '--candidates',
      'projects/demo/candidates.yaml',
    ];
    const approved = [
      '--candidate',
      'careful',
      '--yes',
      '--max-cost',
      '1',
      '--sandbox',
      sandbox,
      '--json',
    ];
    const { stdout, text } = await bakeoff(folder, [...args, ...approved], options);
    assert.deepEqual(states(JSON.parse(stdout)), { 'b3 careful': 'solved' }, text);
  });
}
