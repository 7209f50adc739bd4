// The raw script for a ledger: `node bench/raw-ledger.mjs URL ROWS` loads it, clicks any "Load more" and reads the cells.
import assert from 'node:assert/strict';
import { chromium } from 'playwright';
import { launchOptions } from '#harness/stage/process/chromium';

const [url, count] = process.argv.slice(2);
const browser = await chromium.launch(launchOptions());
const page = await browser.newPage();
page.setDefaultTimeout(120_000);
await page.goto(url);
const more = page.locator('button', { hasText: 'Load more' });
while (await more.isVisible()) await more.click();
const cellsOf = (all) => all.map((row) => [...row.cells].map((cell) => cell.innerText));
const rows = await page.locator('tbody tr').evaluateAll(cellsOf);
await browser.close();
assert.equal(rows.length, Number(count));
