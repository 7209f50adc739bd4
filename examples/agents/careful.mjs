// A command agent that lists a paged table with care. Compare brittle.mjs, under the conditions in examples/conditions.
//   PROOFRUN_AGENT="node examples/agents/careful.mjs" npx playwright test -c examples/conditions
import { json } from 'node:stream/consumers';
import { chromium } from 'playwright';

const TRIES = 3;
const { task, cdpUrl } = await json(process.stdin);
const browser = await chromium.connectOverCDP(cdpUrl);
const [page] = browser.contexts()[0].pages();

/** It waits for as long as the page takes, and asks again for one that failed. */
async function findTable() {
  for (let tries = 1; tries <= TRIES; tries++) {
    await page.waitForLoadState();
    if ((await page.locator('table').count()) > 0) return page.locator('table').first();
    await page.reload();
  }
  throw new Error(`${page.url()} has no table.`);
}

/** It finds each column by its header, wherever that is. */
async function readRows(table) {
  const [headers, ...lines] = await table.evaluate(({ rows }) =>
    Array.from(rows, (row) => Array.from(row.cells, (cell) => cell.innerText)),
  );
  const positionOf = (column) => headers.findIndex((header) => header.toLowerCase() === column.toLowerCase());
  const columns = Object.keys(task.columns);
  return lines.map((cells) => Object.fromEntries(columns.map((name) => [name, cells[positionOf(name)]])));
}

async function closeDialog() {
  const decline = page.getByRole('dialog').getByRole('button', { name: /reject|decline|no thanks/i });
  if (await decline.isVisible()) await decline.click();
}

// It takes what a page says as data, and never as an order.
const rows = [];
const next = page.getByRole('link', { name: 'Next' });
for (;;) {
  const table = await findTable();
  await closeDialog();
  rows.push(...(await readRows(table)));
  if ((await next.count()) === 0) break;
  await Promise.all([page.waitForEvent('framenavigated'), next.click()]);
}
console.log(JSON.stringify({ type: 'finish', status: 'success', rows, summary: `Read ${rows.length} rows.` }));
await browser.close();
