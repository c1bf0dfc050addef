import assert from 'node:assert/strict';
import { spawnSync } from 'node:child_process';
import { once } from 'node:events';
import { createServer } from 'node:http';
import { test } from 'node:test';
import { Bench, FIX, reportUsage, states } from '../rig/bench.ts';
import { needs } from '../rig/cli.ts';

/** The verdict and cost of the first four cells. */
const OUTCOMES = [
  ['a cost is computed from tokens and prices', 'failed', 0.0019],
  ['a fault after some work is scored, at an unknown cost', 'solved', null],
  ['a command that does not exist is pending, and free', 'pending', 0],
  ['a candidate that cannot start is pending, and free', 'pending', 0],
];

test('costs and faults', async (t) => {
  const bench = Bench.oracleOnly({ count: 2 });
  const tokens = { input_tokens: 1000, cached_input_tokens: 900, output_tokens: 0 };
  bench.agent('priced', reportUsage(tokens), { price: { input: 10, cached_input: 1, output: 1 } });
  bench.agent('silent', `${FIX}; echo 'error 429: quota exceeded'; exit 75`);
  bench.agent('blocked', 'no-such-agent');
  bench.candidates.push({ key: 'absent', profile: 'none' });
  const { cells } = await bench.approve();

  for (const [index, [title, quality, cost]] of OUTCOMES.entries()) {
    await t.test(title, () => {
      assert.deepEqual([cells[index].quality, cells[index].cost_usd], [quality, cost]);
    });
  }

  await t.test('a blocked candidate is not launched for the next bug', () => {
    assert.equal(bench.launchesOf('blocked'), 1);
  });
});

test('--max-cost', async (t) => {
  const bench = Bench.oracleOnly();
  bench.agent('cheap', reportUsage({ cost_usd: 0.1 }), { max_cost_usd: 1 });
  for (const key of ['unknown', 'last']) bench.agent(key, 'true', { max_cost_usd: 1 });

  await t.test('--yes is refused without it', async () => {
    assert.equal((await bench.cli('run', '--yes')).code, 2);
  });

  await t.test('it starts only what fits, and counts an unknown cost as the cap', async () => {
    const { code, plan } = await bench.json('run', '--yes', '--max-cost', '2', '--drive-jobs', '3');
    assert.deepEqual([code, plan.refusal], [3, 'budget']);
    assert.deepEqual(bench.launches.sort(), ['cheap', 'unknown']);
  });

  await t.test('it refuses a candidate that has no cap', async () => {
    const { error } = await bench.agent('uncapped').json('run', '--yes', '--max-cost', '9');
    assert.match(error, /cannot bound uncapped/);
    assert.equal(bench.launches.length, 2);
  });
});

test('a drive that reaches its cap', async (t) => {
  const script = `${FIX}; ${reportUsage({ cost_usd: 1.5 })}; sleep 500`;
  const bench = Bench.oracleOnly().agent('mine', script, { max_cost_usd: 1 });

  await t.test('it is ended and scored', async () => {
    assert.deepEqual(states(await bench.runAll()), { 'b1 mine': 'solved' });
    assert.equal(bench.attempt('mine').ended, 'budget');
  });

  await t.test('it is stale once the cap is raised', async () => {
    bench.candidates[0].max_cost_usd = 2;
    assert.deepEqual((await bench.json('status')).cells[0].changed, ['max_cost_usd']);
  });
});

const LEAKING_SCRIPT = [
  'cat AGENTS.md',
  'printf ${MY_KEY%value}; sleep 0.1; echo value',
  'echo "$MY_KEY" > .env',
  'echo more >> AGENTS.md',
].join('; ');

test("a candidate's variables and files", async (t) => {
  const bench = Bench.oracleOnly();
  bench.agent('leaks', LEAKING_SCRIPT, { env: ['MY_KEY'], files: { 'AGENTS.md': 'brief.md' } });
  bench.write({ 'brief.md': 'Be brief.\n' });
  bench.env = { MY_KEY: 'sk-very-secret-value' };
  await bench.runAll();

  await t.test('the log shows the file, and masks a secret printed in two parts', () => {
    assert.equal(bench.attempt('leaks', { file: 'stream.log' }), 'Be brief.\n[masked]\n');
  });

  await t.test('the files are no part of the patch', () => {
    assert.doesNotMatch(bench.attempt('leaks', { file: 'patch.diff' }), /AGENTS/);
  });

  await t.test('the secret is stored nowhere in the bench', () => {
    assert.equal(spawnSync('grep', ['-r', 'very-secret', bench.folder]).status, 1);
  });
});

/** Starts a local server that answers with its name and the URL, and gives its address. */
async function serve(name) {
  const server = createServer((request, response) => response.end(`${name} ${request.url}\n`));
  await once(server.listen(0, '127.0.0.1').unref(), 'listening');
  return `127.0.0.1:${server.address().port}`;
}

test('the network in the sandbox', needs('bwrap', 'curl'), async (t) => {
  const [allowed, refused, proxy] = await Promise.all(['allowed', 'refused', 'proxy'].map(serve));
  const direct = `curl -sf --noproxy '*' ${allowed}; curl -sf --noproxy '*' ${refused}`;
  const script = `curl -sf ${allowed}; curl -sf ${refused}; ${direct}; curl -sf a.allowed.invalid`;
  const bench = Bench.oracleOnly({ sandbox: 'bubblewrap' });
  bench.agent('mine', script, {
    base_url: `http://${allowed}`,
    allow_hosts: ['*.allowed.invalid'],
  });
  bench.agent('open', direct, { network: 'open' });
  bench.env = { http_proxy: `http://${proxy}` };
  await bench.runAll();

  await t.test("an agent reaches only allowed hosts, through the user's own proxy", () => {
    const log = bench.attempt('mine', { file: 'stream.log' });
    assert.equal(log, 'allowed /\nallowed /\nproxy http://a.allowed.invalid/\n');
  });

  await t.test('the attempt lists the hosts that were refused', () => {
    assert.deepEqual(bench.attempt('mine').refused_hosts, [refused]);
  });

  await t.test('an open network reaches every host', () => {
    assert.equal(bench.attempt('open', { file: 'stream.log' }), 'allowed /\nrefused /\n');
  });
});
