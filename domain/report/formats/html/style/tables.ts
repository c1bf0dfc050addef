const ALL = `
.scroll { overflow-x: auto }
table { border-spacing: 0; width: 100%; font-size: .9rem; font-variant-numeric: tabular-nums }
th, td { padding: .45rem .9rem .45rem 0; text-align: left; vertical-align: top }
thead th { vertical-align: bottom; color: var(--muted); font-size: .8rem; font-weight: 600 }
tbody th { font-weight: 400 }
tbody :is(th, td) { border-top: 1px solid var(--line) }
td[data-label=Caveats] { font-size: .9em }
`;

/** The matrix is in no box that scrolls, since its header could then not stay on the screen. */
const MATRIX = `
#matrix .scroll { overflow: visible }
#matrix table { table-layout: fixed; min-width: calc(14rem + var(--candidates) * 5.5rem) }
#matrix thead th { position: sticky; top: var(--bar); z-index: 1; background: var(--page);
  box-shadow: 0 1px var(--line); color: var(--text) }
#matrix thead th:first-child { width: calc(max(22, 58 - var(--candidates) * 5) * 1%) }
#matrix :is(th, td) { padding-right: .5rem }
#matrix small { display: block; font-size: .76rem }
#matrix tr, #matrix tbody a { scroll-margin: 30vh 0 }
#matrix tr:target { background: var(--soft) }
#matrix .cell + .cell { margin-top: 3px }
#matrix .cell[data-trial]::before { content: "#" attr(data-trial) " "; color: var(--muted) }
#matrix .cell[data-review=rejected] { box-shadow: inset 0 0 0 1.5px var(--bad) }
#matrix .cell.other { opacity: .3 }
#matrix select { width: 8rem }
#matrix .count { display: flex; flex-wrap: wrap; gap: .25rem 1.25rem; width: 100% }
#matrix:has([name=disagree]:checked) tbody tr:not([data-disagree]) { display: none }
`;

/** On a narrow screen each row is a card, and each value has its column's name beside it. */
const NARROW = `
@media screen and (max-width: 800px) {
  thead { position: absolute; clip-path: inset(50%); height: 1px; width: 1px; overflow: hidden }
  table, tbody, tr, th { display: block }
  tbody tr { border-top: 1px solid var(--line); padding: .5rem 0 }
  tbody :is(th, td) { border: 0; padding: .15rem 0 }
  tbody th { font-weight: 600 }
  tbody small { font-weight: 400 }
  td { display: grid; grid-template-columns: 1fr 1fr; gap: 0 .75rem; overflow-wrap: anywhere }
  td::before { content: attr(data-label); color: var(--muted) }
  td:empty { display: none }
  #matrix table { min-width: 0 }
  #matrix select { width: 6.8rem }
}
@media print {
  #matrix table { min-width: 0 }
  #matrix thead th { position: static }
  .scroll { overflow: visible }
}
`;

export const TABLES = ALL + MATRIX + NARROW;
