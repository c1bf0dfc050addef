import assert from 'node:assert/strict';
import { after, afterEach, before, describe, test } from 'node:test';
import { launchBrowser } from '../rig/browser.ts';
import { needs } from '../rig/cli.ts';
import { CHEAP, largeReportUrl, UNPRICED, WINNER } from '../rig/large-report.ts';
import { troubledReportUrl } from '../rig/troubled-report.ts';

const CELL = `#calc/b3~${CHEAP}~1`;
const LAPTOP = { width: 1366, height: 768 };
const PHONE = { width: 390, height: 844 };
const errors = [];
let browser;
let url;
/** The pages of test/rig/troubled-report.ts, by the way of counting. */
let troubled;
let troubledClean;

async function visit(address, options = {}) {
  const context = await browser.newContext({ viewport: LAPTOP, ...options });
  const page = await context.newPage();
  page.on('pageerror', (error) => errors.push(error.message));
  await page.goto(address);
  return page;
}

const open = (address = '', options = {}) => visit(url + address, options);
const isOnScreen = (locator) =>
  locator.evaluate((one) => {
    const { top, bottom, height } = one.getBoundingClientRect();
    return height > 0 && top >= 0 && bottom <= innerHeight;
  });
const cellsMatched = (page) =>
  page
    .locator('#matrix .cell:not(.other):visible')
    .evaluateAll((all) => all.map(({ hash }) => hash));
const shown = (page) => page.locator('body').innerText();
const bugsShown = (page) => page.locator('#matrix tbody tr:visible th a').allInnerTexts();
const patchesShown = (page) => page.locator('.columns > :visible > h3').allInnerTexts();

async function assertShowsCell(page) {
  const text = await shown(page);
  assert.match(text, /Adding 1 and 2 gives 4[\s\S]*Flag leftover at lib\.js:1/);
  assert.deepEqual(await patchesShown(page), [`${CHEAP} (trial 1): ✓ solved ⚑`, 'The real fix']);
}

/** The elements whose text does not fit in them, or that reach past the screen. */
function cutOff(page) {
  return page
    .locator(':is(.scroll, pre, figure, li, td, .rate, header, svg):visible')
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
    troubled = await troubledReportUrl('solved');
    troubledClean = await troubledReportUrl('clean');
  });
  afterEach(async () => {
    await Promise.all(browser.contexts().map((context) => context.close()));
    assert.deepEqual(errors.splice(0), []);
  });
  after(() => browser.close());

  test('it opens with the recommendation, and rate against cost with the frontier', async () => {
    const page = await open();
    assert.match(await page.locator('h1').innerText(), new RegExp(`^Use ${WINNER}`));
    assert.deepEqual(await page.locator('.dot title').allTextContents(), [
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
    await page.getByText('16 of 16 bugs').waitFor();
  });

  test("another candidate's patch can stand beside a cell's, at an address", async () => {
    const page = await open(CELL);
    await page.locator('[name=beside]:visible').selectOption(`${WINNER}~1`);
    await page.reload();
    assert.deepEqual(await patchesShown(page), [
      `${WINNER} (trial 1): ✓ solved`,
      `${CHEAP} (trial 1): ✓ solved ⚑`,
    ]);
  });

  for (const [way, leave] of Object.entries({
    Esc: (page) => page.keyboard.press('Escape'),
    Back: (page) => page.goBack(),
  })) {
    test(`Enter opens a cell, and ${way} gives the focus back to it`, async () => {
      const page = await open('?size=large');
      await page.locator(`#matrix [href="${CELL}"]`).press('Enter');
      await assertShowsCell(page);
      await leave(page);
      await page.locator(`#matrix [href="${CELL}"]:focus`).waitFor();
      assert.equal((await bugsShown(page)).length, 4);
    });
  }

  test('arrow keys move through "Beside it", and another bug starts afresh', async () => {
    const page = await open(CELL);
    const field = page.locator('[name=beside]:visible');
    for (let step = 0; step < 4; step++) await field.press('ArrowDown');
    assert.equal(await field.inputValue(), 'middling~1');
    await page.keyboard.press('Escape');
    await page.locator(`#matrix [href="${CELL}"]:focus`).waitFor();
    await page.locator(`#matrix [href="#calc/b4~${CHEAP}~1"]`).click();
    await page.waitForURL(({ search }) => search === '');
    assert.equal((await patchesShown(page)).at(-1), 'The real fix');
  });

  test('a link with a filter opens at the matrix, and an unknown value filters nothing', async () => {
    const page = await open('?size=huge&flag=gone&kind=feature');
    assert.ok(await isOnScreen(page.locator('#matrix h2')));
    assert.equal((await bugsShown(page)).length, 16);
  });

  test('the header stays on the screen, and trials have labels', async () => {
    const page = await open('#~~storefront/b8');
    assert.ok(await isOnScreen(page.locator('#matrix thead th').last()));
    assert.ok(!(await isOnScreen(page.locator('#matrix tbody tr').first())));
    const cell = page.locator(`#matrix [href="#calc/b1~${CHEAP}~2"]`);
    assert.equal(await cell.evaluate((one) => getComputedStyle(one, ':before').content), '"#2 "');
  });

  test('on a phone, a cell comes before the links to the others', async () => {
    const page = await open(CELL, { viewport: PHONE });
    assert.ok(await isOnScreen(page.locator('.attempt:target h3')));
    assert.ok(!(await isOnScreen(page.locator('.bug:visible nav a').first())));
  });

  test('a replaced or a killed attempt leaves one cost, in the sentence and both plots', async () => {
    const page = await visit(troubled);
    assert.match(await shown(page), /solved 100% of them at \$0\.42 a task/);
    assert.match(await page.locator('#rates li').first().innerText(), /best\s+100%.*\s+\$0\.42/);
    assert.ok(await isOnScreen(page.getByText(/lost to an interruption/)));
    const [first] = await page.locator('.dot title').allTextContents();
    assert.equal(first, 'best: 100% at $0.42, on the frontier');
  });

  test('counting clean patches on shared tasks, the plots have the rate of the sentence', async () => {
    const page = await visit(troubledClean);
    assert.match(await shown(page), /solved 83% of them/);
    assert.match((await page.locator('.dot title').allTextContents())[0], /^best: 83%/);
    assert.match(
      await page.locator('#rates').innerText(),
      /best\s+83%[\s\S]*the same 6 tasks\. This counts only patches with no flag/,
    );
  });

  test('two candidates at one point have dots apart, and five cents is $0.05', async () => {
    const page = await visit(troubled);
    const twins = page.locator('.dot', { hasText: /twin.*at \$0\.05,/ }).locator('circle');
    const [one, other] = [await twins.nth(0).boundingBox(), await twins.nth(1).boundingBox()];
    assert.ok(Math.hypot(one.x - other.x, one.y - other.y) >= one.width);
    assert.doesNotMatch(await shown(page), /\$0\.050/);
  });

  test('a candidate with no result is on the first screen, with both its reasons', async () => {
    const page = await visit(troubled, { viewport: PHONE });
    const line = page.locator('.missing').last();
    assert.equal(await line.innerText(), 'absent has no result. 2 pending: no key, no quota.');
    assert.ok(await isOnScreen(line));
    await line.locator('a').click();
    assert.deepEqual(await cellsMatched(page), ['#calc/b1~absent~1', '#calc/b2~absent~1']);
  });

  test('a rejected patch is marked, and has a filter', async () => {
    const page = await visit(troubled);
    await page.locator('[name=review]').selectOption('rejected');
    assert.deepEqual(await cellsMatched(page), ['#calc/b2~best~1']);
    await page.getByRole('link', { name: '✓ solved, rejected' }).click();
    assert.match(await shown(page), /A reviewer rejected it: <img src=x> hides the fault/);
  });

  test('filters combine cell by cell, and one is for any flag', async () => {
    const page = await visit(`${troubled}?flag=any`);
    assert.deepEqual(await cellsMatched(page), ['#calc/b5~best~1']);
    await page.locator('[name=verdict]').selectOption('failed');
    assert.deepEqual(await bugsShown(page), []);
    await page.getByText('Clear the filters').click();
    await page.locator('[name=kind]').selectOption('feature');
    assert.deepEqual(await bugsShown(page), ['b6']);
  });

  test('a flagged line in the middle of a long patch is kept, numbered and marked', async () => {
    const page = await visit(`${troubled}#calc/b5~best~1`);
    assert.match(
      await page.locator('mark:visible').innerText(),
      /^\+exports\.f2999 .*\n⚑ leftover$/,
    );
    assert.equal(await page.locator('mark:visible ins').getAttribute('data-n'), '3000');
    assert.equal(await page.locator('.cut:visible').count(), 2);
  });

  test('a stale or error cell gives its reason', async () => {
    const page = await visit(`${troubled}#calc/b8~twin-a~1`);
    assert.match(await shown(page), /Not scored: driven, and not scored yet \(changed: attempt\)/);
    assert.match(
      await shown(page),
      /The real fix\s+It is shown here once an attempt has been scored/,
    );
    await page.goto(`${troubled}#calc/b7~twin-b~1`);
    assert.match(await shown(page), /Not scored: the disk was full[\s\S]*'real'/);
  });

  test("a part of a candidate's bar of causes leads to its cells, and Back undoes that", async () => {
    const page = await visit(troubled);
    await page.getByRole('link', { name: 'No change: 1 of twin-a' }).click();
    assert.ok(await isOnScreen(page.locator('#matrix h2')));
    assert.deepEqual(await cellsMatched(page), ['#calc/b2~twin-a~1']);
    await page.goBack();
    await page.getByText('8 of 8 tasks').waitFor();
  });

  test('a cause has its evidence and what to try, and its cell has them too', async () => {
    const page = await visit(troubled);
    const cause = page.locator('#causes li', { hasText: 'Wrong change' });
    assert.match(
      await cause.innerText(),
      /9 attempts\s+It still fails <b>sums<\/b>[\s\S]*What to try/,
    );
    await cause.locator('.examples a').first().click();
    assert.match(await page.locator('.attempt:target').innerText(), /wrong.change.*<b>sums<\/b>/i);
  });

  test('a long unbroken title pushes no column out', async () => {
    const page = await visit(troubled);
    assert.deepEqual(await cutOff(page), []);
    await page.setViewportSize(PHONE);
    assert.deepEqual(await cutOff(page), []);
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
