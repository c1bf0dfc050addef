import assert from 'node:assert/strict';
import fs from 'node:fs';
import { dirname, join } from 'node:path';
import { describe, test } from 'node:test';
import { setTimeout as sleep } from 'node:timers/promises';
import { LoginCopy, recoverLogin } from '../../domain/attempt/login/copy.ts';
import { shareLogin } from '../../domain/attempt/login/share.ts';
import { accessOf, LOGIN_FILES } from '../rig/logins.ts';
import { scratch } from '../rig/repo.ts';

const HOUR_MS = 3_600_000;

const readJson = (path) => JSON.parse(fs.readFileSync(path, 'utf8'));
const writeJson = (path, content) => fs.writeFileSync(path, JSON.stringify(content));

/** A user whose login expires in this many hours, and the logins that come after it. */
async function userOf(agent, hours) {
  const { path, contentOf } = LOGIN_FILES[agent];
  const now = Date.now();
  const login = (number) =>
    contentOf(
      `access-token-${number}`,
      `refresh-token-${number}`,
      now + (hours + number * 8) * HOUR_MS,
    );
  const settings = { shareLogin: true, model: 'openai/m', files: { [path]: login(0) } };
  const { loginFile: saved, secrets } = await accessOf(agent, settings);
  const copyIn = (folder) => join(folder, 'home', path);
  async function startDrive(signal = new AbortController().signal) {
    const folder = scratch();
    const shared = await shareLogin(saved, { folder, timeoutMs: HOUR_MS, secrets, signal });
    return { ...shared, copy: copyIn(folder) };
  }
  return { saved, secrets, login, copyIn, startDrive };
}

const isWaiting = (drive) => Promise.race([drive.then(() => false), sleep(150, true)]);

describe('a shared login', () => {
  for (const agent of Object.keys(LOGIN_FILES)) {
    test(`of ${agent} is renewed by one drive, for the user and for the next drive`, async () => {
      const { saved, secrets, login, startDrive } = await userOf(agent, -1);
      const first = await startDrive();
      const waiting = startDrive();
      assert.ok(await isWaiting(waiting));
      writeJson(first.copy, login(1));
      const second = await waiting;
      assert.deepEqual([readJson(saved.source), readJson(second.copy)], [login(1), login(1)]);
      assert.equal(fs.statSync(saved.source).mode & 0o777, 0o600);
      assert.equal(secrets.mask('refresh-token-0 refresh-token-1'), '[masked] [masked]');
      for (const drive of [first, second]) drive.close();
    });
  }
  test('that lasts is used by drives side by side, and a renewal reaches them all', async () => {
    const { login, startDrive } = await userOf('codex', 2);
    const drives = [await startDrive(), await startDrive()];
    writeJson(drives[0].copy, login(1));
    for (const drive of drives) drive.close();
    assert.deepEqual(readJson(drives[1].copy), login(1));
  });
  test('is no longer waited for when its drive ends, or the run is stopped', async () => {
    const { saved, startDrive } = await userOf('codex', 0.4);
    const first = await startDrive();
    const stop = new AbortController();
    const [stopped, next] = [startDrive(stop.signal), startDrive()];
    stop.abort();
    (await stopped).close();
    assert.ok(await isWaiting(next));
    first.close();
    (await next).close();
    assert.deepEqual(fs.readdirSync(dirname(saved.source)), ['auth.json']);
  });
});

describe("the user's login file", () => {
  async function copied(agent) {
    const user = await userOf(agent, -1);
    const folder = scratch();
    const copy = LoginCopy.create(folder, user.saved);
    return { ...user, folder, sync: () => copy.sync(), copy: user.copyIn(folder) };
  }

  test('gets a renewal after a crash, and every token that it ever held is returned', async () => {
    const { saved, login, folder, sync, copy } = await copied('claude-code');
    writeJson(copy, login(1));
    sync();
    writeJson(copy, login(2));
    const tokens = recoverLogin(folder);
    assert.deepEqual(readJson(saved.source), login(2));
    for (const number of [0, 1, 2]) assert.ok(tokens.includes(`refresh-token-${number}`));
  });
  test('is kept if the user has logged in anew, or out', async () => {
    const { saved, login, folder, copy } = await copied('claude-code');
    writeJson(saved.source, login(1));
    writeJson(copy, login(2));
    recoverLogin(folder);
    assert.deepEqual(readJson(saved.source), login(1));
    fs.rmSync(saved.source);
    writeJson(copy, login(3));
    recoverLogin(folder);
    assert.ok(!fs.existsSync(saved.source));
  });
  test('is kept if the agent spoils its copy', async () => {
    const { saved, login, sync, copy } = await copied('opencode');
    const noToken = { openai: { ...login(1).openai, refresh: '' } };
    for (const content of ['{', '{}', JSON.stringify(noToken), JSON.stringify(login(-1))]) {
      fs.writeFileSync(copy, content);
      sync();
      assert.deepEqual(readJson(saved.source), login(0));
    }
  });
  test('takes only the tokens, keeps its other logins, and stays a link', async () => {
    const { saved, login, sync, copy } = await copied('opencode');
    const [target, groq] = [join(scratch(), 'auth.json'), { type: 'api', key: 'other' }];
    writeJson(target, { ...login(0), groq });
    fs.rmSync(saved.source);
    fs.symlinkSync(target, saved.source);
    writeJson(copy, { openai: { ...login(1).openai, enterpriseUrl: 'elsewhere' }, added: groq });
    sync();
    assert.deepEqual(readJson(target), { ...login(1), groq });
  });
  test("is not read or written through a link in the agent's HOME", async () => {
    const { saved, login, sync, copy } = await copied('codex');
    const outside = join(scratch(), 'auth.json');
    writeJson(outside, login(5));
    fs.rmSync(dirname(copy), { recursive: true });
    fs.symlinkSync(dirname(outside), dirname(copy));
    sync();
    assert.deepEqual(readJson(saved.source), login(0));
    writeJson(saved.source, login(1));
    sync();
    assert.deepEqual(readJson(outside), login(5));
  });
});
