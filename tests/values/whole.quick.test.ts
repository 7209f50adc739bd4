// A value is read whole: each character is used, is harmless, or causes a refusal.
import { expect, test } from '@playwright/test';
import { createShaper } from '#agent/extract/shape';
import { readColumn, readValue } from '#agent/values/index';
import { cellMatcher, comparableText } from '#harness/score/table/cell';
import { satisfies } from '#harness/score/text';
import { KINDS, readBack } from './oracle.mjs';

const REFUSED = 'refused';
function reads(column, cases, lang?) {
  const read = (raw) => readValue(raw, typeof column === 'string' ? { type: column } : column, { lang });
  const actual = Object.keys(cases).map((raw) => [raw, read(raw).invalid ? REFUSED : read(raw).value]);
  expect.soft(Object.fromEntries(actual)).toEqual(cases);
}
const all = (value, ...raws) => Object.fromEntries(raws.map((raw) => [raw, value]));

test('values that Intl writes in 50 locales are read rightly or refused', () => {
  for (const kind of Object.keys(KINDS)) {
    const { right, refused, wrong } = readBack(kind, 200, 7);
    expect.soft(wrong, kind).toEqual([]);
    expect.soft(right / (right + refused), kind).toBeGreaterThan(kind === 'datetime' ? 0.35 : 0.75);
  }
});

test('a unit, an era, an ordinal or a qualifier is refused', () => {
  const units = [
    '512 GB',
    '512MB',
    '44 BC',
    'AD 44',
    '33.9 S',
    '33.9° N',
    '6%',
    '5t',
    '10 points lower',
    '1 South',
    '5 m',
    '300 K',
    '5 hours',
  ];
  const qualified = ['1st', 'c. 900', 'from $10', 'From: $10', 'ab 10 €', '10 € ou plus', '100以上', '$10 per month'];
  for (const lang of [undefined, 'en'])
    for (const type of ['integer', 'number', 'money'])
      reads(type, all(REFUSED, ...units, ...qualified, '5 jours', '5 kilowatts', '10^3', '12\n345', '5 (5%)'), lang);
  reads('number', all(REFUSED, '5 ft', '5 pounds'));
  reads('money', all(REFUSED, '5 pesos', '$5 min', '₹100 Cr'), 'en-IN');
  expect(readValue('512 GB', { type: 'number' })).toEqual({ invalid: expect.stringContaining('"GB"'), option: 'unit' });
});

test("the column's unit may stand beside a number, and no other", () => {
  reads(
    { type: 'number', unit: 'GB' },
    { ...all('512', '512 GB', '512GB', '512'), ...all(REFUSED, '512 MB', '512 Gb') },
  );
  reads({ type: 'number', unit: '%' }, { '6%': '6' });
  reads({ type: 'number', unit: 'm²' }, { '85 m²': '85', '85 m2': '85', '85 m': REFUSED });
  reads({ type: 'integer', unit: 'th' }, { '1st': '1', '4th': '4' });
  reads(
    { type: 'integer', unit: 'hours' },
    { '1 hour': '1', '2 Hours': '2', '2 days': REFUSED, '1 hour 200': REFUSED },
  );
  reads({ type: 'money', unit: ['from', 'million'] }, { 'From $10': 'USD 10.00', '$7 million': 'USD 7.00' });
});

test('the cells of a column must count the same thing', () => {
  const values = (...raws) => readColumn(raws, { type: 'integer' }).map(({ value }) => value ?? REFUSED);
  expect(values('1 reply', '2 replies', '3')).toEqual(['1', '2', '3']);
  expect(values('2 boxes', '2 pallets')).toEqual([REFUSED, REFUSED]);
});

test('a scale word is applied, and the language settles one that has two meanings', () => {
  reads('money', { 'Rp 7 juta': 'IDR 7000000.00', Rp50rb: 'IDR 50000.00', '450 tys. zł': 'PLN 450000.00' }, 'en');
  reads('integer', {
    '1.2k stars': '1200',
    '3万': '30000',
    '5 lakh': '500000',
    '2 billion': REFUSED,
    '2 mil': REFUSED,
  });
  reads('number', { '2 billion': '2000000000', '2M': '2000000', '2 bin': REFUSED }, 'en');
  reads('number', { '2 billion': '2000000000000' }, 'fr');
  reads('number', { '2 mil': '2000', '2 mil millones': '2000000000' }, 'es');
  reads('money', { 'Rp 7 M': REFUSED, $7M: 'USD 7000000.00' }, 'en');
  reads('number', { '2 billion': REFUSED }, 'not a language');
});

test('what the language makes doubtful is refused', () => {
  reads('number', { '1.234': REFUSED, '1,234': REFUSED, '1.234,5': '1234.5' }, 'de');
  reads('money', { $5: REFUSED, US$5: 'USD 5.00' }, 'en-CA');
  reads('percent', { '▲3.5%': REFUSED, '△3.5%': REFUSED }, 'ja');
  reads('money', { '▲1,200円': REFUSED });
  reads('date', { '26/03/04': REFUSED }, 'ja');
  reads('date', { '4/3/2569': REFUSED, '25/3/69': REFUSED }, 'th');
});

test('a weekday or an age may follow a date, and nothing else', () => {
  const forms = [
    '2026年3月2日(月)',
    '2026/03/02（月）',
    '2 March 2026 (age 64)',
    '2026-03-02 Mon',
    '2 Mar 2026 (Monday)',
  ];
  reads('date', all('2026-03-02', ...forms, '2026/03/02 (月) 10:00'));
  reads('date', all(REFUSED, '2 March 2026 (estimated)', '< 2 March 2026', '2 March 2026?', '2 March 1026 BC'));
});

test('durations, months and times have one canonical form, which reads as itself', () => {
  const hours = [
    '1h 58min',
    '1h58m',
    '118 minutes',
    '1 hour and 58 mins',
    '01:58:00',
    'PT1H58M',
    '118 Minuten',
    '1時間58分',
  ];
  reads('duration', { ...all('1h 58min', ...hours), '1.5 hrs': '1h 30min', '2 days': '48h', '0 min': '0s' });
  reads('duration', all(REFUSED, '1:58', '7', '1h 58', '2 months', '5 min 7 min', 'about 7 min', '5-7 min', 'P'));
  reads({ type: 'duration', unit: 'min' }, { '1:58': '1min 58s', '7': '7min' });
  reads('month', {
    ...all('2026-03', '2026-03', 'Mar 2026', '03/2026', '2026年3月'),
    ...all('March', 'March', 'mar', '03'),
  });
  reads('month', all(REFUSED, '13', '2026', 'Mar-26', '4 March 2026', 'March-April', '-3'));
  reads('datetime', {
    ...all('2026-03-04T15:30:00', '2026-03-04T15:30:00', 'Mar 4, 2026, 3:30 PM', '4. März 2026 um 15:30 Uhr'),
    ...all('2026-03-04T23:30:00Z', '2026-03-04T23:30:00.000Z', '2026-03-05T00:30+01:00', '4 Mar 2026 23:30 UTC'),
    ...all(REFUSED, '2026-03-04', '2026-03-04 25:00', '2026-03-04 15:75', '2026-03-04 15:30 CST'),
  });
});

test('contains matches numbers whole', () => {
  const has = (part, text) => satisfies(text, { contains: part });
  for (const text of ['There are 10', '0.5', '1.0', '1,0', '05']) expect.soft(has('0', text), text).toBe(false);
  for (const text of ['is -5', '5,000', '5.01', '5.000']) expect.soft(has('5', text), text).toBe(false);
  for (const text of ['There are 5.', '5, or so', '$5.00', 'INV-5', '5kg'])
    expect.soft(has('5', text), text).toBe(true);
});

test('addresses that differ only in their escapes are equal', () => {
  const same = (a, b) => cellMatcher('v', { type: 'url' })(`https://a.test/${a}`, { value: `https://a.test/${b}` });
  expect([same('a_%28b%29', 'a_(b)'), same('?q=a%20b', '?q=a+b'), same('%c3%a9', '%C3%A9')]).toEqual([
    true,
    true,
    true,
  ]);
  expect([same('a%20b', 'a+b'), same('?q=a%2Bb', '?q=a+b'), same('a%2Fb', 'a/b')]).toEqual([false, false, false]);
});

test('loose text ignores case, quotes, accents and marks, also as a key', () => {
  const loose = { type: 'text', loose: true };
  expect(comparableText('Zoë’s “Café”™', loose)).toBe(comparableText("zoe's cafe", loose));
  expect(cellMatcher('v', loose)('Café™', { value: 'cafe' })).toBe(true);
  expect(cellMatcher('v', loose)('Café 1', { value: 'cafe 2' })).toBe(false);
  expect(cellMatcher('v', { type: 'text' })('Café', { value: 'cafe' })).toBe(false);
});

test('durations, months and figures with one unit sort by their value', () => {
  const sorted = (columns, ...values) => {
    const rows = values.map((value) => ({ cells: new Map([['v', { value, raw: value, how: 'read' }]]) }));
    const shaper = createShaper({ action: 'collect', sort: 'v' }, ['v'], columns, 1);
    return shaper.sortAndLimit(rows).map(({ cells }) => cells.get('v').value);
  };
  expect(sorted({ v: { type: 'duration' } }, '1h', '5min')).toEqual(['5min', '1h']);
  expect(sorted({ v: { type: 'month' } }, 'October', 'April', 'January')).toEqual(['January', 'April', 'October']);
  expect(sorted({}, '1,200 kg', '900 kg')).toEqual(['900 kg', '1,200 kg']);
});

test('a formula refuses to compare a figure with a unit as text', () => {
  const rows = [{ cells: new Map([['v', { value: '900 kg', raw: '900 kg', how: 'read' }]]) }];
  const shaper = createShaper({ action: 'collect', formulas: { heavy: 'v > 1000' } }, ['v'], {}, 1);
  expect(shaper.computeAndFilter(rows)[0].cells.get('heavy').invalid).toContain('unit');
});
