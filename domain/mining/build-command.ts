import { posix } from 'node:path';
import type { Script } from '../../adapters/ci/job.ts';
import { quote } from '../../adapters/text/shell.ts';
import type { Variables } from '../../adapters/text/values.ts';
import { ownVariables } from '../environment/test-settings.ts';

/** A step as a command for `sh`, which runs in the folder `from` with `given` set. */
export function commandFor(
  { text, cwd, env }: Script,
  from: string,
  given: Variables = {},
): string {
  const own = Object.entries(ownVariables(env)).filter(([name, value]) => given[name] !== value);
  const lines = [
    ...(cwd === from ? [] : [`cd ${quote(posix.relative(from, cwd))}`]),
    ...own.map(([name, value]) => `export ${name}=${quote(value)}`),
    asPlainShell(text.trim()),
  ];
  const script = joinCommands(lines);
  if (!/\b(cd|export) /.test(script)) return script;
  return script.includes('\n') ? `(\n${script}\n)` : `(${script})`;
}

/** With services, the build runs before each test run, and may find its folders made already. */
function asPlainShell(text: string): string {
  return text
    .replace(/^sudo (-u \S+ )?/, '')
    .replace(/^source /gm, '. ')
    .replace(/^mkdir (?!-p)/gm, 'mkdir -p ');
}

/** One script that stops at the first failure. */
export function joinCommands(commands: string[]): string {
  const isOneLine = !commands.some((command) => /[\n;#]|\|\||&$/.test(command));
  if (isOneLine) return commands.join(' && ');
  return ['set -e', ...commands.map((command) => command.replace(/^set -e\n/, ''))].join('\n');
}
