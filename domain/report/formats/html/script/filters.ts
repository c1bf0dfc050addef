/** Filters and sorts the matrix. A row stays if one of its cells matches every filter. */
export const FILTERS = `
const matrix = document.getElementById('matrix');
const fields = all('form [name]', matrix);
const rows = all('tbody tr', matrix);
const ROW_FILTERS = ['disagree', 'project', 'kind', 'size'];
const CELL_FILTERS = ['candidate', 'verdict', 'cause', 'flag', 'review'];
const SIZES = ['large', 'medium', 'small', undefined];
const SORT_KEYS = {
  size: (row) => SIZES.indexOf(row.dataset.size),
  verdict: (row) => Number(row.dataset.solved),
  flag: (row) => -Number(row.dataset.flagged),
};
let shownChoice = '{}';

/** A value that no field offers is left out. */
function readChoice() {
  const chosen = query();
  for (const field of fields) {
    if (field.type === 'checkbox') field.checked = chosen.has(field.name);
    else field.value = chosen.get(field.name);
    if (field.selectedIndex < 0) field.value = '';
  }
  const values = [...new FormData(matrix.querySelector('form'))];
  return Object.fromEntries(values.filter(([, value]) => value));
}

function matches({ dataset }, names, choice) {
  return names.every((name) => !choice[name] || dataset[name]?.split(' ').includes(choice[name]));
}

function filterRow(row, choice) {
  const isByCell = CELL_FILTERS.some((name) => choice[name]);
  const cells = all('.cell', row);
  const matching = cells.filter((cell) => matches(cell, CELL_FILTERS, choice));
  for (const cell of cells) cell.classList.toggle('other', !matching.includes(cell));
  row.hidden = !matches(row, ROW_FILTERS, choice) || (isByCell && matching.length === 0);
}

function showMatrix() {
  const choice = readChoice();
  if (JSON.stringify(choice) !== shownChoice) {
    const keyOf = SORT_KEYS[choice.sort] ?? (() => 0);
    const sorted = rows.toSorted((left, right) => keyOf(left) - keyOf(right));
    const current = all('tbody tr', matrix);
    if (sorted.some((row, index) => row !== current[index])) rows[0].parentNode.append(...sorted);
    for (const row of rows) filterRow(row, choice);
  }
  shownChoice = JSON.stringify(choice);
  const output = matrix.querySelector('output');
  const count = rows.filter((row) => !row.hidden).length;
  output.value = count + ' of ' + rows.length + ' ' + output.dataset.noun;
  matrix.querySelector('.clear').hidden = shownChoice === '{}';
}

matrix.addEventListener('change', ({ target: field }) => {
  const value = field.type === 'checkbox' && !field.checked ? '' : field.value;
  history.pushState(null, '', addressWith(field.name, value));
  showMatrix();
});

// A link to another query would load the whole file again.
addEventListener('click', (event) => {
  const link = event.target.closest('a[href^="?"]');
  if (!link || event.ctrlKey || event.metaKey || event.shiftKey) return;
  event.preventDefault();
  history.pushState(null, '', link.href);
  showMatrix();
  matrix.focus({ preventScroll: true });
  matrix.scrollIntoView();
});

addEventListener('popstate', showMatrix);
addEventListener('pageshow', showMatrix);
showMatrix();
if (!location.hash && fields.some(({ name }) => query().has(name))) matrix.scrollIntoView();
`;
