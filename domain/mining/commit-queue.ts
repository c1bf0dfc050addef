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

/** Hands out ranked commits so that the sizes get equal shares, as far as there are commits of each. */
export class CommitQueue {
  /** Commits that were passed over in the search for another size, in their order. */
  private readonly sized: SizedCommit[] = [];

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

  /** Chores seldom arm, so a size does not get its share from them while other commits are left. */
  async take(countOf: (size: Size) => number): Promise<SizedCommit | undefined> {
    const rarestFirst = this.sizes.toSorted((left, right) => countOf(left) - countOf(right));
    for (const takesChores of [false, true]) {
      for (const size of rarestFirst) {
        const commit = await this.takeFirst(size, takesChores);
        if (commit) return commit;
      }
    }
    return undefined;
  }

  private async takeFirst(size: Size, takesChores: boolean): Promise<SizedCommit | undefined> {
    const isAllowed = ({ kind }: FixCommit): boolean => takesChores || kind !== 'chore';
    const index = this.sized.findIndex((commit) => commit.size === size && isAllowed(commit));
    if (index >= 0) return this.sized.splice(index, 1)[0];
    for (let next = this.unsized[0]; next && isAllowed(next); next = this.unsized[0]) {
      this.unsized.shift();
      const commit = { ...next, size: await this.sizeOf(next) };
      if (commit.size === size) return commit;
      this.sized.push(commit);
    }
    return undefined;
  }
}
