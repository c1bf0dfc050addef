import type { Repository } from '../../adapters/git/repository.ts';
import { type Size, sizeOfDiff } from '../judge/size.ts';
import type { FixCommit } from './rank.ts';

export type SizedCommit = FixCommit & { size: Size };

/** By the commit's source files. Arming later tells source from tests more exactly. */
export async function estimateSize(
  repository: Repository,
  { id, parents, source }: FixCommit,
): Promise<Size> {
  const range = [parents[0] ?? id, id, '--', ...source];
  const args = ['--literal-pathspecs', 'diff-tree', '-r', '-p', '-U0', '--no-renames', ...range];
  return sizeOfDiff(String(await repository.run(args)));
}

const MOST_BROKEN = 4;

/** Hands out ranked commits so that the sizes get equal shares, as far as there are commits of each. */
export class CommitQueue {
  /** Commits that were passed over in the search for another size, in their order. */
  private readonly sized: SizedCommit[] = [];

  private readonly brokenAt: number[] = [];
  private oldestArmed = Infinity;

  constructor(
    private readonly unsized: FixCommit[],
    private readonly sizes: readonly Size[],
    private readonly sizeOf: (commit: FixCommit) => Promise<Size>,
  ) {}

  get length(): number {
    return this.sized.length + this.unsized.length;
  }

  /** What was not handed out. */
  get rest(): (FixCommit & { size?: Size })[] {
    return [...this.sized, ...this.unsized];
  }

  /** A commit is broken if its tests did not get as far as their own checks. */
  noteResult({ time }: FixCommit, result: 'armed' | 'broken'): void {
    if (result === 'armed') this.oldestArmed = Math.min(this.oldestArmed, time);
    else this.brokenAt.push(time);
  }

  /** Before this time, commits are unlikely to run here: several were broken, and none has armed. */
  private get horizon(): number {
    const times = this.brokenAt.filter((time) => time < this.oldestArmed);
    const newestFirst = times.sort((left, right) => right - left);
    return this.oldestArmed === Infinity ? 0 : (newestFirst[MOST_BROKEN - 1] ?? 0);
  }

  /** A size does not get its share from unlikely commits, or from before the horizon, while others are left. */
  async take(countOf: (size: Size) => number): Promise<SizedCommit | undefined> {
    const rarestFirst = this.sizes.toSorted((left, right) => countOf(left) - countOf(right));
    for (const takesAny of [false, true]) {
      for (const size of rarestFirst) {
        const commit = await this.takeFirst(size, takesAny);
        if (commit) return commit;
      }
    }
    return undefined;
  }

  private async takeFirst(size: Size, takesAny: boolean): Promise<SizedCommit | undefined> {
    const { horizon } = this;
    const isAllowed = ({ isLikely, time }: FixCommit): boolean =>
      takesAny || (isLikely && time >= horizon);
    const index = this.sized.findIndex((commit) => commit.size === size && isAllowed(commit));
    if (index >= 0) return this.sized.splice(index, 1)[0];
    for (const next of this.unsized.filter(isAllowed)) {
      this.unsized.splice(this.unsized.indexOf(next), 1);
      const commit = { ...next, size: await this.sizeOf(next) };
      if (commit.size === size) return commit;
      this.sized.push(commit);
    }
    return undefined;
  }
}
