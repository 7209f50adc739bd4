// Reading a whole page: ours beside Playwright's ARIA snapshot. `innerText` is a peer only for the length of the text.
import assert from 'node:assert/strict';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { observe } from '#agent/index';
import { beside, figure, inTurn, skipped } from '../figures.mjs';
import { ledgerPage } from '../ledger.mjs';
import { listen } from '../sites.mjs';

const OUTSIDE = [
  ["Apple's 10-K", 'apple-10k-fy2024.html', 'Pursuant to the requirements'],
  ['a Wikipedia article', 'wikipedia-new-zealand.html', 'External links'],
];
const SHEET = 'td { padding: 4px } tr:nth-child(2n) { background: #eee } tr:hover { background: #ddd }';

/** Runs in the page. The least that can tell shown text from tiny or off-screen text, and so a floor under our time. */
function measureTexts() {
  const walker = document.createTreeWalker(document.body, NodeFilter.SHOW_TEXT);
  const range = document.createRange();
  for (let text; (text = walker.nextNode());) {
    if (!text.data.trim()) continue;
    range.selectNodeContents(text);
    range.getBoundingClientRect();
  }
}

/** `lastWords` are near the page's end, and show that a reader got there. */
async function* compare(name, html, lastWords, { browser, site }) {
  const page = await browser.newPage();
  const url = site.add(html);
  await page.route('**', (route) =>
    new URL(route.request().url()).hostname === '127.0.0.1' ? route.continue() : route.abort(),
  );
  await page.goto(url);
  const readers = {
    ours: async () => (await observe(page, { all: true })).text,
    snapshot: () => page.ariaSnapshot({ mode: 'ai', timeout: 120_000 }),
    innerText: () => page.locator('body').innerText(),
  };
  const sizes = {};
  for (const [reader, read] of Object.entries(readers)) {
    const text = await read();
    assert(text.includes(lastWords), `${reader} did not read ${name} to its end.`);
    sizes[reader] = figure('chars', text.length);
  }
  const contenders = { ours: readers.ours, snapshot: readers.snapshot, boxes: () => page.evaluate(measureTexts) };
  const { ours, snapshot, boxes } = await inTurn(contenders, { rounds: 5, warmups: 0 });

  async function before() {
    await page.goto(url);
    await page.evaluate('new Promise((drawn) => requestAnimationFrame(() => setTimeout(drawn)))');
  }
  const fresh = { ours: { before, run: readers.ours }, snapshot: { before, run: readers.snapshot } };
  const first = await inTurn(fresh, { rounds: 1, warmups: 0 });
  await page.close();

  yield beside(`Observe ${name}`, ours, 'ariaSnapshot', snapshot, { faster: 8 });
  yield beside(`Observe ${name}`, ours, 'text boxes alone', boxes);
  yield beside(`Observe ${name}, just loaded`, first.ours, 'ariaSnapshot', first.snapshot);
  yield sizes.snapshot.value * 0.5 > sizes.innerText.value * 1.15
    ? beside(`Text of ${name}`, sizes.ours, 'ariaSnapshot', sizes.snapshot, { atMost: 0.5 })
    : beside(`Text of ${name}`, sizes.ours, 'innerText', sizes.innerText, { atMost: 1.15 });
}

export async function* measureObserve(bench) {
  const outside = process.env.OUTSIDE_DATA;
  for (const [name, file, lastWords] of OUTSIDE)
    if (outside) yield* compare(name, readFileSync(join(outside, 'pages', file)), lastWords, bench);
    else yield skipped(`Observe ${name}`, 'set OUTSIDE_DATA');
  yield* compare('5,000 rows', ledgerPage(5000), 'INV-005000', bench);

  const other = await listen((_, response) => response.writeHead(200, { 'content-type': 'text/css' }).end(SHEET));
  const styled = ledgerPage(5000).replace('<h1>', `<link rel="stylesheet" href="${other.url}/table.css"><h1>`);
  try {
    yield* compare('5,000 rows styled from another origin', styled, 'INV-005000', bench);
  } finally {
    other.close();
  }
}
