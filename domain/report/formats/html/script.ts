/**
 * Filters and sorts the matrix, and chooses what stands beside a patch. Each choice is kept in the
 * address's query. Everything else on the page works without it.
 */
export const SCRIPT = `
const all = (selector) => [...document.querySelectorAll(selector)];
const query = () => new URLSearchParams(location.search);
const rows = all('#matrix tbody tr');
const SIZES = ['large', 'medium', 'small', ''];
const SORT_KEYS = {
  size: (row) => SIZES.indexOf(row.dataset.size),
  verdict: (row) => Number(row.dataset.solved),
  flag: (row) => -Number(row.dataset.flagged),
};

function matches(row, chosen) {
  if (chosen.has('disagree') && !('disagree' in row.dataset)) return false;
  return ['project', 'kind', 'size', 'verdict', 'flag'].every(
    (name) => !chosen.get(name) || row.dataset[name].split(' ').includes(chosen.get(name)),
  );
}

function showMatrix(chosen) {
  const keyOf = SORT_KEYS[chosen.get('sort')] ?? (() => 0);
  const sorted = rows.toSorted((left, right) => keyOf(left) - keyOf(right));
  const current = all('#matrix tbody tr');
  if (sorted.some((row, index) => row !== current[index])) rows[0].parentNode.append(...sorted);
  for (const row of rows) row.hidden = !matches(row, chosen);
  const shown = rows.filter((row) => !row.hidden).length;
  const output = document.querySelector('#matrix output');
  output.value = shown + ' of ' + rows.length + ' ' + output.dataset.noun;
}

function showBeside(chosen) {
  for (const attempt of all('.beside')) attempt.classList.remove('beside');
  const others = all('.bug:has(:target) .attempt:not(:target)');
  const other = others.find(({ dataset }) => dataset.attempt === chosen.get('beside'));
  other?.classList.add('beside');
  for (const field of all('.bug:has(:target) select')) field.value = other?.dataset.attempt ?? '';
}

function show() {
  const chosen = query();
  for (const field of all('#matrix [name]')) {
    if (field.type === 'checkbox') field.checked = chosen.has(field.name);
    else field.value = chosen.get(field.name) ?? '';
  }
  showMatrix(chosen);
  showBeside(chosen);
}

addEventListener('change', ({ target: field }) => {
  const chosen = query();
  const value = field.type === 'checkbox' && !field.checked ? '' : field.value;
  if (value) chosen.set(field.name, value);
  else chosen.delete(field.name);
  const address = new URL(location.href);
  address.search = chosen;
  history.pushState(null, '', address);
  show();
});
addEventListener('keydown', ({ key }) => {
  if (key === 'Escape') all('.bug:is(:target, :has(:target)) > header > a')[0]?.click();
});
for (const event of ['load', 'popstate', 'hashchange']) addEventListener(event, show);
for (const element of all('.needs-script')) element.hidden = false;
`;
