// Tests facts, stated values, formulas and filters, and what `finish` does to the result table.
import { expect, table, test } from './session.ts';

const COMPANY = `<title>Acme | Filings</title><nav><a href=/>Founded</a> <a href=/>Jobs</a></nav><h1>Acme #42</h1><h2>Figures</h2>
  <dl><dt>Founded<dd>April 5, 1993</dl><p><b>City:</b> Oslo <b>Land:</b> Norway</p><p>Ticker: ACM | Listed: yes</p>
  <label>Owner <input value=Ada></label><div><div>1,204</div><div>Employees</div></div>
  <p><a href=/u/kim>kim</a> merged 2 commits into main on Monday</p>
  ${table(['', 'TTM', 'FY 2025', 'FY 2024'], ['Revenue', '9', '8,000', '7,000'], ['Revenue growth', '1%', '2%', '3%'], ['Profit', '3', '1,001', '900'])}`;

test('reads a fact by its label, row and column, the words around it, its role, or from the page', async ({ open }) => {
  const { collect, lists, url } = await open(COMPANY);
  const cases = [
    ['Founded', 'April 5, 1993'],
    ['City', 'Oslo'],
    ['land:', 'Norway'],
    ['Ticker', 'ACM'],
    ['Owner', 'Ada'],
    ['Employees', '1,204'],
    [{ row: 'Revenue', column: 'FY*', nth: 1 }, '8,000'],
    [{ row: 'Profit', column: '2024' }, '900'],
    [{ column: 'FY*', nth: -1, after: 'FY' }, '2024'],
    [{ before: 'merged * commit*' }, 'kim'],
    [{ after: 'into', before: 'on' }, 'main'],
    [{ role: 'heading' }, 'Acme #42'],
    [{ role: 'heading', after: '#' }, '42'],
    [{ page: 'title', before: '|' }, 'Acme'],
    [{ page: 'url' }, `${url}/`],
  ];
  const { message } = await collect({ facts: Object.fromEntries(cases.map(([fact], index) => [`f${index}`, fact])) });
  expect(lists(), message).toEqual([cases.map(([, value]) => value)]);
});

test('a fact that is missing or ambiguous fails, listing what is there, unless its column is optional', async ({
  open,
}) => {
  const { collect, lists } = await open(COMPANY, { city: 'text', fax: { type: 'text', optional: true } });
  expect(await collect({ facts: { city: 'Town' } })).toMatchObject({
    failure: 'target',
    message: expect.stringMatching(/"Town".*"Founded"/),
  });
  expect(await collect({ facts: { city: { row: 'Revenue', column: 'FY*' } } })).toMatchObject({
    failure: 'target',
    message: expect.stringMatching(/"8,000".*"7,000"/),
  });
  await collect({ facts: { city: 'City', fax: 'Fax' } });
  expect(lists()).toEqual([['Oslo', null]]);
});

test('stated values become facts in the durable form, or are unread and leave the replay incomplete', async ({
  open,
}) => {
  const { collect, browser, lists, notes } = await open(COMPANY, { revenue: 'number', city: 'text', view: 'prose' });
  const { durable } = await collect({ values: { revenue: '8000', city: 'Oslo', view: 'Sound' } });
  expect(browser.rows()[0].revenue).toMatchObject({ value: '8000', how: 'stated' });
  expect(durable).toEqual({
    action: 'collect',
    facts: { revenue: { row: 'Revenue', column: 'FY 2025' }, city: 'City' },
    unread: ['view'],
  });
  expect((await collect({ ...durable, replace: true })).incomplete).toContain('view');
  expect(lists()).toEqual([['8000', 'Oslo', null]]);
  expect(notes()).toEqual([expect.stringContaining('view cannot be read')]);
});

const order = (net, tax, total) =>
  `<h1>Order</h1><dl><dt>Subtotal<dd>$${net}.00<dt>Tax<dd>$${tax}.00<dt>Total<dd>$${total}.00</dl>`;

test('a stated value that stands in two places is replayed from the label of its column', async ({ open }) => {
  const columns = { subtotal: 'money', total: 'money' };
  const recording = await open(order(10, 0, 10), columns);
  const { durable } = await recording.collect({ values: { subtotal: '$10.00', total: '$10.00' } });
  const replay = await open(order(20, 2, 22), columns);
  await replay.collect(durable);
  expect(replay.lists()).toEqual([['USD 20.00', 'USD 22.00']]);
});

test('a stated value in several places becomes a fact only if one place is plainly meant', async ({ open }) => {
  const years = table(['Item', '2025', '2024'], ['Revenue', '$10.00', '$10.00'], ['Cost', '$1.00', '$2.00']);
  const cases = [
    [order(10, 0, 10), 'amount', undefined],
    [years, 'revenue', undefined],
    [years, 'revenue_2024', { row: 'Revenue', column: '2024' }],
    ['<p>Subtotal: $10.00<p>Total: $10.00', 'total', 'Total'],
    ['<p>Total: $10.00<p>Thank you<p>Total: $10.00', 'amount', 'Total'],
    ['<p>10 items on 2026-10-01<p>Fee: $10.50<p>Total: $10.00', 'amount', 'Total'],
    ['<h1>Acme</h1><p>We at Acme make anvils.', 'name', { role: 'heading' }, 'Acme'],
    ['<h1>Acme</h1><dl><dt>Seller<dd>Acme</dl>', 'vendor', undefined, 'Acme'],
  ];
  for (const [page, key, fact, text] of cases) {
    const { collect } = await open(page, { [key]: text ? 'text' : 'money' });
    const { durable } = await collect({ values: { [key]: text ?? '$10.00' } });
    expect
      .soft(durable, page)
      .toEqual({ action: 'collect', ...(fact ? { facts: { [key]: fact } } : { unread: [key] }) });
  }
});

const INVOICES = table(
  ['No', 'Net', 'Tax', 'State'],
  ['A-1', '$0.10', '$0.20', 'Paid'],
  ['A-2', '-$50.00', '$0.00', 'open'],
  ['A-1', '€900.00', '$1.00', 'PAID'],
  ['A-4', '$1,000.00', '', 'draft'],
);
const headers = { no: 'No', net: 'Net', tax: 'Tax', state: 'State' };

test('formulas are exact, keep currencies apart and leave a cell empty if an operand is', async ({ open }) => {
  const { collect, lists, browser } = await open(INVOICES, { gross: 'money', share: 'percent', sums: 'boolean' });
  const formulas = {
    gross: 'net + tax',
    share: 'round(abs(tax / net) * 100 / 3, 1)',
    sums: 'col("gross") == 0.3 && state == "paid"',
  };
  const { message } = await collect({ headers, formulas });
  expect(lists().toSpliced(2, 1)).toEqual([
    ['USD 0.30', '66.7', 'true'],
    ['USD -50.00', '0', 'false'],
    [null, null, null],
  ]);
  expect(browser.rows()[0].gross).toMatchObject({ how: 'computed', raw: 'net + tax' });
  expect(message).toContain('it combines EUR and USD');
  await collect({
    formulas: { share: 'net > 0 ? max(floor(-1.5), -9) + ceil(0.2) * min(7 % 4, 5) : 1 / tax' },
    limit: 2,
  });
  expect(browser.rows().map(({ share }) => share.invalid ?? share.value)).toEqual([
    '1',
    expect.stringContaining('divides by zero'),
  ]);
});

test('an action that makes no sense is refused with the reason, and loses nothing', async ({ open }) => {
  const { collect, lists } = await open(INVOICES);
  await collect({ headers });
  for (const [fields, words] of [
    [{ formulas: { x: 'nett * 2' } }, '"nett", which has not been collected. There are: no, net'],
    [{ formulas: { x: 'net +' } }, 'cannot be used'],
    [{ formulas: { x: 'process.exit(1)' } }, 'the only functions are'],
    [{ formulas: { x: 'net.constructor' } }, 'not one expression'],
    [{ where: { status: 'paid' } }, '`where` uses "status"'],
    [{ sort: '-size' }, '`sort` uses "size"'],
    [{ headers, like: { a: 'b' }, replace: true }, 'only one of'],
    [{ facts: { a: {} } }, 'it needs a label'],
    [{ facts: { a: 'b' }, join: 'no' }, 'must read no too'],
    [{ scroll: true }, 'need `headers`'],
    [{}, 'Say where the data is'],
  ])
    expect(await collect(fields)).toEqual({ failure: 'invalid', message: expect.stringContaining(words) });
  expect(lists()).toHaveLength(4);
});

test('`where` filters, and `sort` orders by type before `limit`', async ({ open }) => {
  const { collect, values } = await open(INVOICES, { no: 'text', net: 'money' });
  const nets = async (fields) =>
    (await collect({ headers, replace: true, ...fields })) && values().map(({ net }) => net);
  expect(await nets({ where: { state: 'paid' } })).toEqual(['USD 0.10', 'EUR 900.00']);
  expect(await nets({ where: { state: '!p*', tax: '!' } })).toEqual(['USD -50.00']);
  expect(await nets({ sort: '-net', limit: 2 })).toEqual(['USD 1000.00', 'EUR 900.00']);
  expect(await nets({ sort: 'tax' })).toEqual(['USD -50.00', 'USD 0.10', 'EUR 900.00', 'USD 1000.00']);
});

test('`finish` notes duplicates, negative amounts and mixed currencies, naming the values', async ({ open }) => {
  const { collect, finish, notes } = await open(INVOICES, { no: 'text', net: 'money', tax: 'money' });
  await collect({ headers });
  await finish();
  expect(notes()).toEqual([
    expect.stringMatching(/duplicate.*"A-1"/),
    expect.stringMatching(/negative.*credit.*USD -50.00 for "A-2"/),
    expect.stringMatching(/mixed currencies \(EUR, USD\)/),
  ]);
});

test('`finish` takes in stated rows, discloses its repairs, and keeps them out of its durable form', async ({
  open,
}) => {
  const { collect, finish, lists, notes } = await open(INVOICES, { no: 'text', state: 'text', due_day: 'date' });
  await collect({ headers, limit: 1 });
  const rows = [{ no: 'A-1', state: 'open', 'Due day': 'May 2, 2026' }, { no: 'B-9', colour: 'red' }, {}];
  const { durable } = await finish({ rows, summary: 'B-9 is red', notes: ['A-1'] });
  expect(lists()).toEqual([
    ['A-1', 'Paid', '2026-05-02'],
    ['B-9', null, null],
  ]);
  expect(notes().join('\n')).toMatch(
    /dropped: "colour"[^]*"Due day" as due_day[^]*lacks state[^]*1 stated row[^]*"Paid", not "open"/,
  );
  expect(durable).toEqual({ action: 'finish', status: 'success' });
});
