import assert from 'node:assert/strict';
import { cpSync, readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { before, test } from 'node:test';
import { pathToFileURL } from 'node:url';
import { Bench, FIX, OUT, reportUsage } from '../rig/bench.ts';
import { launchBrowser } from '../rig/browser.ts';
import { bakeoff, needs } from '../rig/cli.ts';
import { scratch, write } from '../rig/repo.ts';

const MARKUP = '</pre></script><img src=//127.0.0.1:9/x onerror=alert(1)>';
const bench = Bench.calc({ count: 2, project: { suite: false } });

before(async () => {
  Object.assign(bench.bugs[0], {
    title: '=SUM(A1) | <b>',
    ticket: `${bench.bugs[0].ticket} ${MARKUP}`,
    ticket_source: 'commit',
  });
  const addMarkup = `echo '// ${MARKUP}' | tee -a lib.js '<i>.js'`;
  bench.agent('good', `${FIX}; ${addMarkup}; ${reportUsage({ cost_usd: 0.5 })}`);
  bench.agent('bad', 'true');
  await bench.runAll('--bug', 'b1', '--candidate', 'good');
  bench.bugs[0].ticket += ' Always.';
  await bench.runAll('--drive-jobs', '4');
});

const summary = () => bench.readJson(`${OUT}/report/summary.json`);
const slides = () => bench.readJson(`${OUT}/report/deck.slidey.json`).scenes;

function reportsIn(folder) {
  const reports = join(folder, OUT, 'report');
  return readdirSync(reports).map((name) => readFileSync(join(reports, name), 'utf8'));
}

test('a replaced attempt counts as spend, but not in the rate or the cost of a solve', () => {
  const { good } = summary().rollup.by_candidate;
  assert.deepEqual([good.rate, good.cost_usd, good.cost_per_solve_usd], [1, 1.5, 0.5]);
});

test('an unknown cost stays unknown', () => {
  const { bad } = summary().rollup.by_candidate;
  assert.deepEqual([bad.rate, bad.cost_usd], [0, null]);
});

test('two bugs are too few to name a winner', () => {
  assert.match(summary().verdict, /cannot tell yet/);
});

test('the Markdown report gives its caveats, and escapes titles', () => {
  const report = bench.read(`${OUT}/report/report.md`);
  assert.match(report, /no sandbox[\s\S]*=SUM\(A1\) \\\| &lt;b>.*from a commit message/);
});

test('the deck has a chart', () => {
  assert.ok(slides().some(({ type }) => type === 'chart'));
});

test("the deck's tables fit on a slide", () => {
  assert.ok(
    slides().every(({ rows = [], columns = [] }) => rows.length <= 8 && columns.length <= 6),
  );
});

test('a title in the CSV file cannot be read as a formula', async () => {
  await bench.cli('summarize', '--csv', 'cells.csv');
  assert.match(bench.read('cells.csv'), /^calc,b1,'=SUM/m);
});

test('a copy of only the attempts and manifests', async (t) => {
  const elsewhere = scratch();
  for (const path of ['projects', 'candidates.yaml', '.artifacts/attempts']) {
    cpSync(bench.path(path), join(elsewhere, path), { recursive: true });
  }

  await t.test('it gives the same bytes in another time zone and locale', async () => {
    const env = { TZ: 'Asia/Kathmandu', LC_ALL: 'de_DE.UTF-8', PATH: '' };
    assert.equal((await bakeoff(elsewhere, ['summarize', '--stored'], { env })).code, 0);
    assert.deepEqual(reportsIn(elsewhere), reportsIn(bench.folder));
  });

  await t.test('its reports hold no local path and no time', () => {
    assert.doesNotMatch(reportsIn(elsewhere).join(), /\/tmp\/|20\d\d-\d\d-\d\dT/);
  });

  await t.test('--check accepts its reports', async () => {
    assert.equal((await bakeoff(elsewhere, ['summarize', '--check'])).code, 0);
  });

  await t.test('--check notices an edit', async () => {
    write(elsewhere, { [`${OUT}/report/report.md`]: 'bad is best' });
    assert.equal((await bakeoff(elsewhere, ['summarize', '--check'])).code, 1);
  });
});

/** Opens the report, clicks on the first cell, and tells what happened. */
async function openFirstCell(browser, url, javaScriptEnabled) {
  const page = await browser.newPage({ javaScriptEnabled });
  const requests = [];
  page.on('request', (request) => requests.push(request.url()));
  await page.goto(url);
  await page.locator('#matrix td a').first().click();
  const text = await page.locator('.bug:has(:target)').innerText();
  return { text, requests, injectedElements: await page.locator('img, i').count() };
}

test('the HTML report', needs('chromium'), async (t) => {
  const browser = await launchBrowser();
  t.after(() => browser.close());
  const url = pathToFileURL(bench.path(`${OUT}/report/report.html`)).href;

  for (const scripts of [true, false]) {
    const mode = scripts ? 'with JavaScript' : 'without JavaScript';
    const { text, requests, injectedElements } = await openFirstCell(browser, url, scripts);

    await t.test(`${mode}, markup in a cell stays text`, () => {
      assert.equal(text.split(MARKUP).length - 1, 4, text);
      assert.equal(injectedElements, 0);
    });

    await t.test(`${mode}, a cell shows the real fix`, () => {
      assert.match(text, /Number\(left\)/);
    });

    await t.test(`${mode}, it asks the network for nothing`, () => {
      assert.deepEqual(requests, [url]);
    });
  }
});
