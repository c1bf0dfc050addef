import { percent } from '../../numbers.ts';
import type { Summary } from '../../summary.ts';
import { type Ranked, rankedFigures } from '../../tables/ranked.ts';
import { type Html, html } from './template.ts';

/** It is made of text and boxes, so that a long name wraps on any screen. */
export function ratePlot(summary: Summary): Html | false {
  const bars = rankedFigures(summary).flatMap(bar);
  const caption = html`<figcaption>Solve rate, with its 95% interval</figcaption>`;
  return bars.length > 0 && html`<figure>${caption}${bars}</figure>`;
}

function bar({ label, rate, interval }: Ranked): Html[] {
  if (rate === null || !interval) return [];
  const [low = 0, high = 1] = interval;
  const range = html`<span class="note">${percent(low)} to ${percent(high)}</span>`;
  return [
    html`<div class="rate"><span>${label}</span><span><b>${percent(rate)}</b> ${range}</span></div>
<div class="track"><div class="interval" style="left: ${percent(low)}; right: ${percent(1 - high)}">
</div><div class="point" style="left: ${percent(rate)}"></div></div>`,
  ];
}
