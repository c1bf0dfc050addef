import assert from 'node:assert/strict';
import { execFileSync } from 'node:child_process';
import { once } from 'node:events';
import { cpSync, readFileSync } from 'node:fs';
import { createServer } from 'node:https';
import { join } from 'node:path';
import { test } from 'node:test';
import { Bench } from '../rig/bench.ts';
import { BIN, bakeoff, NODE_ONLY_PATH, needs } from '../rig/cli.ts';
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

/** Serves HTTPS on loopback, with a certificate that signs itself. */
async function serveTls(t) {
  const folder = scratch();
  const request = 'req -x509 -newkey rsa:2048 -nodes -keyout key -out cert -subj /CN=test';
  const options = { cwd: folder, stdio: 'ignore' };
  execFileSync(
    'openssl',
    [...request.split(' '), '-addext', 'subjectAltName=IP:127.0.0.1'],
    options,
  );
  const [key, cert] = ['key', 'cert'].map((name) => readFileSync(join(folder, name), 'utf8'));
  const server = createServer({ key, cert }, (_, response) => response.end('trusted\n'));
  await once(server.listen(0, '127.0.0.1'), 'listening');
  t.after(() => server.close());
  return { url: `https://127.0.0.1:${server.address().port}`, cert };
}

test(
  'TLS works where /etc/ssl/certs links into /etc/ca-certificates, as on Arch',
  needs('bwrap', 'curl', 'openssl'),
  async (t) => {
    const { url, cert } = await serveTls(t);
    const etc = scratch();
    write(etc, { 'ca-certificates/extracted/bundle.pem': cert });
    writeLinks(etc, {
      'ssl/certs/ca-certificates.crt': '../../ca-certificates/extracted/bundle.pem',
      'ssl/cert.pem': '../ca-certificates/extracted/bundle.pem',
    });
    const bundles = ['/etc/ssl/certs/ca-certificates.crt', '/etc/ssl/cert.pem'];
    const script = bundles.map((bundle) => `curl -sS --cacert ${bundle} ${url}`).join('; ');
    const bench = Bench.oracleOnly({ sandbox: 'bubblewrap' });
    bench.agent('mine', script, { base_url: url, max_cost_usd: 1 }).save();

    // Only this run of bakeoff sees that /etc, and no variable names other certificates.
    const binds = ['ssl', 'ca-certificates'].flatMap((name) => [
      '--bind',
      join(etc, name),
      `/etc/${name}`,
    ]);
    const clean = ['env', '-i', `PATH=${NODE_ONLY_PATH}`, `HOME=${scratch()}`];
    const command = ['bwrap', '--dev-bind', '/', '/', ...binds, ...clean, process.execPath, BIN];
    const { code, text } = await bakeoff(bench.folder, ['run', '--yes', '--max-cost', '1'], {
      command,
    });
    assert.equal(code, 0, text);
    assert.equal(bench.attempt('mine', { file: 'stream.log' }), 'trusted\ntrusted\n');
  },
);
