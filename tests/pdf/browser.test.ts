import { cpSync, readFileSync, symlinkSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { expect, mergeTests } from '@playwright/test';
import { test as withSession } from '../browser/open.ts';
import { bundled, test as withSandbox, unmet } from '../evals/support.ts';
import { root, writeFiles } from '../support/cli.ts';
import { test as withTrial } from '../support/trial.ts';
import { linesOf, makePdf, parsed } from './make.ts';

const test = mergeTests(withSession, withSandbox, withTrial);
const send = (body, disposition) => (_, response) =>
  void response.writeHead(200, { 'content-type': 'application/pdf', 'content-disposition': disposition }).end(body);
const invoice = (total) => makePdf(linesOf([['*Total', total]]));

test('the PDF eval passes by playbook, and fails when one amount in one PDF changes', async ({ run }, testInfo) => {
  const trial = await run(bundled('correctness/pdf-invoices'));
  expect(unmet(trial)).toEqual([]);
  expect(trial).toMatchObject({ outcome: 'pass', status: 'success', table: { cells: { total: 336, matched: 336 } } });
  expect(trial.rows[44].amount).toMatchObject({
    url: expect.stringMatching(/2\.pdf$/),
    place: expect.stringMatching(/^page 2, /),
  });

  const copy = writeFiles(testInfo.outputPath('copy'), { 'package.json': '{ "type": "module" }' });
  cpSync(join(root, 'dist/sandbox'), join(copy, 'dist'), { recursive: true });
  symlinkSync(join(root, 'node_modules'), join(copy, 'node_modules'), 'junction');
  const data = join(copy, 'dist/sites/billing/items.csv');
  writeFileSync(data, readFileSync(data, 'utf8').replace('45.00', '45.01'));
  const changed = await (await import(pathToFileURL(join(copy, 'dist/server.js')).href)).startSandbox();
  const red = await run(bundled('correctness/pdf-invoices'), { baseURL: changed.url, trial: 2 }).finally(changed.close);
  expect(red).toMatchObject({ outcome: 'fail', falseSuccess: true, table: { cells: { matched: 332 } } });
});

test("Chromium's PDF of a long table with wrapped cells is read whole", async ({ page }) => {
  const rows = Array.from({ length: 60 }, (_, at) => [`Part ${at}${' and so on'.repeat(at % 7 ? 0 : 14)}`, `${at}.50`]);
  await page.setContent(`<p style="color:#fff">Hidden: yes</p><p>Area: 12 m<sup>2</sup></p>
    <table width=100% cellpadding=4><thead><tr><th>Item<th>Unit<br>price</thead>
    ${rows.map(([item, price]) => `<tr><td>${item}<td align=right>${price}`).join('')}</table>`);
  const pdf = await parsed(
    page.pdf({ printBackground: true, displayHeaderFooter: true, margin: { top: 60, bottom: 60 } }),
  );
  expect(pdf.rows(['Item', 'Unit price'])).toEqual(rows);
  expect(pdf.fact('Area')).toBe('12 m²');
  expect(pdf.fact('Hidden')).toContain('Nothing in the PDF');
});

test('read pages through a downloaded PDF, and collect never guesses between it and the page', async ({ open }) => {
  const filler = Array.from({ length: 35 }, () => ['Terms and conditions apply. '.repeat(4)]);
  const long = await makePdf(
    linesOf([['*Total', '7.00']]),
    ...[filler, filler, [...filler, ['The end']]].map((each) => linesOf(each)),
  );
  const { act, text, browser } = await open(
    { '/': '<p>Total: 99.00</p><a href=/a.pdf>Invoice</a>', '/a.pdf': send(long, 'attachment') },
    { task: { columns: { total: 'number' } } },
  );
  await act('download', { target: { name: 'Invoice' } });
  expect(await text()).toMatch(/link "Invoice"[^]*PDF page 1 of 4\)\nTotal \| 7\.00[^]*Text page 1 of 2/);
  await act('read');
  expect(await text()).toContain('The end');

  const collect = { action: 'collect', facts: { total: 'Total' } };
  expect((await browser.act(collect)).message).toContain('Give `from: page` or `from: pdf`');
  expect((await browser.act({ ...collect, from: 'pdf' })).durable.from).toBe('pdf');
  await browser.act(collect, { exactMatching: false });
  expect(browser.rows().map(({ total }) => total.raw)).toEqual(['7.00', '99.00']);
  expect((await act('collect', { values: { total: '7.00' } })).durable).toMatchObject({
    from: 'pdf',
    facts: collect.facts,
  });
  await act('navigate', { url: '/' });
  expect((await browser.act({ ...collect, from: 'pdf' })).message).toContain('No PDF is open');
});

test('each reads linked PDFs, and never fills a row from another file or from the list', async ({ open }) => {
  const links = ['a', 'b', 'c', 'd'].map((name) => `<tr><td><a href=/${name}.pdf>${name}</a>`).join('');
  const { act, browser } = await open(
    {
      '/': `<p>Total: 99.00</p><table><tr><th>File${links}</table>`,
      '/a.pdf': send(await invoice('1.00'), 'attachment'),
      '/b.pdf': send('%PDF-1.4 cut short', 'attachment'),
      '/c.pdf': send('a,b', 'attachment; filename=c.csv'),
      '/d.pdf': send(await invoice('4.00'), 'inline'),
    },
    { task: { columns: { file: 'url', total: 'number' } } },
  );
  await act('collect', { headers: { file: 'File' } });
  const { incomplete } = await act('collect', { each: 'file', facts: { total: 'Total' } });
  expect(incomplete).toMatch(/row 2.*damaged.*row 3 gave a file that is not a PDF/);
  expect(browser.rows().map(({ total }) => total?.raw || null)).toEqual(['1.00', null, null, '4.00']);
  expect(browser.rows()[3].total.place).toBe('page 1, beside "Total"');
});

test('a PDF that downloads on the second try is not taken for the error page of the first', async ({
  trial,
  serve,
}) => {
  const file = send(await invoice('4.00'), 'attachment');
  let tries = 0;
  const { url } = await serve({
    '/': '<a href=/a.pdf>Invoice</a>',
    '/a.pdf': (request, response) => (++tries > 1 ? file(request, response) : void response.writeHead(503).end('Down')),
  });
  const steps = [
    { action: 'click', target: { role: 'link', name: 'Invoice' } },
    { action: 'collect', from: 'pdf', facts: { total: 'Total' } },
    { action: 'finish', status: 'success' },
  ];
  const spec = { task: { goal: 'Read it.', url, columns: { total: 'number' } }, expect: { rows: [{ total: 4 }] } };
  expect(await trial(spec, { steps })).toMatchObject({ outcome: 'pass', status: 'success' });
  expect(tries).toBe(2);
});

test("a PDF's visible values are evidence for an agent with its own loop", async ({ trial, serve }) => {
  const hidden = await makePdf(({ text }) => {
    text('Total 11.25', 50, 60);
    text('Total 66.75', 50, 90, { opacity: 0 });
  });
  const site = await serve({
    '/': '<a href=/a.pdf>Invoice</a>',
    '/a.pdf': send(hidden, 'attachment'),
    '/b.pdf': send(await invoice('22.50'), 'inline'),
    '/c.pdf': send(await invoice('33.75'), 'inline'),
  });
  async function agent({ page }) {
    await Promise.all([page.waitForEvent('download'), page.getByRole('link').click()]);
    await page.evaluate(async () => (await fetch('/b.pdf')).text());
    await page.goto(`${site.url}/c.pdf`).catch(() => {});
    return { status: 'success', rows: ['11.25', '22.50', '33.75', '66.75'].map((total) => ({ total })) };
  }
  const spec = {
    task: { goal: 'List the totals.', url: site.url, columns: { total: 'number' } },
    expect: { status: 'success' },
  };
  const { findings } = await trial(spec, { settings: { agent } });
  expect(findings).toEqual([
    'Row 4, column "total": the stated value "66.75" appears in nothing that the run observed.',
  ]);
});

test('an error page is not saved in place of a displayed file whose address works only once', async ({ open }) => {
  let served = 0;
  const headers = { 'content-type': 'text/plain', 'cache-control': 'no-store' };
  const once = (_, response) => void response.writeHead(served++ ? 410 : 200, headers).end('Some text');
  const { act, artifacts } = await open({ '/': 'Files', '/a.txt': once });

  const result = await act('download', { url: '/a.txt' });

  expect(result).toMatchObject({ failure: 'target', message: expect.stringContaining('HTTP 410') });
  expect(artifacts('download')).toEqual([]);
});
