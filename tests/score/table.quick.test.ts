// Rows are joined on the key and every cell is compared as a typed value.
import { expect, test } from '@playwright/test';
import { taskColumns } from '#agent/contract/task';
import { gradeTable } from '#harness/score/table/grade';
import { differences } from '#harness/trial/store/score';
import { loadTruth } from '#harness/truth/load';
import { rowsOf, SITE } from './support.ts';

const TYPES = { id: 'text', n: 'number' };
async function grade(expected, actual, { types = TYPES, how = 'read', ...options } = {}) {
  const columns = taskColumns({ columns: types });
  const rows = rowsOf(types, actual, { how });
  const table = gradeTable(await loadTruth(expected, { dir: '.', columns, baseUrl: SITE }), rows, {
    columns,
    ...options,
  });
  return { ...table, ...differences(table, rows), kinds: table.rows.map(({ kind }) => kind) };
}
const rows = (...cells) => cells.map((text) => ({ id: text.split(' ')[0], n: text.split(' ')[1] }));
const same = async (type, a, b, options?) =>
  (await grade([{ v: a }], [{ v: b }], { types: { v: type }, ...options })).passed;

test('values that only look alike differ', async () => {
  const pairs = [
    ['integer', '711', '11'],
    ['text', '711', '11'],
    ['number', '500', '-500'],
    ['money', '(1,200.00)', '1200'],
    ['money', 'EUR 100', 'USD 100'],
    ['money', '100.00', '100.01'],
    ['number', '', '0'],
    ['text', '007', '7'],
    ['url', '/viewed', '/viewedasdf'],
    ['url', '/a', 'http://site.test:82/a'],
    ['url', '/a?x=1', '/a?x=2'],
  ];
  for (const [type, a, b] of pairs)
    expect([await same(type, a, b), await same(type, b, a)], `${a} and ${b}`).toEqual([false, false]);
});

test('one value written in two ways matches', async () => {
  const pairs = [
    ['money', '$0.00', '0'],
    ['money', '1.234,50 €', 'EUR 1234.50'],
    ['money', '₹1,23,456.00', 'INR 123456'],
    ['percent', '24.0%', '24'],
    ['url', '/a', `${SITE}a`],
  ];
  for (const [type, a, b] of pairs)
    expect([await same(type, a, b), await same(type, b, a)], `${a} and ${b}`).toEqual([true, true]);
});

test('a currency is required only when the ground truth names one', async () => {
  expect([await same('money', '5', '€5'), await same('money', '€5', '5')]).toEqual([true, false]);
});

test('wrong, missing, extra and duplicate rows are each named', async () => {
  const table = await grade(rows('a 1', 'b 2', 'c 3'), rows('b 9', 'a 1', 'a 1', 'x 4'));
  expect(table).toMatchObject({
    passed: false,
    kinds: ['matched', 'wrong', 'missing', 'duplicate', 'extra'],
    cells: { total: 6, matched: 3 },
    wrong: [{ key: 'b', column: 'n', expected: '2', actual: '9' }],
    missing: rows('c 3'),
    extra: rows('a 1', 'x 4'),
  });
  expect((await grade(rows('a 1', 'b 2'), rows('a 1', 'b 2', 'x 3'))).passed).toBe(false);
  expect([(await grade([], [])).passed, (await grade([], rows('a 1'))).passed]).toEqual([true, false]);
});

test('rows that share a key are matched as a multiset, however many', async () => {
  expect((await grade(rows('a 1', 'a 2'), rows('a 2', 'a 1'))).passed).toBe(true);
  expect((await grade(rows('a 1', 'a 2'), rows('a 1', 'a 1'))).kinds).toEqual(['matched', 'wrong']);
  const many = Array.from({ length: 2000 }, (_, i) => `a ${i}`);
  expect((await grade(rows(...many), rows(...many.toReversed().with(5, 'a -1')))).wrong).toEqual([
    { key: 'a', column: 'n', expected: '1994', actual: '-1' },
  ]);
});

test('the key says which rows are the same, and a single row needs none', async () => {
  expect((await grade(rows('a 1', 'b 2'), rows('x 1', 'b 2'), { key: ['n'] })).kinds).toEqual(['wrong', 'matched']);
  expect((await grade(rows('a 1'), rows('x 1'))).kinds).toEqual(['wrong']);
  await expect(grade(rows('a 1'), [], { key: 'idd' })).rejects.toThrow('Did you mean "id"');
});

test('order counts only when asked for', async () => {
  expect((await grade(rows('a 1', 'b 2'), rows('b 2', 'a 1'))).passed).toBe(true);
  expect(await grade(rows('a 1', 'b 2'), rows('b 2', 'a 1'), { ordered: true })).toMatchObject({
    passed: false,
    misordered: '"a" should be row 1, and is row 2',
  });
  expect((await grade(rows('a 1', 'a 1', 'b 2'), rows('a 1', 'a 1', 'b 2'), { ordered: true })).passed).toBe(true);
});

test('a tolerance is exact at its edge, and never bridges currencies', async () => {
  const within = (tolerance, a, b) => same('money', a, b, { tolerance: { v: tolerance } });
  expect([await within('0.1', '0.3', '0.4'), await within('0.1', '0.3', '0.41')]).toEqual([true, false]);
  expect([
    await within('2%', '-200', '-204'),
    await within('2%', '-200', '-204.01'),
    await within('1', '€1', '$1'),
  ]).toEqual([true, false, false]);
});

test('with a tolerance, the pairing that matches every row is found', async () => {
  expect((await grade(rows('a 2', 'a 1'), rows('a 1.5', 'a 3'), { tolerance: { n: '1' } })).passed).toBe(true);
});

test("prose is checked by its words, but a playbook's prose is skipped", async () => {
  const options = { types: { id: 'text', why: 'prose' }, how: 'stated' };
  const truth = [{ id: 'a', why: { contains: 'late' } }];
  expect((await grade(truth, [{ id: 'a', why: 'Paid LATE' }], options)).passed).toBe(true);
  expect((await grade(truth, [{ id: 'a', why: 'On time' }], options)).wrong[0].expected).toBe('contains "late"');
  expect(await grade(truth, [{ id: 'a', why: 'late' }], { ...options, source: 'replay' })).toMatchObject({
    cells: { total: 1, matched: 1 },
    rows: [{ skipped: ['why'] }],
  });
});

test('ground truth that has lost all its leading zeros is pointed out', async () => {
  expect((await grade(rows('170 1', '171 2'), rows('00170 1', '00171 2'))).warnings[0]).toContain('leading zeros');
});
