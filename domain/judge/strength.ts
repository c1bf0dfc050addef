import { FILE_MODE } from '../../adapters/system/folders.ts';
import type { Strength } from '../evidence/documents.ts';
import type { Armed } from './arming.ts';
import { fixHunks, type Hunk } from './hunks.ts';
import type { TestContext } from './test-context.ts';
import { passesOracle } from './verdict.ts';

const MOST_HUNKS = 12;

export function describeStrength({ hunks, tried, unneeded }: Strength): string {
  const ofAll = tried < hunks ? ` tried, of ${hunks}` : '';
  const needed = `the oracle needs ${tried - unneeded.length} of ${tried} hunks${ofAll}`;
  return unneeded.length > 0 ? `${needed}; not ${unneeded.join(', ')}` : needed;
}

export async function measureStrength(test: TestContext, { proof }: Armed): Promise<Strength> {
  const { mirror } = test.bug;
  const { baseline, reference } = test.inputs.resolved;
  const hunks = await fixHunks(mirror, baseline, reference);
  const tried = hunks.slice(0, MOST_HUNKS);
  const unneeded: string[] = [];
  for (const hunk of tried) {
    const place = `${hunk.path}:${hunk.start + 1}`;
    test.context.progress(`without ${place}`);
    const file = { mode: FILE_MODE, content: without(hunk) };
    const tree = await mirror.applyEdits(reference, new Map([[hunk.path, file]]));
    if (await passesOracle(test, proof, tree)) unneeded.push(place);
  }
  return { hunks: hunks.length, tried: tried.length, unneeded };
}

function without({ lines, start, added, removed }: Hunk): Buffer {
  return Buffer.from(
    [...lines.slice(0, start), ...removed, ...lines.slice(start + added.length)].join('\n'),
  );
}
