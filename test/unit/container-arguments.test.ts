import assert from 'node:assert/strict';
import { execFileSync } from 'node:child_process';
import { mkdirSync } from 'node:fs';
import { join } from 'node:path';
import { test } from 'node:test';
import { exportScript, runArguments } from '../../adapters/sandbox/container/arguments.ts';
import { prepareMounts } from '../../adapters/sandbox/container/container.ts';
import { offerDockerfile } from '../../domain/mining/find-image.ts';
import { scratch, write } from '../rig/repo.ts';

/** Those of the options in Docker's reference for "docker container run" that bakeoff needs. */
const DOCKER_OPTIONS =
  `cap-drop entrypoint env hostname interactive label log-driver mount name network
no-healthcheck pull rm security-opt stop-signal tmpfs user workdir`.split(/\s/);

const SPEC = { folder: '/cache/one', image: 'abc', sandbox: { user: { uid: 501, gid: 20 } } };

test("Docker gets only Docker's options, and an odd path as one field", () => {
  const run = { argv: ['true'], mounts: [{ from: '/a,b "c"', to: '/d' }], online: false };
  const words = runArguments({ engine: 'docker', name: 'one' }, SPEC, run);
  const options = words.filter((word) => word.startsWith('--')).map((word) => word.slice(2));
  assert.deepEqual([...new Set(options)].sort(), DOCKER_OPTIONS);
  assert.ok(words.includes('type=bind,"source=/a,b ""c""",target=/d,readonly'));
});

test("variables arrive as text, and the image's PATH comes after ours", () => {
  const script = `${exportScript({ ODD: "it's $(id)\nmore", PATH: '/ours', GONE: undefined })}\necho "$ODD|$PATH|$GONE"`;
  const printed = execFileSync('/bin/sh', ['-c', script], { env: { PATH: '/image', GONE: 'x' } });
  assert.equal(String(printed), "it's $(id)\nmore|/ours:/image|\n");
});

test('a bench inside a mounted folder is covered, and nothing is mounted from /etc', () => {
  const [folder, tools] = [scratch(), scratch()];
  for (const name of ['workspace', 'deps', 'home', 'io']) mkdirSync(join(folder, name));
  write(folder, { passwd: '', group: '' });
  write(tools, { 'bench/answers': '' });
  const spec = { folder, tools: [tools], hidden: [join(tools, 'bench')] };
  const mounts = prepareMounts(spec, [{ from: '/etc/hosts' }], folder);
  assert.deepEqual(
    mounts.filter(({ from }) => !from.startsWith(folder)),
    [{ from: tools }],
  );
  assert.equal(mounts.at(-1).to, join(tools, 'bench'));
});

test('a Dockerfile is offered only if it cannot bring the repository in', () => {
  const isOffered = (line) => 'dockerfile' in offerDockerfile('Dockerfile', `FROM node\n${line}\n`);
  const safe = [
    'COPY --from=go /go /go',
    'ADD https://example.com/a.tgz /',
    'RUN --mount=type=cache,target=/c make',
  ];
  const unsafe = [
    'copy . .',
    'ADD https://example.com/a.git /a',
    'RUN \\\n --mount=target=. make',
    'RUN git clone x',
  ];
  assert.deepEqual([...safe, ...unsafe].filter(isOffered), safe);
});
