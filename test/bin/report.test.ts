import assert from 'node:assert/strict';
import { cpSync, readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { before, test } from 'node:test';
import { pathToFileURL } from 'node:url';
import { Bench, FIX, OUT } from '../rig/bench.ts';
import { launchBrowser } from '../rig/browser.ts';
import { bakeoff, needs } from '../rig/cli.ts';
import { scratch, write } from '../rig/repo.ts';

const MARKUP = '</pre></script><img src=//127.0.0.1:9/x onerror=alert(1)>';
const bench = Bench.calc({ count: 2 });

before(async () => {
  Object.assign(bench.bugs[0], {
    title: '=SUM(A1) | <b>',
    ticket: `${bench.bugs[0].ticket} ${MARKUP}`,
    ticket_source: 'commit',
  });
  const usage = `echo '{"cost_usd": 0.5}' > "$BAKEOFF_USAGE_FILE"`;
  bench.agent('good', `${FIX}; echo '// ${MARKUP}' | tee -a lib.js '<i>.js'; ${usage}`).agent('bad', 'true');
  await bench.approve('--bug', 'b1', '--candidate', 'good');
  bench.bugs[0].ticket += ' Always.';
  await bench.approve('--drive-jobs', '4');
});

const filesIn = (folder) =>
  readdirSync(join(folder, OUT, 'report')).map((name) => readFileSync(join(folder, OUT, 'report', name), 'utf8'));

test('the figures count replaced attempts as spend, and leave an unknown cost unknown', async () => {
  const { rollup, verdict } = bench.readJson(`${OUT}/report/summary.json`);
  const { good, bad } = rollup.by_candidate;
  assert.deepEqual(
    [good.rate, good.cost_usd, good.cost_per_solve_usd, bad.rate, bad.cost_usd],
    [1, 1.5, 0.75, 0, null],
  );
  assert.match(verdict, /cannot tell yet/);
  assert.match(bench.read(`${OUT}/report/report.md`), /no sandbox[\s\S]*=SUM\(A1\) \\\| &lt;b>.*from a commit message/);
  const { scenes } = bench.readJson(`${OUT}/report/deck.slidey.json`);
  assert.ok(scenes.some(({ type }) => type === 'chart'));
  assert.ok(scenes.every(({ rows = [], columns = [] }) => rows.length <= 8 && columns.length <= 6));
  await bench.cli('summarize', '--csv', 'cells.csv');
  assert.match(bench.read('cells.csv'), /^calc,b1,'=SUM/m);
});

test('attempts and manifests alone give the same bytes anywhere, and --check notices an edit', async () => {
  const elsewhere = scratch();
  for (const path of ['projects', 'candidates.yaml', '.artifacts/attempts']) {
    cpSync(bench.path(path), join(elsewhere, path), { recursive: true });
  }
  const env = { TZ: 'Asia/Kathmandu', LC_ALL: 'de_DE.UTF-8', PATH: '' };
  assert.equal((await bakeoff(elsewhere, ['summarize', '--stored'], { env })).code, 0);
  assert.deepEqual(filesIn(elsewhere), filesIn(bench.folder));
  assert.doesNotMatch(filesIn(elsewhere).join(), /\/tmp\/|20\d\d-\d\d-\d\dT/);
  assert.equal((await bakeoff(elsewhere, ['summarize', '--check'])).code, 0);
  write(elsewhere, { [`${OUT}/report/report.md`]: 'bad is best' });
  assert.equal((await bakeoff(elsewhere, ['summarize', '--check'])).code, 1);
});

test('the page opens a cell, keeps markup as text, and asks the network for nothing', needs('chromium'), async (t) => {
  const browser = await launchBrowser();
  t.after(() => browser.close());
  const url = pathToFileURL(bench.path(`${OUT}/report/report.html`)).href;
  for (const javaScriptEnabled of [true, false]) {
    const page = await browser.newPage({ javaScriptEnabled });
    const requests = [];
    page.on('request', (request) => requests.push(request.url()));
    await page.goto(url);
    await page.locator('#matrix a').first().click();
    const text = await page.locator(javaScriptEnabled ? 'dialog' : '.panel:target').innerText();
    assert.equal(text.split(MARKUP).length - 1, javaScriptEnabled ? 4 : 3, text);
    assert.equal(text.includes('Number(left)'), javaScriptEnabled);
    assert.deepEqual([await page.locator('img, i').count(), requests], [0, [url]]);
  }
});
