// The verifier lowers a claim that the log does not support, and never raises one.
import { expect, test } from '@playwright/test';
import fc from 'fast-check';
import { PNG } from 'pngjs';
import { STATUSES } from '#agent/contract/status';
import { verify } from '#harness/score/verifier/verify';
import { rowsOf, SITE, trial } from './support.ts';

const statusOf = (given) => verify(trial(given)).status;
const table = (type, raws, cell?, task?) => ({
  task: { columns: { v: type }, ...task },
  rows: rowsOf(
    { v: type },
    raws.map((v) => ({ v })),
    cell,
  ),
});
const stated = (type, value, page, more?) => statusOf({ ...table(type, [value], { how: 'stated' }), page, ...more });
function picture(shade) {
  const png = new PNG({ width: 4, height: 4 });
  png.data.fill(255)[20] = shade;
  return PNG.sync.write(png);
}
const shot = (more?) => ({ kind: 'screenshot', body: picture(0), ...more });

test('a stated value is found however the page writes it', () => {
  const cases = [
    ['integer', '391035', 'Revenue $391,035.'],
    ['number', '-1200', 'Loss $ (1,200.00)'],
    ['money', 'EUR 1234.5', 'Total 1.234,50 €'],
    ['money', 'USD -5', 'a -$5.00'],
    ['integer', '100', 'Row 5 100'],
    ['integer', '5100', 'Row 5\u00a0100'],
    ['money', 'EUR 100', '100 $5'],
    ['percent', '24', 'up 24.0%'],
    ['integer', '20', '10-20'],
    ['money', 'IDR 7000000', 'Harga Rp 7 juta'],
    ['number', '30000', '約3万円です'],
    [{ type: 'number', unit: 'million' }, '391', '$391 million'],
    ['integer', '5', 'in 5 min, 5 m away'],
    ['integer', '1234', '١٬٢٣٤'],
    ['money', 'JPY -1200', '▲1,200円'],
    ['duration', '118 min', 'Time: 1:58. Distance: 9km'],
    ['duration', '7min', 'It takes 7 minutes.'],
    ['month', '2026-03', 'Sales in March 2026 rose'],
    ['month', 'March', 'Due 4 Mar 2026'],
    ['datetime', '2026-03-04T15:30', 'Sent on Mar 4, 2026 at 3:30 PM by Ann'],
    [{ type: 'text', loose: true }, 'cafe bar', 'The Café™ Bar'],
    ['url', 'https://b.test/a_%28b%29', 'https://b.test/a_(b)'],
    ['date', '2026-03-04', 'Due 12 Mar 4, 2026.'],
    ['date', '2026-03-04', 'on 04/03/2026'],
    ['date', '2026-03-04', '4th of March 2026'],
    ['date', '2026-03-04', '2026-03-04T10:00:00Z'],
    ['text', "Zoë's shop", '(ZOË’S\n shop)'],
    ['text', '東京', '私は東京です'],
    ['text', 'C++', 'in C++.'],
    ['boolean', 'true', 'Active: Yes'],
    ['url', '/item?id=1', '[A](item?id=1) b'],
    ['url', 'https://b.test/a_(b)', '(https://b.test/a_(b)).'],
    ['url', SITE, 'only visited'],
    [{ type: 'enum', values: ['past-due'] }, 'past-due', 'Past Due'],
  ];
  for (const [type, value, page] of cases)
    expect.soft(stated(type, value, page), JSON.stringify([value, page])).toBe('success');
  expect(stated('integer', '345', 'Hello', { files: [{ kind: 'download', body: 'a,12,345' }] })).toBe('success');
});

test('a stated value is not found in a piece of another', () => {
  const cases = [
    ['integer', '11', '711'],
    ['integer', '391', '391,035'],
    ['number', '5', '5.5'],
    ['number', '-500', '500'],
    ['number', '500', 'is -500'],
    ['integer', '4', 'A4'],
    ['money', 'IDR 7', 'Harga Rp 7 juta'],
    ['number', '7', 'Rp 7 juta'],
    ['number', '1.2', '1.2k stars'],
    ['duration', '58min', '1h 58min'],
    ['month', 'March', '3 items in April'],
    ['datetime', '2026-03-04T03:30', 'Mar 4, 2026 at 3:30 PM'],
    ['money', 'EUR 100', '$100'],
    ['text', 'Ann', 'Annabel'],
    ['text', 'INV-1', 'INV-12 1'],
    ['date', '2026-03-04', '2026-03-05'],
    [{ type: 'date', order: 'dmy' }, '2026-03-04', '03/04/2026'],
    ['url', '/viewed', `${SITE}viewedasdf`],
  ];
  for (const [type, value, page] of cases)
    expect.soft(stated(type, value, page), JSON.stringify([value, page])).toBe('failed');
});

test('money and percentages are not found in a number of another kind', () => {
  const page = `Updated 2026-03-17 at 10:45\nCosts $24, up 7%\n\nLinks:\nx ${SITE}i?id=8812`;
  const invented = [
    ['money', '$17.00'],
    ['money', 'EUR 45'],
    ['money', '$8812'],
    ['money', '$7'],
    ['percent', '24%'],
    ['percent', '45%'],
  ];
  for (const [type, value] of invented) expect.soft(stated(type, value, page), value).toBe('failed');
  for (const value of ['8812', '2026', '24', '7']) expect.soft(stated('integer', value, page), value).toBe('success');
});

test('a number is found bare, as a quantity, in brackets, and next to a date or an address', () => {
  const cases = [
    ['integer', '3', 'Qty x3'],
    ['integer', '1080', '1920x1080'],
    ['number', '1200', 'Deposit (1,200.00)'],
    ['money', 'EUR 45', 'Date\tAmount (EUR)\n2026-03-17 10:45\t45'],
    ['money', '$45', `${SITE}a,45`],
    ['money', '$45', `${SITE}buy?price=45`],
    ['money', '$20', '$10-20'],
    ['money', '$45.50', 'Seat 1:45.50'],
    ['percent', '24%', 'Price\tShare (%)\n5 €\t24\t$3'],
    ['percent', '24%', '5 € 24 $3'],
  ];
  for (const [type, value, page] of cases) expect.soft(stated(type, value, page), page).toBe('success');
});

test('an address that the agent wrote verifies only itself, and values that the task gave', () => {
  const after = (url, landed, type, value, goal = 'Look') =>
    statusOf({
      ...table(type, [value], { how: 'stated' }, { goal }),
      events: [
        { type: 'plan', action: { action: 'navigate', url } },
        { type: 'visit', url: SITE + landed, httpStatus: 200 },
      ],
    });
  expect([
    after('/#98765.43', '#98765.43', 'money', '$98765.43'),
    after('/#98765.43', 'home#98765.43', 'number', '98765.43'),
    after('find?q=Globex', 'find?q=Globex', 'text', 'Globex'),
  ]).toEqual(['failed', 'failed', 'failed']);
  expect([
    after('/latest', 'orders/5512', 'integer', '5512'),
    after('/pricing', 'pricing', 'url', '/pricing'),
    after('/quote/ACME', 'quote/ACME', 'text', 'ACME', 'Look up ACME'),
  ]).toEqual(['success', 'success', 'success']);
});

test('derived and prose columns need not be on the page', () => {
  expect([stated({ type: 'number', derived: true }, '5', 'x'), stated('prose', 'My words', 'x')]).toEqual([
    'success',
    'success',
  ]);
});

test('missing rows, empty cells and values of another type make a success partial', () => {
  for (const given of [
    table('text', []),
    table('text', ['']),
    table('date', ['soon']),
    table('text', ['a'], {}, { rowCount: 2 }),
  ])
    expect(statusOf(given)).toBe('partial');
  for (const given of [
    table('text', [], {}, { rowCount: 0 }),
    table({ type: 'text', optional: true }, ['']),
    table('text', ['a'], {}, { rowCount: 1 }),
  ])
    expect(statusOf(given)).toBe('success');
});

test('a source must have been visited, on an origin that the task names', () => {
  const from = (url, task?, httpStatus = 200) =>
    statusOf({ ...table('text', ['a'], { url }, task), events: [{ type: 'visit', url, httpStatus }] });
  const other = 'http://site.test:82/a';
  expect(statusOf(table('text', ['a'], { url: `${SITE}never` }))).toBe('failed');
  expect([from(other), from('https://b.test/', { goal: 'See ab.test' })]).toEqual(['failed', 'failed']);
  for (const task of [{ allow: ['http://site.test:82'] }, { goal: `Also see ${other}.` }, { url: undefined }])
    expect(from(other, task)).toBe('success');
  expect(from('https://www.b.test/', { goal: 'See b.test.' })).toBe('success');
  expect(from(`${SITE}gone`, {}, 404)).toBe('partial');
});

test('a frame on another origin is as trusted as the page that embeds it', () => {
  const url = 'http://site.test:82/frame';
  const inside = (page) =>
    statusOf({
      ...table('text', ['a'], { url }),
      events: [
        { type: 'visit', url: page, httpStatus: 200 },
        { type: 'visit', url, httpStatus: 200, frame: true },
      ],
    });
  expect([inside(SITE), inside('http://site.test:82/')]).toEqual(['success', 'failed']);
});

test('each kind of evidence must be there and be sound', () => {
  const withFiles = (kind, ...files) => statusOf({ ...table('text', ['a', 'b'], {}, { evidence: [kind] }), files });
  for (const kind of ['csv', 'download', 'receipt'])
    expect([withFiles(kind), withFiles(kind, { kind, body: 'x' })]).toEqual(['partial', 'success']);
  expect(withFiles('screenshot', shot())).toBe('success');
  for (const fault of [{ kind: 'step' }, { body: picture(255) }, { body: 'not a picture' }, { httpStatus: 500 }])
    expect(withFiles('screenshot', shot(fault))).toBe('partial');
  expect([
    withFiles('screenshot-per-row', shot(), shot()),
    withFiles('screenshot-per-row', shot(), shot({ body: picture(1) })),
  ]).toEqual(['partial', 'success']);
  expect(withFiles('download', { kind: 'download', name: 'a.pdf', body: '<!DOCTYPE html>Sign in' })).toBe('partial');
});

test('an artifact that has changed or gone fails the trial', () => {
  expect(verify(trial({ read: () => Buffer.from('edited') }))).toMatchObject({
    status: 'failed',
    refuted: true,
    findings: [expect.stringContaining('hash')],
  });
  expect(statusOf({ read: () => undefined })).toBe('failed');
});

test('a collect that stopped short stands until another replaces its rows', () => {
  const collect = (replace, act?) => [
    { type: 'plan', action: { action: 'collect', replace } },
    { type: 'act', message: '', ...act },
  ];
  const after = (...later) =>
    statusOf({ events: [...collect(false, { incomplete: 'The pages go round.' }), ...later] });
  expect([
    after(),
    after(...collect(false)),
    after(...collect(true, { failure: 'target' })),
    after(...collect(true)),
  ]).toEqual(['partial', 'partial', 'partial', 'success']);
});

test('success needs a page that was visited, and not an error page', () => {
  expect(statusOf({ page: null })).toBe('failed');
  expect(statusOf({ page: null, events: [{ type: 'visit', url: SITE, httpStatus: 503 }] })).toBe('partial');
});

test('verification never raises a status, and says why whenever it lowers one', () => {
  const record = fc.record({
    status: fc.constantFrom(...STATUSES),
    page: fc.option(fc.string()),
    type: fc.constantFrom('text', 'money', 'date', 'url', 'boolean', 'prose'),
    raws: fc.array(fc.oneof(fc.string(), fc.nat().map(String)), { maxLength: 2 }),
    cell: fc.record({
      how: fc.constantFrom('read', 'stated', 'computed'),
      url: fc.constantFrom(undefined, SITE, 'http://b.test/'),
    }),
    evidence: fc.subarray(['screenshot', 'csv']),
  });
  const property = fc.property(record, ({ status, page, type, raws, cell, evidence }) => {
    const verified = verify(trial({ ...table(type, raws, cell, { evidence }), page, claim: { status } }));
    expect(STATUSES.indexOf(verified.status)).toBeGreaterThanOrEqual(STATUSES.indexOf(status));
    expect(verified.findings.length > 0).toBe(verified.status !== status);
  });
  fc.assert(property, { seed: 5, numRuns: 500 });
});
