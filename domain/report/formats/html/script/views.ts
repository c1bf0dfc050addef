/** Chooses what stands beside a patch, and gives the focus back when a bug is closed. */
export const VIEWS = `
const target = () => document.getElementById(decodeURIComponent(location.hash.slice(1)));
const openBug = () => target()?.closest('.bug');
let opener;

function showBeside() {
  const bug = openBug();
  if (!bug) return;
  const own = target().dataset.attempt;
  const field = bug.querySelector('select');
  const chosen = own && query().get('beside');
  for (const option of field.options) option.disabled = option.value === own;
  field.value = chosen === own ? '' : chosen;
  if (field.selectedIndex < 0) field.value = '';
  for (const attempt of all('.attempt', bug))
    attempt.classList.toggle('beside', attempt.dataset.attempt === field.value);
}

function followFocus() {
  if (openBug()) {
    opener ??= all('a', matrix).find((link) => link.hash === location.hash);
    return;
  }
  opener?.focus();
  opener = undefined;
}

// A link keeps the query, so only an entry of the history with this state has its own "beside".
function keepBeside(value) {
  history.replaceState({ hasOwnBeside: true }, '', addressWith('beside', value));
}

addEventListener('change', ({ target: field }) => {
  if (field.name !== 'beside') return;
  keepBeside(field.value);
  showBeside();
});
addEventListener('click', (event) => {
  const link = event.target.closest('main a');
  if (link && document.getElementById(link.hash.slice(1))?.closest('.bug')) opener = link;
});
addEventListener('hashchange', () => {
  if (query().has('beside') && !history.state?.hasOwnBeside) keepBeside('');
  showBeside();
  followFocus();
});
addEventListener('keydown', ({ key }) => {
  if (key === 'Escape') openBug()?.querySelector('header a').click();
});

if (query().has('beside')) keepBeside(query().get('beside'));
showBeside();
followFocus();
`;
