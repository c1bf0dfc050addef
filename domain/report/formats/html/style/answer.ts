/** Up to three candidates get taller rows, which fill the card beside the cost plot. */
export const ANSWER = `
#answer { margin-top: 1.25rem }
#answer > header { display: flex; align-items: center; justify-content: space-between; gap: .5rem 3rem }
#answer > header > * { min-width: 0 }
h1 { margin: 0; font-size: clamp(1.3rem, 2.3vw, 1.8rem); letter-spacing: -.015em; text-wrap: balance }
.reasons { font-size: 1rem }
.assumptions { margin: 1rem 0 .75rem }
.strength { display: grid; flex: none; gap: .2rem; width: 12.5rem; color: var(--tone); font-weight: 600 }
.strength b { font-size: 2rem; line-height: 1.1; font-weight: 600; color: var(--text) }
.strength small { font-weight: 400 }
.meter { height: 6px; border-radius: 3px; background: var(--line); overflow: hidden }
.meter > * { display: block; height: 100%; background: currentColor }
.standings { display: flex; gap: 0 1rem }
.standings > * { flex: 1.75 }
#costs { flex: 1 }
#rates figcaption { display: flex; justify-content: space-between; gap: 1rem }
#rates figcaption > :last-child { flex: none }
#rates ol { margin: 0; padding: 0; list-style: none }
#rates li { display: grid; grid-template-columns: 1.3rem minmax(0, 7fr) minmax(0, 4fr) 8.2rem 4.4rem;
  align-items: center; gap: .15rem .7rem; padding: .55rem 0; border-top: 1px solid var(--line);
  font-variant-numeric: tabular-nums }
.name { font-size: .9rem; line-height: 1.25 }
.rate { white-space: nowrap }
.rate b { display: inline-block; min-width: 2.7rem; text-align: right }
.rate small { font-size: .76rem }
.cost { text-align: right }
.mark { height: 1.3rem; border: 1.5px solid var(--accent); border-radius: 50%; color: var(--accent);
  font: 600 .72rem/1.15rem system-ui, sans-serif; text-align: center }
.mark.best { background: var(--accent); color: var(--card) }
.track { position: relative; margin-right: 6px; height: 8px; border-radius: 4px; background: var(--soft) }
.track > * { position: absolute; height: 8px; border-radius: 6px; background: var(--accent) }
.interval { opacity: .3 }
.track > .point { width: 12px; height: 12px; margin: -2px -6px }
.missing { padding-left: .7rem; border-left: 3px solid var(--half); font-size: .85rem }
svg { display: block; max-width: 460px; margin: auto; font-size: 12px; text-anchor: middle; fill: var(--muted) }
svg text { dominant-baseline: central }
svg line { stroke: var(--line) }
svg polyline { fill: none; stroke: var(--accent); stroke-width: 1.5 }
svg .leader { stroke: var(--text); stroke-dasharray: 3 2 }
.dot circle { fill: var(--card); stroke: var(--accent); stroke-width: 1.5 }
.dot text { fill: var(--accent); font-weight: 600 }
.dot.best circle { fill: var(--accent) }
.dot.best text { fill: var(--card) }
@media screen and (min-width: 961px) {
  #rates ol:not(:has(> :nth-child(4))) li { grid-template-columns: 1.3rem minmax(0, 1fr) auto 4.4rem;
    row-gap: .8rem; padding: 1.1rem 0 1.5rem }
  #rates ol:not(:has(> :nth-child(4))) .track { grid-area: 2 / 2 / 3 / 5 }
  #rates ol:not(:has(> :nth-child(4))) :is(.name, .rate, .cost) { font-size: 1.1rem }
}
@media (max-width: 960px) {
  .standings { display: block }
}
@media screen and (max-width: 640px) {
  #answer > header { display: block }
  .reasons { font-size: .92rem }
  .strength { display: flex; align-items: center; gap: .75rem; width: auto }
  .strength b { font-size: 1rem }
  .strength small { display: none }
  .meter { flex: 1 }
  .card { padding: .8rem }
  #rates li { grid-template-columns: 1.3rem minmax(0, 1fr) 4.2rem 4.4rem; padding: .35rem 0; font-size: .9rem }
  .name { grid-column: 2 / 4 }
  .cost { grid-area: 1 / 4 }
  .track { grid-area: 2 / 2 }
  .rate { grid-area: 2 / 3 / 3 / 5 }
}
`;
