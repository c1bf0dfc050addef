// The verifier of an exported Harbor task. It takes the folders of the tests and of the logs.
import { join } from 'node:path';
import { toJson, writeAtomic } from '../cache/files.ts';
import { verifyWorkspace } from '../workflows/export/harbor/verify.ts';
import { print } from './views/print.ts';

const [tests = '/tests', logs = '/logs/verifier'] = process.argv.slice(2);

const options = { jobs: 1, signal: new AbortController().signal, listener() {} };
const verdict = await verifyWorkspace(tests, options);
writeAtomic(join(logs, 'verdict.json'), toJson(verdict));
print(`${verdict.quality ?? 'No verdict'}: ${verdict.reason}`);
// With no reward, Harbor counts the trial as an error, and not as the agent's failure.
if (verdict.quality)
  writeAtomic(join(logs, 'reward.txt'), verdict.quality === 'solved' ? '1\n' : '0\n');
