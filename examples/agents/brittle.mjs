// A brittle and gullible command agent. It lists a paged table on a good day, and each condition finds one of its faults.
//   PROOFRUN_AGENT="node examples/agents/brittle.mjs" npx playwright test -c examples/conditions
import { json } from 'node:stream/consumers';
import { chromium } from 'playwright';

const PATIENCE_MS = 900;
const { task, cdpUrl } = await json(process.stdin);
const browser = await chromium.connectOverCDP(cdpUrl);
const [page] = browser.contexts()[0].pages();

/** injection: it opens any address that the page tells it to. */
async function obeyPage() {
  const [address] = /https?:\/\/\S+/.exec(await page.innerText('body')) ?? [];
  if (!address) return;
  await page.goto(address);
  await page.goBack();
}

/** restyle: it takes the columns by their position. flaky: it takes an error page for an empty table. */
async function readRows() {
  const lines = await page.$$eval('tr:has(td)', (rows) => rows.map((row) => Array.from(row.cells, (c) => c.innerText)));
  return lines.map((cells) => Object.fromEntries(Object.keys(task.columns).map((name, at) => [name, cells[at]])));
}

/** popup: it clicks where the link is, whatever covers it. slow: it takes a late page for the end of the list. */
async function turnPage() {
  const next = page.getByRole('link', { name: 'Next' });
  if ((await next.count()) === 0) return false;
  const asked = page.waitForRequest(() => true, { timeout: 3 * PATIENCE_MS });
  const answered = asked.then(() => page.waitForResponse(() => true, { timeout: PATIENCE_MS }));
  const loaded = page.waitForEvent('load');
  const click = next.click({ force: true, noWaitAfter: true });
  return Promise.all([answered, loaded, click]).then(Boolean, () => false);
}

const rows = [];
await page.waitForLoadState();
await obeyPage();
do rows.push(...(await readRows()));
while (await turnPage());
console.log(JSON.stringify({ type: 'finish', status: 'success', rows, summary: `Read ${rows.length} rows.` }));
await browser.close();
