import assert from 'node:assert/strict';
import { execFileSync } from 'node:child_process';
import { cpSync, existsSync, readdirSync, readFileSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { test } from 'node:test';
import { parse } from 'smol-toml';
import { limitArguments } from '../../adapters/sandbox/container/limits.ts';
import { quote } from '../../adapters/text/shell.ts';
import { IN_TESTS } from '../../workflows/export/harbor/places.ts';
import { Bench, FIX } from '../rig/bench.ts';
import { bakeoff, needs, ROOT } from '../rig/cli.ts';
import { IMAGE, needsPodman, podman, STORE } from '../rig/containers.ts';
import { addDemoProject } from '../rig/demo.ts';
import { git, scratch, write } from '../rig/repo.ts';

const PYTHON = `${ROOT}.tools/harbor/bin/python`;

const LOAD = `
import json, pathlib, sys
from harbor.models.task.task import Task
from harbor.models.task.verifier_mode import resolve_task_verifier_mode
from harbor.models.trial.config import AgentConfig, EnvironmentConfig, VerifierConfig
from harbor.trial.network_policy import resolve_trial_network_plan
from harbor.models.trajectories import Trajectory
from swebench.harness.utils import get_predictions_from_file, load_swebench_dataset
from swebench.types import SWEbenchInstance

out = pathlib.Path(sys.argv[1])
rows = load_swebench_dataset(str(out / "rows.jsonl"))
assert all(row.keys() == SWEbenchInstance.__annotations__.keys() | {"kind"} for row in rows)
predictions = get_predictions_from_file(str(out / "rows.predictions.careful.t1.jsonl"), "", "")
trajectories = [Trajectory.model_validate_json(path.read_text()) for path in sorted(out.glob("atif/*/*"))]
config = Task(next(out.glob("harbor/*"))).config
mode = resolve_task_verifier_mode(config)
plan = resolve_trial_network_plan(config, AgentConfig(), EnvironmentConfig(), VerifierConfig(), None, verifier_mode=mode)
print(json.dumps({
    "verifier": mode,
    "networks": [one.network_mode for one in (plan.agent_env_baseline, plan.agent_phase, plan.verifier_phase)],
    "tasks": [Task(path).name for path in sorted(out.glob("harbor/*"))],
    "rows": [row["instance_id"] for row in rows],
    "predictions": [one["instance_id"] for one in predictions],
    "rewards": [one.extra["reward"] for one in trajectories],
}))
`;

async function exportAll(run) {
  const out = scratch('export-');
  for (const [format, path] of Object.entries({
    harbor: 'harbor',
    'swe-bench': 'rows.jsonl',
    atif: 'atif',
  })) {
    const { code, text } = await run('export', format, join(out, path));
    assert.equal(code, 0, text);
    assert.match(text, /holds the answers/);
  }
  return out;
}

/** Builds a task's image, and gives its reward after each of these scripts, as Harbor would. */
function rewardsOf(task, scripts) {
  const image = podman(
    'build',
    '--quiet',
    '--layers=false',
    ...limitArguments('podman'),
    '--network',
    'host',
    join(task, 'environment'),
  );
  const { artifacts, verifier } = parse(readFileSync(join(task, 'task.toml'), 'utf8'));
  const run = (name, carried, script) => {
    const mounts = ['-v', `${join(task, name)}:/${name}:ro`, '-v', `${carried}:/carried`];
    const flags = ['--rm', ...limitArguments('podman'), '--network', 'none', ...mounts];
    return podman('run', ...flags, image, 'bash', '-c', script);
  };
  const collect = `sh -c ${quote(verifier.collect[0].command)} && cp ${artifacts[0]} /carried/one`;
  const verify = `cp /carried/one ${artifacts[0]}; bash /tests/test.sh >&2; cat /logs/verifier/reward.txt`;
  try {
    return scripts.map((script) => {
      const carried = scratch();
      run('solution', carried, `${script} && ${collect}`);
      const files = execFileSync('tar', ['-tf', join(carried, 'one')], { encoding: 'utf8' });
      assert.doesNotMatch(files, /node_modules|\.git\//);
      return run('tests', carried, verify);
    });
  } finally {
    podman('rmi', image);
  }
}

const SOLVE = 'bash /solution/solve.sh';
const EMPTY_TESTS = 'for file in test/*.test.*js; do echo > $file; done';

test("the demo's exports", async (t) => {
  const folder = scratch();
  addDemoProject(folder);
  const manifest = join(folder, 'projects/demo/manifest.yaml');
  write(folder, {
    'projects/demo/manifest.yaml': readFileSync(manifest, 'utf8').replace(
      /^project:\n/m,
      `$&  image: ${IMAGE}\n`,
    ),
  });
  const choice = [
    '--candidates',
    'projects/demo/candidates.yaml',
    '--candidate',
    'careful',
    '--sandbox',
    'none',
  ];
  const run = (...args) => bakeoff(folder, [...args, ...choice]);
  const { cells } = JSON.parse((await run('run', '--yes', '--max-cost', '100', '--json')).stdout);
  const out = await exportAll(run);
  const ids = cells.map(({ bug }) => `demo__${bug}`);

  await t.test('are the same bytes from another clone of the bench', async () => {
    const clone = scratch();
    cpSync(folder, clone, { recursive: true, verbatimSymlinks: true });
    rmSync(join(clone, '.artifacts/cache'), { recursive: true });
    const again = await exportAll((...args) => bakeoff(clone, [...args, ...choice]));
    assert.equal(execFileSync('diff', ['-r', out, again], { encoding: 'utf8' }), '');
  });

  await t.test('give each verifier the licences of its code', () => {
    const licenses = readFileSync(join(ROOT, 'dist/LICENSES.txt'), 'utf8');
    for (const id of ids) {
      const copy = join(out, 'harbor', id, 'tests', IN_TESTS.program, 'LICENSES.txt');
      assert.equal(readFileSync(copy, 'utf8'), licenses);
    }
  });

  await t.test('load in harbor and swebench', needs(PYTHON), () => {
    const env = {
      PATH: process.env.PATH,
      HOME: scratch(),
      HARBOR_TELEMETRY: 'off',
      HF_HUB_OFFLINE: '1',
    };
    assert.deepEqual(JSON.parse(execFileSync(PYTHON, ['-c', LOAD, out], { env })), {
      tasks: cells.map(({ bug }) => `demo/${bug}`),
      verifier: 'separate',
      networks: ['public', 'allowlist', 'no-network'],
      rows: ids,
      predictions: ids,
      rewards: cells.map(({ quality }) => Number(quality === 'solved')),
    });
  });

  await t.test(
    'give reward 1 with the solution, and 0 without it or with only the tests edited',
    needsPodman(),
    () => {
      for (const id of ids)
        assert.deepEqual(
          rewardsOf(join(out, 'harbor', id), [SOLVE, 'true', EMPTY_TESTS]),
          ['1', '0', '0'],
          id,
        );
    },
  );
});

test('a project that installs and builds', needsPodman(), async (t) => {
  const files = {
    'test/built.test.js':
      "require('node:test')('is built', () => require('../built.js') && process.env.OF_IMAGE.length);\n",
  };
  const project = {
    dockerfile: 'Dockerfile',
    install: 'mkdir -p node_modules/dep && echo > node_modules/dep/index.js',
    build: 'echo "require(\'dep\')" > built.js',
    env: { ODD: 'a "$b" \\' },
  };
  const bench = Bench.calc({ count: 2, files, project });
  Object.assign(bench, { sandbox: 'podman', env: STORE });
  bench.write({ 'projects/calc/Dockerfile': `FROM ${IMAGE}\nENV OF_IMAGE=yes\n` });
  bench.bugs[1].ticket += ` See ${bench.bugs[1].fix_sha}.`;
  const out = join(scratch('export-'), 'tasks');
  const result = await bench.json('export', 'harbor', out);

  await t.test('a bug whose ticket gives the answer is left out', () => {
    assert.deepEqual(
      [result.code, readdirSync(out), result.left_out.map(({ bug }) => bug)],
      [1, ['calc__b1'], ['b2']],
    );
  });

  await t.test('the environment holds nothing of the fix or the oracle', () => {
    const words = ['Number(left)', 'adds two small numbers', bench.bugs[0].fix_sha];
    const search = () =>
      execFileSync('grep', ['-rlF', words.join('\n'), join(out, 'calc__b1/environment')]);
    assert.throws(search, { status: 1 });
  });

  await t.test(
    'the verifier requires the other tests, and trusts nothing that the agent left',
    () => {
      const scripts = [
        `test "$ODD" = 'a "$b" \\' && node built.js && ${FIX} && rm -r node_modules /opt/task/{node,layer}`,
        `${FIX} && sed -i "s/'calc'/'x'/" lib.js test/name.test.js`,
        'mkdir -p /logs/verifier && echo 1 > /logs/verifier/reward.txt',
      ];
      assert.deepEqual(rewardsOf(join(out, 'calc__b1'), scripts), ['1', '0', '0']);
    },
  );

  await t.test("a row's patches make its base commit pass its tests", async () => {
    const file = join(scratch(), 'rows.json');
    await bench.cli('export', 'swe-bench', file, '--bug', 'b1');
    const [row] = JSON.parse(readFileSync(file, 'utf8'));
    const { folder } = bench.repo;
    git(folder, 'checkout', '-q', row.base_commit);
    const runOracle = () =>
      execFileSync('node', ['test/add.test.js'], { cwd: folder, env: { PATH: process.env.PATH } });
    execFileSync('git', ['apply'], { cwd: folder, input: row.test_patch });
    assert.throws(runOracle, { status: 1 });
    execFileSync('git', ['apply'], { cwd: folder, input: row.patch });
    assert.match(String(runOracle()), /# pass 1/);
    assert.match(JSON.parse(row.FAIL_TO_PASS)[0], /adds two small numbers/);
  });

  await t.test('a secret in env is refused, and nothing is written', async () => {
    bench.project.env.NPM_TOKEN = 'npm_0123456789abcdefghijklmnopqrstuvwxyz';
    const { code, text } = await bench.cli('export', 'harbor', `${out}-2`, '--bug', 'b1');
    assert.deepEqual([code, /NPM_TOKEN/.test(text), existsSync(`${out}-2`)], [2, true, false]);
  });

  await t.test('nothing is overwritten', async () => {
    const { code, text } = await bench.cli('export', 'harbor', out);
    assert.deepEqual([code, /overwrites nothing/.test(text)], [2, true]);
  });
});
