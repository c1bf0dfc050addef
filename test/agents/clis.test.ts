import assert from 'node:assert/strict';
import { describe, test } from 'node:test';
import { FIX, OUT, states } from '../rig/bench.ts';
import { needs } from '../rig/cli.ts';
import { benchFor, CLIS, KEY } from './clis.ts';
import { DENIED, modelServer, OVERLOADED, rateLimited, runs, runsThrough } from './model-server.ts';

const PASSING = [OVERLOADED, OVERLOADED, rateLimited(2), rateLimited(2), rateLimited(2)];

/**
 * Gemini gets fewer `passing` refusals, since its delays are long. `delay` outlasts `timeout`.
 * Claude itself gives up on a delay of over a minute.
 */
const OVERLOADS = {
  'claude-code': { passing: PASSING, delay: 55, timeout: '50s' },
  codex: { passing: PASSING, delay: 3600, timeout: '2m' },
  gemini: { passing: PASSING.slice(1, 3), delay: 3600, timeout: '2m' },
  opencode: { passing: PASSING.slice(1), delay: 3600, timeout: '2m' },
};

describe('the real CLIs, against a scripted model', { concurrency: 2 }, () => {
  for (const cli of CLIS) {
    test(cli.agent, needs('bwrap', cli.program), async () => {
      const { passing, delay, timeout } = OVERLOADS[cli.agent];
      const server = await modelServer({
        fixes: runsThrough(`${FIX}; echo ${KEY}`, passing),
        denied: () => DENIED,
        falters: runsThrough(FIX, [rateLimited(delay)]),
      });
      const settings = { fixes: { effort: 'high' }, denied: {}, falters: { timeout } };
      const bench = benchFor(cli, server, settings);
      const result = await bench.approve('--drive-jobs', '3');
      const expected = {
        'b1 fixes': 'solved',
        'b1 denied': 'pending',
        'b1 falters': 'interrupted',
      };
      assert.deepEqual(states(result), expected, result.stderr);
      assert.ok(server.requestsTo('denied').length <= 5, 'A bad login is not waited out');

      const { metrics } = bench.readJson(`${OUT}/results/cells/calc-b1-fixes-single.json`);
      assert.deepEqual(
        [metrics.input_tokens, metrics.cached_input_tokens, metrics.output_tokens],
        [2430, 2300, 57],
      );
      assert.equal(bench.attempt('falters').usage.input_tokens, 1100);
      assert.ok(result.cells[2].cost_usd > 0);
      assert.match(bench.attempt('fixes').cli_version, /^\d+\.\d+/);
      assert.match(
        bench.attempt('fixes', { file: 'transcript.jsonl' }),
        /"type":"tool".*\[masked\][\s\S]*"type":"message"/,
      );

      const [{ body }] = server.requestsTo('fixes');
      assert.match(body, cli.effort);
      assert.doesNotMatch(
        JSON.stringify(JSON.parse(body).tools),
        /"(name|type)":"(google_)?web_?(search|fetch)"/i,
      );
    });
  }
});

test('codex keeps the PATH that it is given, with no sandbox', needs('codex'), async () => {
  const server = await modelServer({ fixes: runs('fix-it') });
  const bench = benchFor(CLIS[1], server, { fixes: { mount: 'tools' } }, 'none');
  bench.write({ 'tools/fix-it': `#!/bin/sh\n${FIX}\n` });
  assert.deepEqual(states(await bench.runAll()), { 'b1 fixes': 'solved' });
});

test(
  'gemini sends Gemini 3 a level, and a bad reply is scored',
  needs('bwrap', 'gemini'),
  async () => {
    const candidates = [{ content: { role: 'model' }, finishReason: 'MALFORMED_FUNCTION_CALL' }];
    const server = await modelServer({
      named: () => ({ events: [{ candidates }] }),
      alias: runs(FIX),
    });
    const bench = benchFor(CLIS[2], server, {
      named: { model: 'gemini-3.1-pro-preview', effort: 'low' },
      alias: { model: 'pro', effort: 'low' },
    });
    const result = await bench.runAll('--drive-jobs', '2');
    assert.deepEqual(states(result), { 'b1 named': 'failed', 'b1 alias': 'solved' });
    for (const name of ['named', 'alias']) {
      const { thinkingConfig } = JSON.parse(server.requestsTo(name)[0].body).generationConfig;
      assert.deepEqual(thinkingConfig, { includeThoughts: true, thinkingLevel: 'LOW' });
    }
  },
);
