import { type ReactNode, useEffect } from 'react';
import { counted } from '../../domain/bench/words.ts';
import type { Controller, Review } from './controller.ts';
import { Lines, type Row, wrapped } from './line.tsx';

/** Longer than Ink holds a frame back. */
const PAINT_MS = 40;

interface Props {
  controller: Pick<Controller, 'scroll' | 'scrollLimit' | 'onChange'>;
  review: Review;
  width: number;
  height: number;
}

/** What `y` would approve. Its terms stay on the screen, however long the list of cells. */
export function ReviewPane({ controller, review, width, height }: Props): ReactNode {
  useEffect(() => {
    // Keys that are already waiting are read between the timer and the immediate, and so come too
    // early.
    const timer = setTimeout(() => setImmediate(markShown), PAINT_MS);
    return () => clearTimeout(timer);

    function markShown(): void {
      review.isShown = true;
      controller.onChange();
    }
  }, [controller, review]);

  const terms = review.terms.flatMap((line, index) => wrapped(line, width, { bold: index === 0 }));
  const objection = review.objection ? wrapped(review.objection, width, { color: 'red' }) : [];
  const room = Math.max(1, height - terms.length - objection.length - 4);
  controller.scrollLimit = review.offers.length > room ? review.offers.length - 1 : 0;
  const first = controller.scroll ?? 0;
  const offers = review.offers
    .slice(first, first + room)
    .flatMap((line) => wrapped(`  ${line}`, width));
  const more =
    controller.scrollLimit > 0 || offers.length > room ? `  from ${first + 1}; j and k scroll` : '';
  const title: Row = [
    { text: `Review: ${counted(review.offers.length, 'drive')}`, bold: true, color: 'yellow' },
    { text: more, dimColor: true },
  ];
  return (
    <Lines
      rows={[[], title, [], ...offers.slice(0, room), [], ...terms, ...objection]}
      height={height}
    />
  );
}
