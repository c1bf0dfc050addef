// A node:test reporter that writes one JSON line for each test. The built-in ones leave out the test's file.
import { relative, resolve } from 'node:path';
import describeFailure from './describe-failure.cjs';

export default async function* report(events) {
  const titles = [];
  for await (const { type, data } of events) {
    if (type === 'test:start') titles.splice(data.nesting, Infinity, data.name);
    if (type !== 'test:pass' && type !== 'test:fail') continue;

    const failed = type === 'test:fail';
    const file = data.file?.startsWith('file:')
      ? decodeURIComponent(new URL(data.file).pathname)
      : data.file;
    // Node reports a file as if it were a test when the file fails to load, exits early or has no tests.
    const isFile = data.nesting === 0 && (!file || resolve(data.name) === file);
    if (isFile && failed) yield line({ broken: true, unloaded: relative('.', file ?? data.name) });
    if (isFile || data.details?.type === 'suite') continue;

    const title = [...titles.slice(0, data.nesting), data.name].join(' > ');
    const outcome = failed ? 'failed' : 'passed';
    yield line({
      id: `${relative('.', file ?? '')}::${title}`,
      status: data.skip || data.todo ? 'skipped' : outcome,
      failure: failed ? describeFailure(data.details?.error?.cause) : undefined,
    });
  }
  yield line({ done: true });
}

function line(result) {
  return `${JSON.stringify(result)}\n`;
}
