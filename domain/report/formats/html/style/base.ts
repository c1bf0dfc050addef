/** Colours, type, and the parts that every section uses. Paper always gets the light colours. */
export const BASE = `
:root { --page: #f7f8fa; --card: #fff; --text: #1b2230; --muted: #5b6575; --line: #dfe3ea;
  --soft: #eef1f5; --accent: #2b59c3; --good: #17703a; --half: #855c00; --bad: #b3302b;
  --bar: 2.9rem }
@media screen and (prefers-color-scheme: dark) {
  :root { color-scheme: dark; --page: #12151b; --card: #1a1e26; --text: #e4e8ef; --muted: #9ba5b5;
    --line: #2e3541; --soft: #232934; --accent: #8fb0ff; --good: #6bcf8c; --half: #e0b450;
    --bad: #f59890 }
}
* { box-sizing: border-box }
[hidden] { display: none !important }
body { font: 15px/1.5 system-ui, sans-serif; color: var(--text); background: var(--page);
  max-width: 1240px; margin: 0 auto; padding: 0 clamp(1rem, 3vw, 2rem) 3rem;
  overflow-wrap: break-word; print-color-adjust: exact }
h1, h2, h3, h4 { font-weight: 600; line-height: 1.25 }
h2 { margin: 0 0 .35rem; font-size: 1.4rem; letter-spacing: -.01em }
h3, h4, figcaption { margin: 0 0 .6rem; font-size: .95rem; font-weight: 600 }
p { margin: .5rem 0 }
figure { margin: 0 }
a { color: var(--accent); text-underline-offset: .15em }
small, .note { color: var(--muted); font-size: .85rem }
code, pre { font: 12.5px/1.55 ui-monospace, monospace }
:focus-visible { outline: 2px solid var(--accent); outline-offset: 2px }
main > nav { position: sticky; top: 0; z-index: 2; display: flex; align-items: center;
  gap: clamp(.6rem, 2.5vw, 1.75rem); height: var(--bar); overflow-x: auto; white-space: nowrap;
  background: var(--page); border-bottom: 1px solid var(--line); font-size: .875rem }
main > nav a { color: var(--muted); text-decoration: none }
main > nav a:hover { color: var(--text) }
main > section { margin-top: 3rem; scroll-margin-top: calc(var(--bar) + 1rem) }
main > section:focus { outline: 0 }
.card { min-width: 0; margin-top: 1rem; padding: 1rem 1.25rem; background: var(--card);
  border: 1px solid var(--line); border-radius: 10px }
.card > :last-child, figure > :last-child { margin-bottom: 0 }
.warning { padding: .45rem .8rem; border-left: 3px solid var(--half); background: var(--soft);
  font-size: .9rem }
.solved { --tone: var(--good) }
.partial { --tone: var(--half) }
.failed { --tone: var(--bad) }
.cell { display: block; padding: .15rem .45rem; border-radius: 5px; font-size: .82rem;
  color: var(--tone, var(--muted)); text-decoration: none;
  background: color-mix(in srgb, currentColor 9%, transparent) }
.cell:hover { text-decoration: underline }
form { display: flex; flex-wrap: wrap; align-items: end; gap: .6rem .75rem; margin: .75rem 0;
  font-size: .875rem }
label { max-width: 100% }
select { display: block; max-width: 100%; padding: .3rem .4rem; font: inherit; color: var(--text);
  background: var(--card); border: 1px solid var(--line); border-radius: 6px }
@media print {
  :root { --page: #fff; --bar: 0px; font-size: 13px }
  body { padding: 0; font-size: 12px }
  nav, form label, .clear, .bug > header a { display: none !important }
  tr, li, figure { break-inside: avoid }
  h2, h3, h4, h2 + p { break-after: avoid }
}
`;
