import assert from 'node:assert/strict';
import { once } from 'node:events';
import { createServer } from 'node:http';
import { test } from 'node:test';
import { openBench } from '../../domain/bench/bench.ts';
import { IssueFinder } from '../../domain/mining/ticket/issues.ts';
import { scratch } from '../rig/repo.ts';

/** A local GitHub that has every issue of a/calc, and hides a/private from all with no token. */
const server = createServer(({ url, headers }, response) => {
  const isHidden = url.startsWith('/repos/a/private') && !headers.authorization;
  const isMissing = isHidden || url.endsWith('/404');
  const issue = { title: url, html_url: url, ...(url.endsWith('/900') && { pull_request: {} }) };
  response.writeHead(isMissing ? 404 : 200, { 'content-type': 'application/json' });
  response.end(JSON.stringify(url.endsWith('/pulls') ? [] : issue));
});
await once(server.listen(0, '127.0.0.1').unref(), 'listening');
process.env.GITHUB_API_URL = `http://127.0.0.1:${server.address().port}`;
process.env.GH_TOKEN = '';

async function find(
  message,
  { source = 'https://github.com/a/calc', token = '', root = scratch() } = {},
) {
  process.env.GITHUB_TOKEN = token;
  const notices = [];
  const project = { bench: openBench(root) };
  const finder = await IssueFinder.open(project, source, (text) => notices.push(text));
  return { title: (await finder.find({ id: 'abc', message }))?.title, notices };
}

test('a private repository', async (t) => {
  const options = { source: 'https://github.com/a/private', root: scratch() };

  await t.test('with no token, it says that one is needed', async () => {
    const { title, notices } = await find('Fixes #7', options);
    assert.equal(title, undefined);
    assert.match(notices.join(), /a\/private.*GITHUB_TOKEN/);
  });

  await t.test('with a token, it is asked again', async () => {
    const { title } = await find('Fixes #7', { ...options, token: 'dummy' });
    assert.equal(title, '/repos/a/private/issues/7');
  });
});

test('a missing issue of a public repository is no cause for a notice', async () => {
  assert.deepEqual(await find('Fixes #404'), { title: undefined, notices: [] });
});

for (const [message, number] of Object.entries({
  'See https://github.com/other/thing/issues/42': undefined,
  'See https://gitlab.com/a/calc/issues/42': undefined,
  'Add a sum (#900)': '900',
  'Add a sum (#900)\n\nCloses #5': '5',
  'Follow up on #900 with a sum': undefined,
  'Fixes other/thing#42': undefined,
  'See [#42](https://github.com/other/thing/issues/42), fixes #5': '5',
  'See https://github.com/A/calc/issues/42': '42',
  'After #3. Fixes a/calc#42': '42',
  'After #3. Closes https://github.com/a/calc/issues/42': '42',
})) {
  test(`${JSON.stringify(message)} leads to ${number ?? 'no issue'}`, async () => {
    assert.equal((await find(message)).title?.split('/').at(-1), number);
  });
}

for (const source of [
  'https://git.example.invalid/a/calc.git',
  'git@git.example.invalid:a/calc.git',
  'ssh://git@git.example.invalid:2222/a/calc',
]) {
  test(`${source} is on the server that GITHUB_API_URL names`, async () => {
    const { title } = await find('See https://git.example.invalid/a/calc/issues/7', { source });
    assert.equal(title, '/repos/a/calc/issues/7');
  });
}
