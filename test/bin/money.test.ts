import assert from 'node:assert/strict';
import { spawnSync } from 'node:child_process';
import { once } from 'node:events';
import { createServer } from 'node:http';
import { test } from 'node:test';
import { Bench, FIX, states } from '../rig/bench.ts';
import { needs } from '../rig/cli.ts';

const using = (usage) => `echo '${JSON.stringify(usage)}' > "$BAKEOFF_USAGE_FILE"`;

test('cost is reported, computed or unknown, and a fault is pending only before any work', async () => {
  const bench = Bench.calc({ count: 2 });
  const tokens = { input_tokens: 1000, cached_input_tokens: 900, output_tokens: 0 };
  bench.agent('priced', using(tokens), { price: { input: 10, cached_input: 1, output: 1 } });
  bench.agent('silent', `${FIX}; echo 'error 429: quota exceeded'; exit 75`).agent('blocked', 'no-such-agent');
  bench.candidates.push({ key: 'absent', profile: 'none' });
  const { cells } = await bench.approve();
  const outcomes = cells.slice(0, 4).map(({ quality, cost_usd }) => [quality, cost_usd]);
  assert.deepEqual(outcomes, [
    ['failed', 0.0019],
    ['solved', null],
    ['pending', 0],
    ['pending', 0],
  ]);
  assert.equal(bench.launches.filter((key) => key === 'blocked').length, 1);
});

test('--max-cost starts only what fits, counts an unknown cost as the cap, and refuses no cap', async () => {
  const bench = Bench.calc().agent('cheap', using({ cost_usd: 0.1 }), { max_cost_usd: 1 });
  for (const key of ['unknown', 'last']) bench.agent(key, 'true', { max_cost_usd: 1 });
  assert.equal((await bench.cli('run', '--yes')).code, 2);
  const bounded = await bench.json('run', '--yes', '--max-cost', '2', '--drive-jobs', '3');
  assert.deepEqual([bounded.code, bounded.plan.refusal, bench.launches.sort()], [3, 'budget', ['cheap', 'unknown']]);
  bench.agent('uncapped');
  assert.match((await bench.json('run', '--yes', '--max-cost', '9')).error, /cannot bound uncapped/);
  assert.equal(bench.launches.length, 2);
});

test('a drive is ended at its cap and scored, and is stale once the cap is raised', async () => {
  const bench = Bench.calc().agent('mine', `${FIX}; ${using({ cost_usd: 1.5 })}; sleep 500`, { max_cost_usd: 1 });
  assert.deepEqual([states(await bench.approve()), bench.attempt('mine').ended], [{ 'b1 mine': 'solved' }, 'budget']);
  bench.candidates[0].max_cost_usd = 2;
  assert.deepEqual((await bench.json('status')).cells[0].changed, ['max_cost_usd']);
});

test("secrets are masked, and a candidate's files are laid in but are no part of its patch", async () => {
  const script =
    'cat AGENTS.md; printf ${MY_KEY%value}; sleep 0.1; echo value; echo "$MY_KEY" > .env; echo more >> AGENTS.md';
  const bench = Bench.calc().agent('mine', script, { env: ['MY_KEY'], files: { 'AGENTS.md': 'brief.md' } });
  bench.write({ 'brief.md': 'Be brief.\n' });
  bench.env = { MY_KEY: 'sk-very-secret-value' };
  await bench.approve();
  assert.equal(bench.attempt('mine', { file: 'stream.log' }), 'Be brief.\n[masked]\n');
  assert.doesNotMatch(bench.attempt('mine', { file: 'patch.diff' }), /AGENTS/);
  assert.equal(spawnSync('grep', ['-r', 'very-secret', bench.folder]).status, 1);
});

test("the sandbox reaches only allowed hosts, through the user's own proxy", needs('bwrap', 'curl'), async () => {
  const serve = async (name) => {
    const server = createServer((request, response) => response.end(`${name} ${request.url}\n`));
    await once(server.listen(0, '127.0.0.1').unref(), 'listening');
    return `127.0.0.1:${server.address().port}`;
  };
  const [allowed, refused, proxy] = await Promise.all(['allowed', 'refused', 'proxy'].map(serve));
  const direct = `curl -sf --noproxy '*' ${allowed}; curl -sf --noproxy '*' ${refused}`;
  const bench = Bench.calc({ sandbox: 'bubblewrap' });
  const settings = { base_url: `http://${allowed}`, allow_hosts: ['*.allowed.invalid'] };
  bench.agent('mine', `curl -sf ${allowed}; curl -sf ${refused}; ${direct}; curl -sf a.allowed.invalid`, settings);
  bench.agent('open', direct, { network: 'open' });
  bench.env = { http_proxy: `http://${proxy}` };
  await bench.approve();
  assert.equal(
    bench.attempt('mine', { file: 'stream.log' }),
    'allowed /\nallowed /\nproxy http://a.allowed.invalid/\n',
  );
  assert.deepEqual(bench.attempt('mine').refused_hosts, [refused]);
  assert.equal(bench.attempt('open', { file: 'stream.log' }), 'allowed /\nrefused /\n');
});

test("a passed variable whose value is also in the code does not spoil the agent's patch", async () => {
  const bench = Bench.calc().agent('mine', FIX, { env: ['MODE', 'SOME_KEY'] });
  bench.env = { MODE: 'exports.add', SOME_KEY: 'exports.name' };
  assert.deepEqual(states(await bench.approve()), { 'b1 mine': 'solved' });
});
