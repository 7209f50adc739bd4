// The smallest useful command agent: it reads the start page's first table, matching columns by their headers.
//   PROOFRUN_AGENT="node examples/agents/playwright-script.mjs" npx playwright test
import { json } from 'node:stream/consumers';
import { chromium } from 'playwright';

const say = (message) => console.log(JSON.stringify(message));
const { task, cdpUrl } = await json(process.stdin);

const browser = await chromium.connectOverCDP(cdpUrl);
const [page] = browser.contexts()[0].pages();
await page.waitForLoadState();

say({ type: 'step', description: 'read the first table', why: 'The goal asks for its rows.' });
const [headers = [], ...lines] = await page.evaluate(() =>
  Array.from(document.querySelector('table')?.rows ?? [], (row) => Array.from(row.cells, (cell) => cell.innerText)),
);
const positionOf = (column) => headers.findIndex((header) => header.toLowerCase().includes(column.toLowerCase()));
const columns = Object.keys(task.columns ?? {});
const rows = lines.map((cells) => Object.fromEntries(columns.map((name) => [name, cells[positionOf(name)] ?? null])));

if (rows.length > 0) say({ type: 'finish', status: 'success', rows, summary: `Read ${rows.length} rows.` });
else say({ type: 'finish', status: 'failed', reason: 'unsupported', summary: 'The page has no table.' });
await browser.close();
