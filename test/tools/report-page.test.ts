import assert from 'node:assert/strict';
import { after, before, describe, test } from 'node:test';
import { launchBrowser } from '../rig/browser.ts';
import { needs } from '../rig/cli.ts';
import { CHEAP, largeReportUrl, UNPRICED, WINNER } from '../rig/large-report.ts';

const CELL = `#calc/b3~${CHEAP}~1`;
let browser;
let url;

async function open(address = '', options = {}) {
  const context = await browser.newContext(options);
  const page = await context.newPage();
  await page.goto(url + address);
  return page;
}

const shown = (page) => page.locator('body').innerText();
const bugsShown = (page) => page.locator('#matrix tbody tr:visible th a').allInnerTexts();
const patchesShown = (page) => page.locator('.columns > :visible > h3').allInnerTexts();

async function assertShowsCell(page) {
  const text = await shown(page);
  assert.match(text, /Adding 1 and 2 gives 4[\s\S]*Flag leftover at lib\.js:1/);
  assert.deepEqual(await patchesShown(page), ['The real fix', `${CHEAP}: ✓ solved ⚑`]);
}

/** The elements whose text does not fit in them, or that reach past the screen. */
function cutOff(page) {
  return page
    .locator(':is(.scroll, pre, figure, li, td, .rate, header):visible')
    .evaluateAll((all) =>
      all
        .filter(
          (one) =>
            one.scrollWidth > one.clientWidth + 1 || one.getBoundingClientRect().right > innerWidth,
        )
        .map((one) => one.textContent.slice(0, 60)),
    );
}

describe('report.html', needs('chromium'), () => {
  before(async () => {
    [browser, url] = await Promise.all([launchBrowser(), largeReportUrl()]);
  });
  after(() => browser.close());

  test('it opens with the recommendation, and rate against cost with the frontier', async () => {
    const page = await open();
    assert.match(await page.locator('h1').innerText(), new RegExp(`^Use ${WINNER}`));
    assert.deepEqual(await page.locator('figure li').allInnerTexts(), [
      `${WINNER}: 88% at $1.40, on the frontier`,
      `${CHEAP}: 38% at $0.25, on the frontier`,
      'middling: 25% at $0.90',
    ]);
    assert.equal(await page.locator('figure circle').count(), 3);
    assert.match(await shown(page), new RegExp(`The cost is unknown for ${UNPRICED}`));
  });

  for (const javaScriptEnabled of [true, false]) {
    const mode = javaScriptEnabled ? 'with scripts' : 'without scripts';

    test(`${mode}, a cell has an address that a reload keeps and Back leaves`, async () => {
      const page = await open('', { javaScriptEnabled });
      await page.locator(`#matrix [href="${CELL}"]`).click();
      assert.equal(page.url(), url + CELL);
      await page.reload();
      await assertShowsCell(page);
      await page.goBack();
      assert.equal((await bugsShown(page)).length, 16);
    });

    test(`${mode}, a Ctrl-click opens the cell in a new tab`, async () => {
      const page = await open('', { javaScriptEnabled });
      const opened = page.context().waitForEvent('page');
      await page.locator(`#matrix [href="${CELL}"]`).click({ modifiers: ['Control'] });
      const tab = await opened;
      await tab.waitForLoadState();
      await assertShowsCell(tab);
    });

    test(`${mode}, one click leaves the bugs that candidates disagree on`, async () => {
      const page = await open('', { javaScriptEnabled });
      await page.getByLabel('Only where candidates disagree (12)').check();
      const bugs = await bugsShown(page);
      assert.deepEqual([bugs.length, bugs[0], bugs.at(-1)], [12, 'calc/b2', 'storefront/b7']);
    });

    test(`${mode}, a bug shows all its patches, two in a row`, async () => {
      const page = await open('#~calc/b3', { javaScriptEnabled });
      assert.equal((await patchesShown(page)).length, 9);
      const top = async (index) =>
        (await page.locator('.attempt:visible').nth(index).boundingBox()).y;
      assert.equal(await top(1), await top(2));
    });
  }

  for (const [query, bugs] of [
    ['?project=storefront&size=large', ['storefront/b3', 'storefront/b6']],
    ['?flag=leftover', ['calc/b3', 'storefront/b3']],
    ['?verdict=solved&size=small&project=calc', ['calc/b1', 'calc/b4', 'calc/b7']],
    ['?sort=verdict&size=small&project=calc', ['calc/b8', 'calc/b4', 'calc/b7', 'calc/b1']],
    ['?sort=flag&size=large', ['calc/b3', 'storefront/b3', 'calc/b6', 'storefront/b6']],
    ['?sort=size&project=calc&disagree=on', [3, 6, 2, 5, 4, 7].map((id) => `calc/b${id}`)],
  ]) {
    test(`${query} shows its bugs, in order`, async () => {
      assert.deepEqual(await bugsShown(await open(query)), bugs);
    });
  }

  test('a filter goes into the address, and Back undoes it', async () => {
    const page = await open();
    await page.locator('[name=size]').selectOption('large');
    assert.equal(page.url(), `${url}?size=large`);
    assert.equal(await page.locator('output').innerText(), '4 of 16 bugs');
    await page.goBack();
    assert.equal((await bugsShown(page)).length, 16);
  });

  test("another candidate's patch can stand beside a cell's, at an address", async () => {
    const page = await open(CELL);
    await page.locator('[name=beside]:visible').selectOption(WINNER);
    await page.reload();
    assert.deepEqual(await patchesShown(page), [`${WINNER}: ✓ solved`, `${CHEAP}: ✓ solved ⚑`]);
  });

  test('by keyboard, Enter opens a cell and Esc goes back to its row', async () => {
    const page = await open('?size=large');
    await page.locator(`#matrix [href="${CELL}"]`).press('Enter');
    await assertShowsCell(page);
    await page.keyboard.press('Escape');
    await page.locator('tr:target').waitFor();
    await page.keyboard.press('Tab');
    assert.equal(await page.locator(':focus').innerText(), 'calc/b3');
    assert.equal((await bugsShown(page)).length, 4);
  });

  for (const width of [390, 1280]) {
    test(`at ${width} px nothing is cut off, and Close stays in sight`, async () => {
      const page = await open('', { viewport: { width, height: 700 } });
      assert.deepEqual(await cutOff(page), []);
      await page.goto(url + CELL);
      assert.deepEqual(await cutOff(page), []);
      await page.evaluate(() => scrollTo(0, document.body.scrollHeight));
      const { y } = await page.locator('header a:visible').boundingBox();
      assert.ok(y >= 0 && y < 40, `Close is at ${y}`);
    });
  }
});
