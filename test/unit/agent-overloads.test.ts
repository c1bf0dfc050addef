import assert from 'node:assert/strict';
import { describe, test } from 'node:test';
import { setTimeout as sleep } from 'node:timers/promises';
import { Clock } from '../../adapters/system/clock.ts';
import { checkWait } from '../../domain/attempt/limits.ts';
import { follow } from '../rig/agents.ts';

const CAUSES = {
  401: 'invalid key',
  429: 'Rate limit reached',
  529: 'Provider is overloaded',
};

/** How each CLI tells of words from the model, and of a retry. With no status, no reply came. */
const STREAMS = {
  'claude-code': {
    said: { type: 'assistant', message: { content: [{ type: 'text', text: 'Looking.' }] } },
    retry: (status, error) => ({
      type: 'system',
      subtype: 'api_retry',
      retry_delay_ms: 2000,
      error_status: status ?? null,
      error,
    }),
  },
  codex: {
    said: { type: 'item.completed', item: { type: 'agent_message', text: 'Looking.' } },
    retry: (status, cause) => ({
      type: 'error',
      message: `Reconnecting... 1/10 (unexpected status ${status ?? 594}: ${cause})`,
    }),
  },
  gemini: {
    said: { type: 'message', role: 'assistant', content: 'Looking.' },
    retry: (status, cause) =>
      `Attempt 1 failed${status ? ` with status ${status}` : ''}. Retrying with backoff... ${cause}`,
  },
  opencode: {
    said: { type: 'text', part: { text: 'Looking.' } },
    retry: (_status, cause) => ({ type: 'retry', cause, delayMs: 2000 }),
  },
};

for (const [agent, { said, retry }] of Object.entries(STREAMS)) {
  describe(`${agent}, when its provider fails`, () => {
    const read = (...lines) => follow(agent, lines).reader;
    const retries = (count, status, cause = CAUSES[status] ?? 'Connection refused') =>
      Array(count).fill(retry(status, cause));

    test('waits out an overload, before the model has responded and after', () => {
      const overloads = [...retries(5, 529), ...retries(3, 429)];
      for (const reader of [read(...overloads), read(said, ...overloads)]) {
        assert.match(reader.waitsFor().cause, /Rate limit/);
        assert.equal(reader.givesUp(), undefined);
      }
    });
    test('stops waiting when the model responds', () => {
      assert.equal(read(...retries(3, 401), said).waitsFor(), undefined);
    });
    test('is blocked by the third refusal of its login', () => {
      assert.equal(read(...retries(2, 401)).givesUp(), undefined);
      assert.match(read(...retries(3, 401)).givesUp().reason, /keeps failing: .*invalid key/);
      assert.equal(read(...retries(3, 401)).givesUp().kind, 'blocked');
    });
    test('is blocked by a host that it never reached, but waits for one that it did', () => {
      assert.equal(read(...retries(3)).givesUp().kind, 'blocked');
      assert.equal(read(said, ...retries(9)).givesUp(), undefined);
    });
    test('is interrupted by a spent quota, but not by a limit per minute', () => {
      const quota = 'You exceeded your current quota.';
      assert.equal(read(said, ...retries(3, 429, quota)).givesUp().kind, 'interrupted');
      const perMinute = retries(3, 429, `${quota} Please retry in 20s.`);
      assert.equal(read(said, ...perMinute).givesUp(), undefined);
    });
    test('is interrupted once it has waited for longer than its timeout', () => {
      const reader = read(said, ...retries(1, 529));
      assert.equal(checkWait(reader, 59_000, 60_000), undefined);
      assert.equal(checkWait(reader, 61_000, 60_000).kind, 'interrupted');
      assert.equal(checkWait(read(...retries(1, 529)), 61_000, 60_000).kind, 'blocked');
    });
  });
}

test('a delay that outlasts the timeout is not waited for', () => {
  const retries = {
    'claude-code': STREAMS['claude-code'].retry(429, 'rate_limit'),
    codex: 'TRACE codex_otel: event.name="codex.retry" retry.attempt=1 retry.delay_ms=2000',
    gemini: 'Suggested retry after 2s.. Retrying after 2000ms...',
    opencode: STREAMS.opencode.retry(429, 'Rate limit reached'),
  };
  for (const [agent, retry] of Object.entries(retries)) {
    const { reader } = follow(agent, [STREAMS[agent].said, retry]);
    assert.equal(checkWait(reader, 0, 2000), undefined, agent);
    assert.match(checkWait(reader, 0, 1999).reason, /outlasts the timeout/, agent);
  }
});

test("waiting on the provider is not the agent's time", async () => {
  const clock = new Clock(200);
  clock.setWaiting(true);
  clock.start();
  while (clock.waitedMs < 400) await sleep(50);
  assert.deepEqual([clock.seconds, clock.deadline.aborted], [0, false]);
  clock.setWaiting(false);
  while (!clock.deadline.aborted) await sleep(50);
  clock.stop();
  assert.ok(clock.seconds >= 0.2);
});

test('codex is left to fall back from a WebSocket that is refused', () => {
  const refusals = Array(4).fill(STREAMS.codex.retry(403, 'Forbidden'));
  const lines = ['ERROR failed to connect to Responses WebSocket', ...refusals];
  assert.equal(follow('codex', lines).reader.givesUp(), undefined);
  const item = { type: 'error', message: 'Falling back from WebSockets to HTTPS transport.' };
  const { reader } = follow('codex', [...lines, { type: 'item.completed', item }, ...refusals]);
  assert.equal(reader.givesUp().kind, 'blocked');
});
