export const STYLE = `
:root { color-scheme: light dark; --accent: #2f5fd0; --line: #8884; --soft: #8881; --good: #1a7f37; --half: #8a6100; --bad: #c62828 }
@media (prefers-color-scheme: dark) { :root { --accent: #86a9ff; --good: #5fd07c; --half: #e3b341; --bad: #ff8a80 } }
body { font: 15px/1.5 system-ui, sans-serif; max-width: 1120px; margin: 2rem auto; padding: 0 1.25rem }
h1 { font-size: 1.6rem; line-height: 1.25; margin: .25rem 0 .75rem }
h2 { margin: 2.25rem 0 .5rem; font-size: 1.15rem }
h4 { margin: 1rem 0 .25rem }
.note { opacity: .75; font-size: .9em }
.warning { border-left: 3px solid var(--half); background: var(--soft); padding: .5rem .75rem }
.plots, .pair { display: grid; grid-template-columns: repeat(auto-fit, minmax(min(420px, 100%), 1fr)); gap: 1.5rem }
.pair > * { min-width: 0 }
figure { margin: 1rem 0 0 }
figcaption { font-weight: 600 }
.scroll, .d2h-file-diff { overflow-x: auto }
.scroll table { border-collapse: collapse; width: 100%; font-variant-numeric: tabular-nums }
.scroll th, .scroll td { text-align: left; padding: .35rem .9rem .35rem 0; border-bottom: 1px solid var(--line) }
.scroll td:not(:last-child), .scroll thead th { white-space: nowrap }
.scroll td:last-child { font-size: .9em }
tbody th { font-weight: 400 }
a { color: var(--accent) }
a.solved { color: var(--good) } a.partial { color: var(--half) } a.failed { color: var(--bad) }
pre { white-space: pre-wrap; overflow-wrap: anywhere; background: var(--soft); padding: .6rem; margin: 0; max-height: 24rem; overflow: auto }
.panel { display: none }
.panel:target, dialog .panel { display: block }
dialog { width: min(1100px, 92vw); border: 1px solid var(--line); border-radius: 8px }
dialog::backdrop { background: #0008 }
dialog form { float: right }
pre, .d2h-wrapper { font: 12.5px/1.45 ui-monospace, monospace }
.d2h-file-header { background: var(--soft); padding: .25rem .5rem }
.d2h-diff-table { border-collapse: collapse; width: 100% }
.d2h-code-linenumber, .d2h-tag, .d2h-file-collapse { display: none }
.d2h-code-line-ctn { white-space: pre }
.d2h-code-line { white-space: nowrap }
.d2h-ins { background: #2ea04326 } .d2h-del { background: #f8514926 } .d2h-info { opacity: .6 }
ins, del { text-decoration: none; font-weight: 700 }
`;

/** Opens a cell in a dialog. Without it, the cell's link shows the same panel in the page. */
export const SCRIPT = `
const dialog = document.querySelector('dialog');
document.addEventListener('click', (event) => {
  const link = event.target.closest('#matrix a');
  if (!link) return;
  event.preventDefault();
  const panel = document.getElementById(link.getAttribute('href').slice(1)).cloneNode(true);
  const bug = document.getElementById(panel.dataset.bug).cloneNode(true);
  panel.removeAttribute('id');
  panel.querySelector('.ticket').replaceWith(bug.querySelector('.ticket'));
  panel.querySelector('.pair').append(bug.querySelector('.fix'));
  dialog.lastElementChild.replaceChildren(panel);
  dialog.showModal();
});
`;
