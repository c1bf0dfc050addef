import assert from 'node:assert/strict';
import { once } from 'node:events';
import { createServer } from 'node:net';
import { describe, test } from 'node:test';
import { needs } from '../rig/cli.ts';
import { benchOf, COPILOT, OPENCODE_1, PI } from './any-provider.ts';
import { benchFor, CLIS } from './clis.ts';
import { modelServer, shell } from './model-server.ts';

const BENCHES = [
  ...CLIS.slice(0, 3).map((cli) => [cli.agent, (...rest) => benchFor(cli, ...rest)]),
  ...[OPENCODE_1, PI, COPILOT].map((cli) => [cli.name, (...rest) => benchOf(cli, ...rest)]),
];

async function closedPort() {
  const server = createServer().listen(0, '127.0.0.1');
  await once(server, 'listening');
  const { port } = server.address();
  await once(server.close(), 'close');
  return port;
}

function runsEach(...commands) {
  return (turn) => {
    const command = commands[turn.results.length];
    return command ? shell(turn, command) : 'I give up.';
  };
}

describe('an error is the cause only if the tests never ran', { concurrency: 2 }, () => {
  for (const [name, benchWith] of BENCHES) {
    test(name, needs('bwrap'), async () => {
      const connect = `node -e "require('net').connect(${await closedPort()}, '127.0.0.1')"`;
      const server = await modelServer({
        stuck: runsEach(`${connect} && node --test`),
        recovers: runsEach('nodetest --test', 'node --test'),
      });
      const bench = benchWith(server, { stuck: {}, recovers: {} });
      bench.env.BAKEOFF_PROBE = '0';
      const { cells, stderr } = await bench.approve('--drive-jobs', '2');
      assert.deepEqual(
        cells.map(({ cause }) => cause),
        ['environment', 'no-change'],
        stderr,
      );
      const { causes } = await bench.json('why');
      assert.match(causes[0].evidence, /^Error: connect ECONNREFUSED 127\.0\.0\.1:\d+$/);
      assert.match(bench.attempt('recovers', { file: 'transcript.jsonl' }), /nodetest.*not found/);
    });
  }
});
