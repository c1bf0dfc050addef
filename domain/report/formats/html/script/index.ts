import { FILTERS } from './filters.ts';
import { VIEWS } from './views.ts';

const SHARED = `
const all = (selector, root = document) => [...root.querySelectorAll(selector)];
const query = () => new URLSearchParams(location.search);

function addressWith(name, value) {
  const address = new URL(location.href);
  if (value) address.searchParams.set(name, value);
  else address.searchParams.delete(name);
  return address;
}

for (const element of all('.needs-script')) element.hidden = false;
`;

/** Each choice is kept in the address's query. Every view of the page opens without the script. */
export const SCRIPT = SHARED + FILTERS + VIEWS;
