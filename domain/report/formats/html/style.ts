const PAGE = `
:root { color-scheme: light dark; --accent: #2f5fd0; --line: #8884; --soft: #8881; --page: Canvas;
  --good: #1a7f37; --half: #8a6100; --bad: #c62828 }
@media (prefers-color-scheme: dark) {
  :root { --accent: #86a9ff; --good: #5fd07c; --half: #e3b341; --bad: #ff8a80 }
}
body { font: 15px/1.5 system-ui, sans-serif; max-width: 1180px; margin: 0 auto;
  padding: 0 1rem 2rem; overflow-wrap: break-word }
h1 { font-size: 1.6rem; line-height: 1.25; margin: .25rem 0 .75rem }
h2 { margin: 2.25rem 0 .5rem; font-size: 1.15rem }
h3, h4 { margin: 1rem 0 .25rem }
ul { margin: .25rem 0; padding-left: 1.25rem }
a { color: var(--accent) }
nav { display: flex; flex-wrap: wrap; gap: .25rem 1rem; margin: .75rem 0 }
.note { opacity: .75; font-size: .9em }
.warning { border-left: 3px solid var(--half); background: var(--soft); padding: .5rem .75rem }
.solved { color: var(--good) }
.partial { color: var(--half) }
.failed { color: var(--bad) }
.columns { display: grid; gap: 0 1.5rem;
  grid-template-columns: repeat(auto-fit, minmax(min(440px, 100%), 1fr)) }
.columns > * { min-width: 0 }
[hidden] { display: none !important }
`;

const PLOTS = `
figure { margin: 1rem 0 0 }
figcaption { font-weight: 600 }
.rate { display: flex; justify-content: space-between; gap: 1rem; margin-top: .6rem }
.rate > :first-child { min-width: 0 }
.rate > :last-child { white-space: nowrap }
.track { position: relative; height: 12px; border-radius: 6px; background: var(--line) }
.track > * { position: absolute; height: 12px; border-radius: 6px; background: var(--accent) }
.interval { opacity: .35 }
.point { width: 12px; margin-left: -6px }
figure ol { margin: 0 }
svg { display: block; max-width: 440px; font-size: 13px; text-anchor: middle; fill: currentColor }
svg text { dominant-baseline: central }
svg line { stroke: var(--line) }
svg polyline { fill: none; stroke: var(--accent); stroke-width: 1.5 }
.dot circle { fill: var(--accent); stroke: var(--page) }
.dot text { fill: var(--page); font-weight: 700 }
`;

/** On a narrow screen each row is a card, and each value has its column's name beside it. */
const TABLES = `
.scroll { overflow-x: auto }
table { border-collapse: collapse; width: 100%; font-variant-numeric: tabular-nums }
th, td { text-align: left; vertical-align: top; padding: .35rem .9rem .35rem 0;
  border-bottom: 1px solid var(--line) }
thead th { vertical-align: bottom }
tbody th { font-weight: 400 }
tr:target { background: var(--soft) }
tr { scroll-margin-top: 30vh }
td a { white-space: nowrap }
td a[class] { display: block }
td[data-label=Caveats] { font-size: .9em }
form { display: flex; flex-wrap: wrap; gap: .5rem 1rem; margin: .5rem 0 }
select { font: inherit; max-width: 100% }
#matrix:has([name=disagree]:checked) tbody tr:not([data-disagree]) { display: none }
@media (max-width: 700px) {
  thead { position: absolute; clip-path: inset(50%); height: 1px; width: 1px; overflow: hidden }
  table, tbody, tr, th { display: block }
  tr { border-bottom: 1px solid var(--line); padding: .5rem 0 }
  th, td { border: 0; padding: .1rem 0 }
  tbody th { font-weight: 600 }
  td { display: grid; grid-template-columns: 3fr 2fr; gap: 0 .75rem; overflow-wrap: anywhere }
  td::before { content: attr(data-label); opacity: .75 }
  td[data-label=Caveats] { grid-template-columns: auto 1fr }
  td:empty { display: none }
}
`;

/** The address alone chooses the view: a bug with all its attempts, or one beside the real fix. */
const VIEWS = `
.bug { display: none }
.bug:target, .bug:has(:target) { display: block }
body:has(> .bug:target, > .bug :target) > main { display: none }
.bug:has(:target) .attempt:not(:target, .beside), .bug:has(.beside) .fix { display: none }
.bug:not(:has(:target)) :is(.more, form) { display: none }
.attempt:target { order: -1; scroll-margin-top: 1000vh; outline: 0 }
.bug:has(:target) .fix { order: 1 }
.bug > header { position: sticky; top: 0; display: flex; justify-content: space-between; gap: 1rem;
  padding: .6rem 0; background: Canvas; border-bottom: 1px solid var(--line); z-index: 1 }
.bug > header h2 { margin: 0; min-width: 0 }
.bug > header a { flex: none }
pre { font: 12.5px/1.45 ui-monospace, monospace; white-space: pre-wrap; overflow-wrap: anywhere;
  background: var(--soft); padding: .6rem; margin: 0; max-height: 32rem; overflow: auto }
ins, del { display: inline-block; width: 100%; text-decoration: none }
ins { background: #2ea04326 }
del { background: #f8514926 }
`;

export const STYLE = PAGE + PLOTS + TABLES + VIEWS;
