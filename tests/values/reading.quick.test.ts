// Tests which value is read from text as pages write it.
import { expect, test } from '@playwright/test';
import { normaliseText, parseNumber, readColumn, readValue } from '#agent/values/index';

const INVALID = Symbol('invalid');
const outcome = (reading) => ('invalid' in reading ? INVALID : reading.value);
const columnOf = (column) => (typeof column === 'string' ? { type: column } : column);
const column = (raws, type) => readColumn(raws, columnOf(type)).map(outcome);

function reads(type, cases, context?) {
  const actual = Object.keys(cases).map((raw) => [raw, outcome(readValue(raw, columnOf(type), context))]);
  expect(Object.fromEntries(actual)).toEqual(cases);
}
const all = (value, ...raws) => Object.fromEntries(raws.map((raw) => [raw, value]));

test('numbers are exact in every style of grouping', () => {
  reads('number', {
    ...all(
      '1234567.5',
      '1,234,567.50',
      '1.234.567,5',
      '12,34,567.5',
      '1 234 567,50',
      "1'234'567.5",
      '1\u202f234\u00a0567.5',
      '1.2345675E+6',
    ),
    ...all('0.5', '.5', '0,5', '+0.50'),
    '12345678901234567890.123456789': '12345678901234567890.123456789',
    '$ 391,035': '391035',
    '-0.0': '0',
    ...all(INVALID, '1,23,4', '1.2.3', '12 34', '1,234,56', 'abc', '1/2', '2½'),
  });
});

test('every way of writing a negative is read as one', () => {
  reads(
    'number',
    all(
      '-1200',
      '-1200',
      '−1,200',
      '(1,200.00)',
      '( 1,200 )',
      '1200-',
      '$(1,200)',
      '($1,200)',
      '-$1,200',
      '$-1,200',
      '–1200',
      'Balance: -1200',
    ),
  );
  reads('percent', all('-3.5', '(3.5)%', '(3.5%)', '-3.5 %', '▼ 3.5%', '↓-3.5%'));
});

test('an integer is found among words', () => {
  reads('integer', {
    '219 points': '219',
    '#12': '12',
    '１２': '12',
    '5 open issues': '5',
    '1.': '1',
    'No. 5': '5',
    '1,234\u00a0comments': '1234',
    '007': '7',
    '(12 reviews)': '12',
    '5.0': '5',
  });
});

test('what is not exactly one number is never read as one', () => {
  const inexact = [
    '3 of 5',
    '$391 billion',
    '5 M',
    '100+',
    '<5',
    'about 20',
    '▼ 20',
    '10-20',
    'INV-7',
    'A4',
    'down 5',
    '50¢',
    'Page 3',
    'Item - 5',
  ];
  for (const type of ['integer', 'number', 'money', 'percent']) reads(type, all(INVALID, ...inexact));
  reads('integer', all(INVALID, '1.5', '1.234'));
  reads('money', all(INVALID, '5%', '100 CR', '#DIV/0!', '5 ETH'));
  reads('percent', all(INVALID, '$5', '25 bps'));
});

test('money keeps its currency', () => {
  reads('money', {
    ...all('EUR -1234.50', '-1.234,50 €', '(€1,234.5)', 'EUR -1234.50', '-1234.5 eur'),
    '₹1,23,456.00': 'INR 123456.00',
    'Rs. 500': 'INR 500.00',
    "CHF 1'200.–": 'CHF 1200.00',
    '$120 per night': 'USD 120.00',
    '$5 CAD': 'CAD 5.00',
    CA$5: 'CAD 5.00',
    'R$ 1.234,56': 'BRL 1234.56',
    '$3.459': 'USD 3.459',
    '12': '12.00',
    ...all(INVALID, '€5 USD', '100 kr', '1.234 €'),
  });
});

test("a column's currency is that of bare amounts and of a shared sign, and of no other", () => {
  reads({ type: 'money', currency: 'CAD' }, { '5': 'CAD 5.00', $5: 'CAD 5.00', US$5: 'USD 5.00', '€5': 'EUR 5.00' });
  reads({ type: 'money', currency: 'SEK' }, { '100 kr': 'SEK 100.00', $5: 'USD 5.00' });
});

test('the decimal mark is declared, or settled by the column', () => {
  reads({ type: 'number', decimal: ',' }, { '1.234': '1234', '1,234': '1.2340', '1234.5': '1234.5' });
  expect(column(['1.234', '2,5'], 'number')).toEqual(['1234', '2.5']);
  expect(column(['1,234', '2.5'], 'number')).toEqual(['1234', '2.5']);
  expect(column(['1,234', '2.5', '2,5'], 'number')).toEqual([INVALID, '2.5', '2.5']);
  expect(column(['1.234 €', '2,50 €', '$1,234', '$2.50'], 'money')).toEqual([
    'EUR 1234.00',
    'EUR 2.50',
    'USD 1234.00',
    'USD 2.50',
  ]);
});

test('dates are read in their written forms, and a time never moves the day', () => {
  const forms = [
    '2026-03-04',
    '2026/3/4',
    '4 March 2026',
    'Mar. 4, 2026',
    'Wednesday, March 4th, 2026',
    '04-Mar-26',
    '4. März 2026',
    '4 de marzo de 2026',
    '2026年3月4日',
    '20260304',
    '2026-03-04T23:30:00-08:00',
    'Mar 4, 2026, 11:05 PM UTC',
    'Wed, 04 Mar 2026 10:00:00 GMT',
    'Wed Mar 04 2026 10:00:00 GMT+0100',
    'March 4, 2026 at 3pm',
  ];
  reads('date', {
    ...all('2026-03-04', ...forms),
    '25/03/2026 14:00': '2026-03-25',
    '3/25/26': '2026-03-25',
    '29 Feb 2024': '2024-02-29',
  });
  reads(
    'date',
    all(
      INVALID,
      '29 Feb 2026',
      '2026-13-01',
      'March 2026',
      'March 4',
      '2 days ago',
      '4-5 March',
      '4-5 March 2026',
      'before March 4, 2026',
    ),
  );
});

test('the order of a date is declared or settled by the column, and never guessed', () => {
  expect(readValue('03/04/2026', { type: 'date' }).invalid).toContain('order');
  reads(
    { type: 'date', order: 'dmy' },
    { '03/04/2026': '2026-04-03', '04/25/2026': INVALID, '2026-03-04': '2026-03-04' },
  );
  reads({ type: 'date', order: 'mdy' }, { '03/04/2026': '2026-03-04' });
  reads({ type: 'date', order: 'ymd' }, { '26/03/04': '2026-03-04' });
  expect(column(['03/04/2026', '25/04/2026'], 'date')[0]).toBe('2026-04-03');
  expect(column(['03/04/2026', '25/04/2026', '04/25/2026'], 'date')[0]).toBe(INVALID);
  expect(column(['03/04/2026', '25.04.2026'], 'date')[0]).toBe(INVALID);
});

test('addresses become absolute', () => {
  const cases = {
    'item?id=1': 'https://a.test/news/item?id=1',
    '//b.test': 'https://b.test/',
    'www.b.test/x': 'https://www.b.test/x',
    'HTTP://B.test:80': 'http://b.test/',
    'Read more': INVALID,
  };
  reads('url', cases, { baseUrl: 'https://a.test/news/' });
  reads('url', { '/a': INVALID });
});

test('booleans and enums are read in any case', () => {
  reads('boolean', { ...all('true', 'TRUE', 'Yes', '✓'), ...all('false', 'no', '0'), maybe: INVALID });
  reads(
    { type: 'enum', values: ['paid', 'past due', 'None'] },
    { PAID: 'paid', Past_Due: 'past due', none: 'None', unpaid: INVALID },
  );
});

test('a dash is empty and zero is not', () => {
  reads('money', { ...all(null, '', ' ', '—', '--', 'N/A', '$ —'), '0': '0.00' });
  reads('text', { '–': null, NA: 'NA', '007': '007' });
});

test('text is tidied without losing anything visible', () => {
  expect(normaliseText(' Cafe\u0301\u00a0\u200b au\n lait ')).toBe('Café au lait');
  expect(parseNumber('EUR -0.10').plus('0.3').toFixed()).toBe('0.2');
  expect(parseNumber('2026-03-04')).toBeUndefined();
});
