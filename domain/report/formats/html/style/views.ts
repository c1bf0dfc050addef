/** The address alone chooses the view: a bug with all its attempts, or one beside the real fix. */
const CHOICE = `
.bug { display: none }
.bug:target, .bug:has(.attempt:target) { display: flex; flex-direction: column }
body:has(> .bug:target, .attempt:target) > main { display: none }
.bug:not(:target) .attempt:not(:target, .beside), .bug:has(.beside) .fix { display: none }
.bug:target :is(.more, form) { display: none }
.bug:target .fix, .attempt:target { order: -1 }
.attempt:target { scroll-margin-top: 1000vh; outline: 0 }
`;

/** On a narrow screen the links to the other attempts come last. */
const LAYOUT = `
.bug > header { position: sticky; top: 0; z-index: 1; order: -2; display: flex; align-items: center;
  justify-content: space-between; gap: 1rem; padding: .7rem 0; background: var(--page);
  border-bottom: 1px solid var(--line) }
.bug > header h2 { margin: 0; min-width: 0; font-size: 1.15rem }
.bug > header a { flex: none }
.bug nav { display: flex; flex-wrap: wrap; align-items: center; gap: .35rem; margin-top: .9rem }
.bug nav a { max-width: 100% }
.bug nav a:first-child { margin-right: .5rem; font-size: .875rem }
.bug :is(h3, h4) { margin: 1rem 0 .4rem }
.bug form { margin-bottom: 0 }
.bug ul { margin: .5rem 0; padding-left: 1.1rem; color: var(--muted); font-size: .85rem }
.ticket pre { max-height: 11rem; font: inherit; font-size: .9rem }
.columns { display: grid; gap: 0 1.5rem; grid-template-columns: repeat(auto-fit, minmax(min(440px, 100%), 1fr)) }
.columns > * { min-width: 0 }
@media (min-width: 801px) {
  .bug nav { order: -1 }
  .bug form { justify-content: end; margin-bottom: -.5rem }
  .bug form select { display: inline-block; margin-left: .4rem }
}
`;

/** A flagged patch has no scroll bar of its own, which could hide the flagged line. */
const TEXTS = `
pre { margin: 0; padding: .6rem .8rem; max-height: 32rem; overflow: auto; white-space: pre-wrap;
  overflow-wrap: anywhere; background: var(--card); border: 1px solid var(--line); border-radius: 8px }
.patch { padding: .4rem 0 }
.patch:has(mark) { max-height: none }
.patch * { display: block; font-size: inherit; text-decoration: none }
.patch :not(mark) { position: relative; padding: 0 .5rem 0 3.4rem }
.patch [data-n]::before { content: attr(data-n); position: absolute; left: 0; width: 2.7rem;
  text-align: right; color: var(--muted) }
.patch ins { background: #2ea04322 }
.patch del { background: #f8514922 }
.patch .cut { margin: .3rem 0; background: var(--soft); color: var(--muted) }
.patch mark { color: inherit; background: #e3b34138; box-shadow: inset 3px 0 var(--half) }
.patch mark small { color: var(--half); font-weight: 600 }
@media print {
  pre, .ticket pre { max-height: none }
}
`;

export const VIEWS = CHOICE + LAYOUT + TEXTS;
