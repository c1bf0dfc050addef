// Earlier releases took anything under `ladders`, so a fault there is a warning and stops nothing.

import { suggest } from './nearest.ts';
import type { Source } from './source.ts';
import type { Ladder } from './types.ts';

const EXAMPLE = '"thrifty: [cheap, strong]"';

/** The ladders that are well formed. `keys` are the candidates'. */
export function readLadders(source: Source, written: unknown, keys: string[]): Ladder[] {
  if (written === undefined) return [];
  if (typeof written !== 'object' || written === null || Array.isArray(written)) {
    const remedy = `Give each a line such as ${EXAMPLE}, or name the key "x-ladders".`;
    source.warn(['ladders'], `ladders is ignored, since it names no ladder. ${remedy}`);
    return [];
  }
  return Object.entries(written).flatMap(([name, steps]) => {
    const problem = findProblem(name, steps, keys);
    if (!problem) return { name, steps };
    source.warn(['ladders', name], `the ladder ${JSON.stringify(name)} is ignored: ${problem}`);
    return [];
  });
}

function findProblem(name: string, steps: unknown, keys: string[]): string | undefined {
  if (!/^[A-Za-z0-9][\w.-]*$/.test(name))
    return 'its name must be letters, digits, ".", "_" or "-". Rename it.';
  if (keys.includes(name)) return 'a candidate has that key. Rename the ladder.';
  if (!Array.isArray(steps) || steps.length < 2 || steps.some((step) => typeof step !== 'string'))
    return `it is not a list of two or more candidates. Write it as ${EXAMPLE}.`;
  const unknown = steps.find((step) => !keys.includes(step));
  if (unknown !== undefined)
    return `there is no candidate ${JSON.stringify(unknown)}. ${suggest(unknown, keys)}`;
  const repeated = steps.find((step, index) => steps.indexOf(step) !== index);
  return repeated && `it has ${repeated} twice. Remove one.`;
}
