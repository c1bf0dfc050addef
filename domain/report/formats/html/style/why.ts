import type { Cause } from '../../../why/causes.ts';

/** Each is light enough for dark text, and they show on both a light and a dark page. */
const COLOURS: Record<Cause, string> = {
  environment: '#e9b44c',
  cap: '#b9a0e0',
  'no-change': '#b3bcc9',
  'does-not-build': '#e8857b',
  'broke-tests': '#eab0cf',
  incomplete: '#a9c97c',
  'wrong-place': '#62c0b8',
  'wrong-change': '#7fa6e8',
};

const CAUSES = `
${Object.entries(COLOURS)
  .map(([cause, colour]) => `.${cause} { --cause: ${colour} }`)
  .join('\n')}
#why :is(ol, ul) { list-style: none }
#why :is(figure ol, ul) { margin: 0; padding: 0 }
#cause-chart li { display: grid; grid-template-columns: minmax(0, 1fr) minmax(0, 3fr) 2.5rem;
  align-items: center; gap: .2rem .75rem; padding: .3rem 0 }
#cause-chart b { text-align: right }
.stack { display: flex; gap: 2px; min-width: min-content }
.stack a { container-type: inline-size; min-width: 4px; height: 1.6rem; border-radius: 3px;
  background: var(--cause); color: #161b24; font-size: .8rem; line-height: 1.6rem; text-align: center;
  text-decoration: none }
.stack a:hover { filter: brightness(1.08) }
@container (max-width: 1.2rem) {
  .stack span { display: none }
}
.legend { display: flex; flex-wrap: wrap; gap: .1rem 1.1rem; color: var(--muted); font-size: .85rem }
.key::before { content: ""; display: inline-block; width: .7rem; height: .7rem; margin-right: .45rem;
  border-radius: 3px; background: var(--cause) }
#causes { padding-block: .25rem; margin-bottom: 0; font-size: .9rem }
#causes li { display: grid; grid-template-columns: 14.5rem minmax(0, 1fr) minmax(0, 1fr); gap: .4rem 1.5rem;
  padding: .8rem 0 }
#causes :is(h3, li > p) { margin: 0 }
#causes h3 + a { margin-left: 1.15rem }
#causes li + li, .findings li { border-top: 1px solid var(--line) }
.examples { display: flex; flex-wrap: wrap; gap: 0 .9rem; margin: .3rem 0 0; font-size: .8rem }
.examples a { min-width: 0; color: var(--muted) }
samp { display: block; padding: .3rem .55rem; border-radius: 5px; background: var(--soft);
  font: 12.5px/1.5 ui-monospace, monospace }
@media (max-width: 800px) {
  #causes li { grid-template-columns: minmax(0, 1fr) }
  #cause-chart li { grid-template-columns: minmax(0, 1fr) 2.5rem }
  #cause-chart .name { grid-column: 1 / 3 }
}
`;

const FINDINGS = `
.findings { display: grid; gap: 0 1rem; grid-template-columns: repeat(auto-fit, minmax(min(440px, 100%), 1fr)) }
.findings li { padding: .6rem 0; font-size: .9rem }
.findings samp { margin-top: .35rem }
.findings li p { margin-bottom: 0 }
summary { color: var(--accent); cursor: pointer }
.bar { display: grid; grid-template-columns: 5rem 1fr 4.5rem; align-items: center; gap: .5rem; font-size: .85rem }
.bar .meter { color: var(--tone, var(--muted)) }
.bar > :last-child { text-align: right }
`;

export const WHY = CAUSES + FINDINGS;
