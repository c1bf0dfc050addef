import { pathToFileURL } from 'node:url';
import { AnsiUp } from 'ansi_up';
import { launchBrowser } from '../test/rig/browser.ts';
import { bakeoff } from '../test/rig/cli.ts';
import { scratch } from '../test/rig/repo.ts';
import { Terminal } from '../test/rig/terminal.ts';

const STYLE = `margin: 0; padding: 16px; width: max-content; background: #16161e; color: #d5d8e4;
  font: 15px/1.3 'DejaVu Sans Mono', monospace`;

async function driveDemo(folder) {
  const terminal = new Terminal(folder, ['demo'], { columns: 96, rows: 24 });
  await terminal.idle();
  await terminal.approve('r', 'j', 'r');
  await terminal.shows(/Done\./);
  await terminal.idle();
  terminal.keys('j', 'Space', 'k', 'l');
  await terminal.shows(/Broke/);
  const screen = terminal.screen('-e');
  terminal.close();
  return screen;
}

const folder = scratch();
const screen = await driveDemo(folder);
const browser = await launchBrowser();
const page = await browser.newPage({ deviceScaleFactor: 1.5 });
await page.setContent(`<pre style="${STYLE}">${new AnsiUp().ansi_to_html(screen.trimEnd())}</pre>`);
await page.locator('pre').screenshot({ path: 'docs/tui.png' });
await bakeoff(folder, ['demo']);
await page.setViewportSize({ width: 1160, height: 1080 });
await page.goto(pathToFileURL(`${folder}/.artifacts/external-bakeoff/report/report.html`).href);
await page.screenshot({ path: 'docs/report.png', scale: 'css' });
await browser.close();
