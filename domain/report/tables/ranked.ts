import type { Figures } from '../figures.ts';
import type { Summary } from '../summary.ts';

export type Ranked = Figures & { key: string; label: string };

export function rankedFigures({ ranking, rollup }: Summary): Ranked[] {
  return ranking.flatMap((key) => {
    const figures = rollup.by_candidate[key];
    return figures
      ? { ...figures, key, label: figures.kind === 'live' ? key : `${key} (${figures.kind})` }
      : [];
  });
}
