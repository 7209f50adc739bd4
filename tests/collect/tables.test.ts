// Tests reading tables and ARIA grids by their headers.
import { cells, expect, table, test } from './session.ts';

test('reads typed cells with their origin, in the order of the task’s columns', async ({ open }) => {
  const html = `<h2>Invoices</h2>${table(
    ['<input type=checkbox>', 'No. ▲', 'Issued', 'Total<sup>1</sup>', 'Total paid', 'Qty'],
    [
      '<input type=checkbox>',
      '<a href="i/7">A-7</a><sup>[2]</sup>',
      '<time datetime="2026-03-04">3 days ago</time>',
      '$1,200<sup>1</sup>',
      '0',
      '<input value=3>',
    ],
  )}`;
  const columns = { id: 'text', link: 'url', issued: 'date', amount: 'money', qty: 'integer', note: 'text' };
  const { collect, browser, lists, url } = await open(html, columns);
  const { message } = await collect({
    headers: { qty: 'qty', amount: 'Total', id: 'No.', link: 'No.', issued: 'Issued' },
  });
  expect(lists()).toEqual([['A-7', `${url}/i/7`, '2026-03-04', 'USD 1200.00', '3', null]]);
  expect(browser.rows()[0].amount).toMatchObject({
    raw: '$1,200',
    how: 'read',
    url: `${url}/`,
    place: 'table "Invoices", row 1, column "Total"',
  });
  expect(message).toContain('Still empty: note');
});

test('reads a statement: stacked td headers, signs in their own cells, sections and a header-less first column', async ({
  open,
}) => {
  const { collect, lists, notes } = await open(
    `<table><tr><td><td colspan=7>Years ended<tr><td><td colspan=2>2025<td><td><td colspan=2>2024<td>
    <tr><td>Sales:<td colspan=7><tr><td>Goods<td>$<td><ix:n>1,200</ix:n><td><td><td>$<td>(300<td>)
    <tr><td>Share<td colspan=2>12<td>%<td><td>$<td>—<td></table>`,
    { section: 'text', line: 'text', now: { type: 'number', unit: '%' }, before: 'number' },
  );
  await collect({ headers: { section: '(section)', line: '', now: '2025', before: 'Years ended 2024' } });
  expect(lists()).toEqual([
    ['Sales', 'Goods', '1200', '-300'],
    ['Sales', 'Share', '12', null],
  ]);
  expect(notes()).toEqual(['Skipped 1 row of the table: "Sales:" (section).']);
});

test('follows rowspans, and skips repeated headers, totals and footers, saying so', async ({ open }) => {
  const header =
    '<tr><th rowspan=2>Region<th rowspan=2>Sign<th colspan=2>Q1<th colspan=2>Q2<tr><th>Units<th>Cost<th>Units<th>Cost';
  const { collect, lists } =
    await open(`<table>${header}<tr><td rowspan=2>North<td>$<td>1<td>2<td>3<td>4<tr><td>€<td>5<td>6<td>7<td>8
    ${header}<tr hidden><td>Gone<td><td>0<td>0<td>0<td>0<tr><td colspan=2>Total<td>6<td>8<td>10<td>12<tfoot>${cells(['All', '', 6, 8, 10, 12])}</table>`);
  const { message } = await collect({
    headers: { region: 'Region', sign: 'Sign', first: 'Q1 Units', cost: 'Q2 Cost' },
  });
  expect(lists()).toEqual([
    ['North', '$', '1', '4'],
    ['North', '€', '5', '8'],
  ]);
  expect(message).toMatch(/Skipped 4 rows.*repeated header.*\(total\).*\(footer\)/);
  expect(await collect({ headers: { units: 'Units' } })).toMatchObject({
    failure: 'target',
    message: expect.stringContaining('"Q1 Units", "Q2 Units"'),
  });
});

test('names what it found when a header is missing or several tables fit, and `table` picks one', async ({ open }) => {
  const { collect, lists } = await open(
    `<h2>Open</h2>${table(['Id'], ['a'])}<h2>Reopened</h2>${table(['Id'], ['needle'])}`,
  );
  expect(await collect({ headers: { id: 'Paid' } })).toMatchObject({
    failure: 'target',
    message: expect.stringMatching(/"Paid".*"Open" with "Id"/),
  });
  expect(await collect({ headers: { id: 'Id' } })).toMatchObject({
    failure: 'target',
    message: expect.stringMatching(/2 tables.*"Open".*"Reopened"/),
  });
  await collect({ headers: { id: 'Id' }, table: 'open' });
  await collect({ headers: { id: 'Id' }, table: 'needle' });
  expect(lists()).toEqual([['a'], ['needle']]);
});

test('reads an ARIA grid in a shadow root in a frame, and a header drawn as a table of its own', async ({ open }) => {
  const row = (role, ...texts) =>
    `<div role=row>${texts.map((text) => `<span role=${role}>${text}</span>`).join('')}</div>`;
  const { collect, lists } = await open({
    '/': `<iframe src=/inner></iframe><div>${table(['Part', 'Left'])}</div><div><table>${cells(['Nut', 9])}</table></div>`,
    '/inner': `<div><template shadowrootmode=open><div role=grid>${row('columnheader', 'Name', 'Stock')}${row('gridcell', 'Bolt', 4)}</div></template></div>`,
  });
  await collect({ headers: { name: 'Name', stock: 'Stock' } });
  await collect({ headers: { name: 'Part', stock: 'Left' } });
  expect(lists()).toEqual([
    ['Bolt', '4'],
    ['Nut', '9'],
  ]);
});

test('reads unseen text only when the task lets it through', async ({ open }) => {
  const html = table(['Name'], ['Bolt <span style="opacity:0">unseen</span><span hidden>absent</span>']);
  for (const [hiddenText, name] of [
    [false, 'Bolt'],
    [true, 'Bolt unseen'],
  ]) {
    const { collect, lists } = await open(html, undefined, { hiddenText });
    await collect({ headers: { name: 'Name' } });
    expect(lists()).toEqual([[name]]);
  }
});

test('keeps a secret that the page shows out of cells and messages', async ({ open }) => {
  const redact = (text) => text.replaceAll('hunter22', '{{password}}');
  const { collect, browser } = await open(`<h1>For hunter22</h1>${table(['Key'], ['hunter22'])}`, undefined, {
    redact,
  });
  const result = await collect({ headers: { key: 'Key' } });
  expect(browser.rows()[0].key.value).toBe('{{password}}');
  expect(JSON.stringify([result, browser.rows()])).not.toContain('hunter22');
});

test('keeps true duplicates, does not double rows collected twice, and `replace` drops them', async ({ open }) => {
  const { collect, lists } = await open(table(['Id', 'Size'], ['a', 1], ['a', 1]));
  await collect({ headers: { id: 'Id' } });
  expect((await collect({ headers: { id: 'Id', size: 'Size' } })).message).toContain('2 had been collected already');
  expect(lists()).toEqual([
    ['a', '1'],
    ['a', '1'],
  ]);
  await collect({ headers: { id: 'Nothing' }, replace: true });
  expect(lists()).toHaveLength(2);
  await collect({ headers: { size: 'Size' }, limit: 1, replace: true });
  expect(lists()).toEqual([['1']]);
});

test('reads 5,000 rows exactly, and tells the planner no more than it does of 50', async ({ open }) => {
  const sizes = [];
  for (const length of [50, 5000]) {
    const rows = Array.from({ length }, (_, index) => [`R-${index}`, String(index * 7)]);
    const { collect, lists } = await open(table(['Id', 'Size'], ...rows), { id: 'text', size: 'integer' });
    sizes.push((await collect({ headers: { id: 'Id', size: 'Size' } })).message.length);
    expect(JSON.stringify(lists())).toBe(JSON.stringify(rows));
  }
  expect(sizes[1] - sizes[0]).toBeLessThan(20);
});

test('stacks blocks that are set side by side, and `[2]` picks the second of two like headers', async ({ open }) => {
  const { collect, lists } = await open(table(['No', 'Town', 'No', 'Town'], [1, 'a', 3, 'c'], [2, 'b', 4, 'd']));
  await collect({ headers: { no: 'No', town: 'Town' } });
  expect(lists().join(' ')).toBe('1,a 2,b 3,c 4,d');
  await collect({ headers: { town: 'Town [2]' }, replace: true });
  expect(lists().flat()).toEqual(['c', 'd']);
});

test('reads a last column that has no header, and keeps a headed row whose cells are empty', async ({ open }) => {
  const html = '<table><tr><td><th>Units<th><tr><th>North<td>1<td><a href=/n>View</a><tr><th>South<td><td></table>';
  const { collect, lists, url } = await open(html, { region: 'text', units: 'integer', link: 'url' });
  await collect({ headers: { region: '', units: 'Units', link: '[2]' } });
  expect(lists()).toEqual([
    ['North', '1', `${url}/n`],
    ['South', null, null],
  ]);
});

test('drops a footnote mark that is raised by its style, and keeps a bracket that is not', async ({ open }) => {
  const raised = 'Repairs <span style="position:relative;top:-3px">(1)</span>';
  const { collect, lists } = await open(table(['Line', 'N'], [raised, '1'], ['Form <span>(2)</span>', '2']), {
    line: 'text',
  });
  const { message } = await collect({ headers: { line: 'Line' }, where: { line: '!Form' } });
  expect(lists()).toEqual([['Repairs'], ['Form (2)']]);
  expect(message).toContain('`where` left out none');
});

test('a misspelt next stops short when the page has another pager, and not when the list fits on one page', async ({
  open,
}) => {
  const action = { headers: { line: 'Line' }, next: { role: 'link', name: 'Next page' } };
  const rows = table(['Line', 'N'], ['Repairs', '1']);
  const paged = await open(`${rows}<a href="?page=2">Next ›</a>`, { line: 'text' });
  expect((await paged.collect(action)).incomplete).toContain('Found instead: link "Next ›"');
  const single = await open(`${rows}<a href="/help">Next steps</a>`, { line: 'text' });
  expect((await single.collect(action)).incomplete).toBeUndefined();
});
