// What is learnt from a project's own CI and scripts, which are really run, with stand-ins for programs.
import assert from 'node:assert/strict';
import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { describe, test } from 'node:test';
import { inspectHead } from '../../domain/mining/detect.ts';
import { readLocalFiles, servicesOfFiles } from '../../domain/mining/find-services.ts';
import { needs } from '../rig/cli.ts';
import { projectOf } from '../rig/project.ts';
import { scratch } from '../rig/repo.ts';

const CI = '.github/workflows/ci.yml';
const JS = { 'test/a.test.js': '' };
const PY = { 'tests/test_a.py': '' };
const GO = { 'go.mod': 'module a', 'a_test.go': '' };

const plain = (value) => JSON.parse(JSON.stringify(value));
const stepsOf = (...steps) =>
  steps.map((step) => (typeof step === 'string' ? { run: step } : step));
const workflow = (steps, job = {}) => ({
  [CI]: { on: 'push', jobs: { test: { ...job, steps: stepsOf(...steps) } } },
});
const scripts = (all, more) => ({ 'package.json': { scripts: all, ...more } });

async function observe(files, options) {
  return inspectHead((await projectOf(files, options)).project);
}

function check(cases, pick) {
  for (const [title, [files, expected]] of Object.entries(cases))
    test(title, async () => assert.deepEqual(plain(pick(await observe(files))), expected));
}

describe('the test command', { ...needs('make', 'python3'), concurrency: 2 }, () => {
  check(
    {
      'a variable and an unknown flag, three scripts deep, without gates': [
        {
          ...JS,
          ...scripts({
            test: 'run-s lint test:*',
            lint: 'eslint -c x .',
            'test:unit': 'cross-env TZ=Asia/Tokyo c8 npm run mocha -- --check-leaks --bail test',
            mocha: 'mocha -r test/a.test.js -R dot',
          }),
        },
        {
          runner: 'mocha',
          runner_args: '-r test/a.test.js --check-leaks',
          env: { TZ: 'Asia/Tokyo' },
        },
      ],
      "Node's flags before a runner's file": [
        {
          ...JS,
          ...scripts({ test: 'node --experimental-vm-modules node_modules/jest/bin/jest.js -i' }),
        },
        { runner: 'jest', runner_args: '-i', env: { NODE_OPTIONS: '--experimental-vm-modules' } },
      ],
      'a member of a workspace, by a filter': [
        {
          ...scripts({}, { workspaces: ['apps/*'] }),
          'apps/web/package.json': {
            name: 'web',
            scripts: { unit: './node_modules/.bin/vitest run --globals' },
          },
          'apps/web/a.test.js': '',
          ...workflow(['pnpm --filter web unit --coverage']),
        },
        { runner: 'vitest', cwd: 'apps/web', runner_args: '--globals' },
      ],
      'the widest of several runs, through make': [
        {
          ...GO,
          Makefile:
            'TAGS ?= db\nall:\n\tgo test -v ./...\n\tZONE=x go test -run X -tags $(TAGS) -coverprofile c ./...\n',
          ...workflow(['make all']),
        },
        { runner: 'go', runner_args: '-tags db', env: { ZONE: 'x' } },
      ],
      "cargo's features": [
        {
          'Cargo.toml': '',
          'tests/a.rs': '',
          ...workflow(['cargo +stable test -p a --features x,y -- --nocapture']),
        },
        { runner: 'cargo', runner_args: '--features x,y' },
      ],
      "Maven's profiles, through its wrapper": [
        {
          'pom.xml': '',
          mvnw: '#!/bin/sh\nexit 1',
          'src/test/java/ATest.java': '',
          ...workflow(['./mvnw install -DskipTests -Pother', './mvnw -B -P db verify']),
        },
        { runner: 'maven', runner_args: '-Pdb' },
      ],
      "tox, with the chosen environment's settings": [
        {
          ...PY,
          'tox.ini':
            '[testenv]\r\nsetenv =\r\n  DJANGO_SETTINGS_MODULE = tests.settings\r\n  pg: DB = pg\r\n  my: DB = my\r\n' +
            'commands = {envpython} -m pytest --cov a -W error {posargs:tests}\r\n',
          ...workflow(['python -m tox -e py-pg']),
        },
        {
          runner: 'pytest',
          runner_args: '-W error',
          env: { DJANGO_SETTINGS_MODULE: 'tests.settings', DB: 'pg' },
        },
      ],
      "the extras of tox's deps, and the newest version that a matrix pins": [
        {
          ...PY,
          'pyproject.toml':
            '[project]\nname = "a"\ndependencies = ["queue"]\n[project.optional-dependencies]\npg = ["driver"]',
          'tox.ini': '[testenv]\ndeps = -e.[pg]\nchangedir = /tmp\ncommands = pytest',
          ...workflow(['pip install queue==${{ matrix.queue }}', 'tox'], {
            strategy: { matrix: { queue: ['9', '10', 'main'] } },
          }),
        },
        {
          runner: 'pytest',
          install: 'default && (pip install queue==10 || true) && (pip install driver || true)',
        },
      ],
      nox: [
        {
          ...PY,
          'noxfile.py':
            'import nox\n@nox.session(python=["3"])\ndef tests(s):\n  s.run("pytest", "--strict", *s.posargs, env={"A": "b"})',
        },
        { runner: 'pytest', runner_args: '--strict', env: { A: 'b' } },
      ],
      'manage.py in a folder, under coverage, with a variable from an earlier step': [
        {
          'site/manage.py': '',
          'site/shop/tests.py': '',
          ...workflow([
            'echo "MODE=ci" >> $GITHUB_ENV',
            'coverage run site/manage.py test --settings a.ci -v 2',
          ]),
        },
        { runner: 'django', cwd: 'site', runner_args: '--settings a.ci', env: { MODE: 'ci' } },
      ],
      'a matrix, a condition and a secret': [
        {
          ...PY,
          ...workflow(
            [
              { if: "runner.os == 'Windows'", run: 'pytest --on-windows' },
              { run: 'pytest --db ${{ matrix.db }}', env: { KEY: '${{ secrets.KEY }}' } },
            ],
            {
              'runs-on': '${{ matrix.os }}',
              strategy: { matrix: { os: ['macos-14', 'ubuntu-24.04'], db: ['a'] } },
            },
          ),
        },
        { runner: 'pytest', runner_args: '--db a', env: { KEY: 'not-a-secret' } },
      ],
      'the job that runs all tests, though its coverage names another folder': [
        {
          ...PY,
          'app/a.py': '',
          [CI]: {
            jobs: {
              a: { steps: stepsOf('pytest --some other/') },
              all: { steps: stepsOf('pytest --all --cov app') },
            },
          },
          'other/b.py': '',
        },
        { runner: 'pytest', runner_args: '--all' },
      ],
      'a script that waits for ever': [
        {
          ...GO,
          ...workflow(['until curl x | grep -q up; do sleep 1; done', 'go test -short ./...']),
        },
        { runner: 'go', runner_args: '-short' },
      ],
      'a workflow that is not YAML': [{ ...GO, [CI]: 'jobs: [' }, { runner: 'go' }],
    },
    ({ guess }) => guess,
  );

  test('the steps before it are kept, but for installs', async () => {
    const { steps } = await observe({
      ...JS,
      ...scripts({ pretest: 'tsc -p .', test: 'jest' }),
      ...workflow(['npm ci', 'schema > a.sql', 'db upgrade head', 'npm test', 'npm publish']),
    });
    assert.deepEqual(steps, ['schema > a.sql', 'db upgrade head', 'tsc -p .']);
  });

  test('with no sandbox, no program is really run, nor any step after the tests', async () => {
    const [kept, made] = [scratch(), join(scratch(), 'made')];
    const files = { ...GO, ...workflow([`rm -rf '${kept}'`, 'go test ./...', `echo > '${made}'`]) };
    const { observedIn } = await observe(files, { sandbox: 'none' });
    assert.deepEqual(
      [observedIn, existsSync(kept), existsSync(made)],
      [`${CI}: test`, true, false],
    );
  });
});

describe('services', { concurrency: 2 }, () => {
  const login = { POSTGRES_USER: 'shop', POSTGRES_PASSWORD: 'pw' };
  const compose = {
    services: {
      db: {
        image: 'postgres:16-alpine',
        environment: ['POSTGRES_PASSWORD=${PASSWORD:-pw}'],
        ports: ['127.0.0.1:5544:5432'],
      },
      web: { build: '.', environment: { DATABASE_URL: 'postgres://shop:pw@db/shop' } },
    },
  };
  check(
    {
      "of a job, on the job's ports": [
        {
          ...PY,
          ...workflow(['pytest'], {
            services: {
              db: { image: 'postgres:15', env: login, ports: ['5544:5432'] },
              cache: { image: 'redis' },
            },
          }),
        },
        [{ name: 'postgres', version: '15', port: 5544, env: login }, 'redis'],
      ],
      "of the runner's system, in the matrix's first server, with the tests' login": [
        {
          ...PY,
          ...workflow(
            [
              { if: "matrix.db == 'mysql'", run: 'sudo systemctl start mysql.service' },
              { if: "matrix.db == 'postgres'", run: 'sudo systemctl start postgresql.service' },
              { run: 'pytest', env: { DB_USER: '${{ matrix.user }}' } },
            ],
            {
              strategy: {
                matrix: {
                  db: ['sqlite', 'mysql', 'postgres'],
                  include: [{ db: 'postgres', user: 'ci' }],
                },
              },
            },
          ),
        },
        [{ name: 'postgres', env: { POSTGRES_USER: 'ci' } }],
      ],
      'of an action, and of docker run': [
        {
          ...PY,
          ...workflow([
            { uses: 'someone/mongodb-action@v1', with: { 'mongodb-version': '7.0' } },
            'docker run -d --name redis -p 3307:3306 -e MYSQL_ROOT_PASSWORD=pw mariadb:11',
            'pytest',
          ]),
        },
        [
          { name: 'mysql', port: 3307, env: { MYSQL_ROOT_PASSWORD: 'pw' } },
          { name: 'mongodb', version: '7.0' },
        ],
      ],
      'of GitLab, by their alias': [
        {
          ...PY,
          '.gitlab-ci.yml': {
            '.base': { services: [{ name: 'postgres:14', alias: 'db' }], variables: login },
            unit: { extends: '.base', script: ['pytest'] },
          },
        },
        [{ name: 'postgres', version: '14', host: 'db', env: login }],
      ],
      'of Compose, where the tests run inside it': [
        { ...PY, 'compose.yml': compose, ...workflow(['docker compose run --rm web pytest']) },
        [{ name: 'postgres', version: '16', host: 'db', env: { ...login, POSTGRES_DB: 'shop' } }],
      ],
      "of a matrix's added combination, without the other combinations' servers": [
        {
          ...PY,
          ...workflow([{ run: 'pytest', env: { DB_NAME: '${{ matrix.db }}' } }], {
            strategy: {
              matrix: { db: ['sqlite'], include: [{ db: 'mariadb' }, { db: 'postgresql' }] },
            },
            services: { a: { image: 'mariadb' }, b: { image: 'postgres' } },
          }),
        },
        [{ name: 'postgres', env: { POSTGRES_DB: 'postgresql' } }],
      ],
      'of another job that runs some of the tests': [
        {
          ...PY,
          [CI]: {
            jobs: {
              test: { steps: stepsOf('pytest') },
              integration: {
                services: { cache: { image: 'valkey/valkey:8' } },
                steps: stepsOf('pytest slow'),
              },
            },
          },
        },
        ['redis'],
      ],
    },
    ({ guess }) => guess.services,
  );

  test('of another job, with only those of its variables that lead to them', async () => {
    const env = { REDIS_URL: 'redis://localhost', APP_URL: 'http://localhost:8080' };
    const jobs = {
      test: { steps: stepsOf('go test') },
      integration: { env, steps: stepsOf('go test') },
    };
    const { guess } = await observe({ ...GO, [CI]: { jobs } });
    assert.deepEqual([guess.services, guess.env], [['redis'], { REDIS_URL: env.REDIS_URL }]);
  });

  test("of a Compose service's Dockerfile, with the SQL that fills it", async () => {
    const { guess, steps } = await observe({
      ...JS,
      ...scripts({ test: 'cd db && docker compose up -d && cd .. && jest' }),
      'db/Dockerfile': 'FROM postgres:16',
      'db/compose.yml': {
        services: { db: { build: '.', volumes: ['./sql:/docker-entrypoint-initdb.d'] } },
      },
    });
    assert.deepEqual(plain(guess.services), [{ name: 'postgres', version: '16', host: 'db' }]);
    assert.match(steps[0], /cat db\/sql\/\*\.sql \| psql -q -U postgres/);
  });

  test("of an example env file, but never somebody's real server", async () => {
    const example =
      '\uFEFFREDIS_URL=redis://localhost:6380\r\nDB=postgres://db.example.com/a\r\nEMPTY=\r\n';
    const { project, head } = await projectOf({ '.env.example': example });
    const files = await readLocalFiles(project.mirror, head, { paths: ['.env.example'], cwd: '.' });
    assert.deepEqual(plain(await servicesOfFiles(files)), {
      env: { REDIS_URL: 'redis://localhost:6380' },
      services: [{ name: 'redis', port: 6380 }],
      steps: [],
    });
  });
});
