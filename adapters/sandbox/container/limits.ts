import { readText } from '../../../cache/files.ts';
import type { Engine } from '../sandbox.ts';

/** Podman's defaults are above our own limits, which some machines refuse. Only Linux lists ours. */
export function limitArguments(engine: Engine): string[] {
  const ours = engine === 'podman' ? readText('/proc/self/limits') : undefined;
  if (!ours) return [];
  const limitOf = (name: string): number =>
    Number(ours.match(`Max ${name} +\\S+ +(\\d+)`)?.[1] ?? Infinity);
  const files = limitOf('open files');
  // Podman lowers its own limit to the number of process ids.
  const processes = Math.min(limitOf('processes'), Number(readText('/proc/sys/kernel/pid_max')));
  return ['--ulimit', `nofile=${files}:${files}`, '--ulimit', `nproc=${processes}:${processes}`];
}
