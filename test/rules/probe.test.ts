import assert from 'node:assert/strict';
import { existsSync, readFileSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { test } from 'node:test';
import { findProgram } from '../../adapters/toolchains/toolchains.ts';
import { Bench, states } from '../rig/bench.ts';
import { writeLinks, writePrograms } from '../rig/programs.ts';
import { scratch, write } from '../rig/repo.ts';

const REAL_KEY = 'the-real-key-0123456789';
const SYSTEM_PROGRAMS = 'git sh bash cp mv rm chmod sed find env ls'.split(' ');

/** A bench on a machine whose only agent is a `claude` that is this script, if any. */
function benchWith(script, ...candidates) {
  const home = scratch();
  const log = join(home, 'starts');
  const links = SYSTEM_PROGRAMS.map((name) => [`bin/${name}`, findProgram(name)]);
  writeLinks(home, { ...Object.fromEntries(links), 'bin/node': process.execPath });
  const record = `{ echo STARTED; env; ls -A "$HOME"; } >> '${log}'`;
  if (script) writePrograms(home, { 'bin/claude': `#!/bin/sh\n${record}\n${script}\n` });
  const bench = Bench.oracleOnly();
  bench.env = { HOME: home, PATH: join(home, 'bin'), ANTHROPIC_API_KEY: REAL_KEY };
  bench.env.BAKEOFF_PROBE = '1';
  bench.candidates.push(...candidates.map((one) => ({ agent: 'claude-code', ...one })));
  const readLog = () => (existsSync(log) ? readFileSync(log, 'utf8') : '');
  const countStarts = () => readLog().split('STARTED').length - 1;
  return { bench, home, readLog, countStarts };
}

test('a CLI that cannot start', async (t) => {
  const { bench, home, readLog, countStarts } = benchWith(
    'printf "Error: libfoo.so is missing\\n  at start\\nNode.js v20\\n" >&2; exit 1',
    { key: 'one', env: ['ANTHROPIC_API_KEY', 'CLAUDE_CODE_USE_BEDROCK'] },
    { key: 'two', share_login: true, base_url: 'http://127.0.0.1:9/gateway' },
  );
  bench.env.CLAUDE_CODE_USE_BEDROCK = '1';
  bench.env.AWS_BEARER_TOKEN_BEDROCK = REAL_KEY;
  bench.env.AWS_REGION = 'us-east-1';
  const login = { claudeAiOauth: { accessToken: REAL_KEY, expiresAt: Date.UTC(2100, 0) } };
  write(home, { '.claude/.credentials.json': JSON.stringify(login) });
  const checked = await bench.json('preflight');

  await t.test('is an error of preflight, with its cause and a remedy', () => {
    assert.equal(checked.code, 1);
    assert.match(checked.errors[0], /^one: claude cannot start: .*libfoo.so.*install claude again/);
  });

  await t.test('is started once for candidates that differ only in their logins', () => {
    assert.deepEqual(
      checked.probes.map(({ candidate, status }) => `${candidate} ${status}`),
      ['one broken', 'two broken'],
    );
    assert.equal(countStarts(), 1);
  });

  await t.test('is given a dummy key, and nothing of a real login', () => {
    assert.match(readLog(), /^ANTHROPIC_API_KEY=.*dummy/m);
    assert.doesNotMatch(readLog(), new RegExp(`${REAL_KEY}|BEDROCK|/gateway|^\\.claude`, 'm'));
  });

  await t.test('is tried again by a run, which leaves its cells pending unlaunched', async () => {
    const result = await bench.runAll();
    assert.deepEqual(states(result), { 'b1 one': 'pending', 'b1 two': 'pending' });
    assert.match(result.stderr, /probe +one: claude cannot start: .*libfoo/);
    assert.match(bench.attempt('one').reason, /^not started: claude cannot start: .*libfoo/);
    assert.equal(countStarts(), 2);
  });

  await t.test('is not started where BAKEOFF_PROBE is 0', async () => {
    bench.env.BAKEOFF_PROBE = '0';
    const { code, probes } = await bench.json('preflight');
    assert.deepEqual([code, probes[0].status, countStarts()], [0, 'unproved', 2]);
  });

  await t.test('is reported as missing once it is removed', async () => {
    bench.env.BAKEOFF_PROBE = '1';
    rmSync(join(home, 'bin/claude'));
    await bench.runAll('--candidate', 'one');
    const { ended, reason } = bench.attempt('one', { number: 2 });
    assert.deepEqual([ended, reason], ['pending', 'claude is not on PATH. Install it.']);
  });
});

test('what cannot be pointed at the scripted model is unproved, and only a warning', async () => {
  const askProxy = `const { port } = new URL(process.env.HTTPS_PROXY);
    const options = { host: "127.0.0.1", port, method: "CONNECT", path: "provider.invalid:443" };
    http.request(options).on("connect", () => process.exit(1)).end();`;
  const { bench } = benchWith(
    `node -e '${askProxy}'`,
    { key: 'wrapped' },
    { key: 'person', agent: 'manual' },
  );
  const { code, warnings } = await bench.agent('mine').json('preflight');
  assert.deepEqual([code, bench.launches, warnings.length], [0, [], 2]);
  assert.match(warnings[0], /^wrapped: .*unproved.*asks for provider.invalid:443/);
  assert.match(warnings[1], /^mine: .*unproved.*command/);
});
