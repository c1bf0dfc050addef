import { posix } from 'node:path';
import type { Script } from '../../adapters/ci/job.ts';
import { type Call, programOf, scriptOf } from '../../adapters/ecosystems/calls.ts';
import type { Dependencies } from '../../adapters/ecosystems/dependencies.ts';
import { ECOSYSTEMS } from '../../adapters/ecosystems/index.ts';
import { readTestCall, type TestCall } from '../../adapters/runners/observed.ts';
import { variablesOf } from '../../adapters/text/values.ts';
import type { StandIns } from './stand-ins.ts';

/** A call, with all that it led to. */
export interface Followed extends Call {
  test?: TestCall;
  inner: Followed[];
}

const DEEPEST = 8;
const MOST_SCRIPTS = 300;

/** After these, the name of a runner is that of a package. */
const INSTALLS = /^(install|i|add|get|uninstall|remove|update|upgrade|show|ls|list)$/;

/** The calls of each script, followed through package scripts, tox and the like, down to the runners. */
export async function followScripts(
  standIns: StandIns,
  tree: Dependencies,
  scripts: Script[],
  depth = 0,
): Promise<Followed[][]> {
  if (scripts.length === 0 || depth > DEEPEST) return [];
  const calls = await standIns.run(scripts.slice(0, MOST_SCRIPTS));
  const led = await Promise.all(calls.flat().map((call) => whatItStarts(call, tree)));
  const inner = await followScripts(
    standIns,
    tree,
    led.flatMap((one) => one.scripts),
    depth + 1,
  );
  const followed = led.map(({ call, test, scripts: own }) => ({
    ...call,
    test,
    inner: inner.splice(0, own.length).flat(),
  }));
  return calls.map(({ length }) => followed.splice(0, length));
}

/** A program that bakeoff does not know may start one that it does, as `coverage run -m pytest` does. */
async function whatItStarts(
  call: Call,
  tree: Dependencies,
): Promise<{ call: Call; test?: TestCall; scripts: Script[] }> {
  for (const inner of endingsOf(call)) {
    const found = await Promise.all(ECOSYSTEMS.map((one) => one.followCall(inner, tree)));
    const scripts = isScript(inner, tree) ? [scriptOf(inner)] : found.flat();
    if (scripts.length > 0) return { call, scripts };
    const test = readTestCall(inner, tree.paths);
    if (test) return { call, test, scripts };
  }
  return { call, scripts: [] };
}

/** The call itself, and then what is left without its first word, its first two, and so on. */
function endingsOf({ argv, cwd, env }: Call): Call[] {
  const installing = argv.findIndex((word) => INSTALLS.test(word));
  const starts = [...argv.keys()].slice(0, installing < 0 ? undefined : installing);
  return starts
    .filter(
      (start) => !/^(--with|--from|--package|--extra|--group|-[pt])$/.test(argv[start - 1] ?? ''),
    )
    .map((start) => ({
      argv: argv.slice(start),
      cwd,
      env: { ...env, ...variablesOf(argv.slice(0, start)) },
    }));
}

function isScript({ argv: [word = ''], cwd }: Call, { paths }: Dependencies): boolean {
  const isOwn = word.endsWith('.sh') && paths.includes(posix.join(cwd, word));
  return isOwn || ['sh', 'bash', 'make'].includes(programOf(word));
}

export function flatten(calls: Followed[]): Followed[] {
  return calls.flatMap((call) => [call, ...flatten(call.inner)]);
}

export function isInstall({ argv }: Call): boolean {
  return (
    argv.some((word) => /^((clean-)?install|i|add|ci|sync)$/.test(word)) || argv.join() === 'yarn'
  );
}
