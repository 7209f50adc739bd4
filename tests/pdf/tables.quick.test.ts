import { expect, test } from '@playwright/test';
import fc from 'fast-check';
import { linesOf, makePdf, parsed } from './make.ts';

const HEADERS = ['Item', 'Qty', 'Price', 'Amount'];
const HEAD = HEADERS.map((header) => `*${header}`);
const TEA = ['Tea', '2', '3.50', '7.00'];
const CAKE = ['Cake', '1', '4.25', '4.25'];
const JAM = ['Jam', '3', '2.00', '6.00'];
const read = (...pages) => parsed(makePdf(...pages.map((page) => (Array.isArray(page) ? linesOf(page) : page))));
const rowsOf = async (...pages) => (await read(...pages)).rows(HEADERS);

test('a table goes on over a page break, with or without its header, and carried sums are no rows', async () => {
  expect(await rowsOf([HEAD, TEA, CAKE], [HEAD, JAM])).toEqual([TEA, CAKE, JAM]);
  expect(await rowsOf([HEAD, TEA, CAKE], [JAM])).toEqual([TEA, CAKE, JAM]);
  const sum = (label) => [label, '', '', '11.25'];
  expect(await rowsOf([HEAD, TEA, CAKE, sum('Übertrag')], [HEAD, sum('Übertrag'), JAM])).toEqual([TEA, CAKE, JAM]);
  const totals = [sum('Subtotal'), ['VAT 7%', '', '', '0.79'], ['Total', '', '', '12.04']];
  expect(await rowsOf([HEAD, TEA, CAKE, ...totals])).toEqual([TEA, CAKE]);
});

test('an empty cell stays in its column', async () => {
  const fee = ['Fee', '', '', '1.00'];
  expect(await rowsOf([HEAD, TEA, fee, CAKE, fee])).toEqual([TEA, fee, CAKE, fee]);
});

test('two tables with the same headers are told apart by their titles', async () => {
  const { rows } = await read([['*Charges'], HEAD, TEA, CAKE], [['*Credits'], HEAD, JAM]);
  expect(rows(HEADERS)).toContain('2 tables of the PDF fit');
  expect(rows(HEADERS, { table: 'Credits' })).toEqual([JAM]);
});

test('a table whose rows or columns cannot be confirmed is refused', async () => {
  const long = `${'Very '.repeat(11)}long`;
  const tables = {
    'under no header': [['*Item', '*Qty', '*Price', '*Amount'], TEA, [...CAKE, '9']],
    'may belong to a row': [HEAD, TEA, ['with milk'], CAKE],
    'runs across columns': [HEAD, TEA, [long, '', '1.00', '1.00']],
    'stands apart': [HEAD, TEA, CAKE, [], [], [], JAM],
  };
  for (const [why, lines] of Object.entries(tables))
    expect.soft(await rowsOf(linesOf(lines, { xs: [50, 300, 400, 480, 560] })), why).toContain(why);
  const struck = (tools) => {
    linesOf([HEAD, TEA, CAKE])(tools);
    tools.page.drawLine({ start: { x: 498, y: 723 }, end: { x: 530, y: 723 }, thickness: 0.5 });
  };
  expect(await rowsOf(struck)).toContain('"7.00" is struck out');
});

test('a value is read beside, after or under its label, and a label with two values is refused', async () => {
  const { fact } = await read([
    ['Vendor: Acme Ltd'],
    ['*Order'],
    ['*Terms', 'Net 30'],
    [],
    ['*Invoice no.', '*Issued', '*Buyer'],
    ['INV-7', '2026-03-04', 'Globex'],
    [],
    ['Revenue', '100', '120'],
    ['Pay within 14 days, please'],
    [],
    HEAD,
    TEA,
    CAKE,
    ['', '', '*Total', '*11.25'],
  ]);
  const labels = ['Vendor', 'Terms', 'Invoice no.', 'Issued', 'Buyer', 'Total'];
  expect(labels.map(fact)).toEqual(['Acme Ltd', 'Net 30', 'INV-7', '2026-03-04', 'Globex', '11.25']);
  expect(fact({ row: 'Cake', column: 'Price' })).toBe('4.25');
  expect(fact({ after: 'within', before: 'days' })).toBe('14');
  expect(fact('Revenue')).toContain('fits several values');
  for (const label of ['Order', 'Amount', 'Invoice']) expect(fact(label)).toContain('Nothing in the PDF fits');
});

test('a neighbouring label is never taken for a value, and a sign that stands apart is kept', async () => {
  const { fact } = await read([
    ['Order:', '', 'Due:', '2026-02-02'],
    ['Ref 2', 'X'],
    [],
    ['Bill to:', 'Invoice no.', 'INV-9'],
    ['Globex'],
    [],
    ['Account: A-1 Date: 2026-01-02'],
    ['Net', '12.00', 'CR'],
  ]);
  expect(fact('Order')).toContain('Nothing in the PDF fits');
  for (const label of ['Bill to', 'Account']) expect(fact(label)).toContain('fits several values');
  expect(fact('Net')).toBe('12.00 CR');
});

const layouts = fc.record({
  pitch: fc.constantFrom(12, 14, 16, 20, 28),
  headerAlign: fc.constantFrom(0, 0.5, 1),
  align: fc.constantFrom(0, 0.5, 1),
  isBold: fc.boolean(),
  isRuled: fc.boolean(),
  repeatsHeader: fc.boolean(),
  wrapsUpwards: fc.boolean(),
  rowsPerPage: fc.integer({ min: 1, max: 9 }),
  items: fc.array(
    fc.record({ lines: fc.constantFrom(1, 1, 1, 2, 3), cents: fc.nat(9e6), gap: fc.constantFrom(0, 0, 0, 0, 1, 2, 3) }),
    { minLength: 1, maxLength: 9 },
  ),
});

function drawLayout(layout, rows) {
  const { pitch, headerAlign, align, isBold, isRuled, repeatsHeader, wrapsUpwards, rowsPerPage } = layout;
  const starts = rows.map((_, at) => at).filter((at) => at % rowsPerPage === 0);
  return starts.map((start) => ({ text, page }) => {
    let y = 60;
    const drawRow = ([words, ...figures], alignment, bold) => {
      const lines = [words].flat();
      const last = y + (lines.length - 1) * 12;
      for (const [at, line] of lines.entries()) text(line, 50, y + at * 12, { bold });
      for (const [at, figure] of figures.entries())
        text(figure, 270 + at * 100 + alignment * 80, wrapsUpwards ? last : y, { align: alignment, bold });
      if (isRuled) page.drawLine({ start: { x: 45, y: 797 - last }, end: { x: 560, y: 797 - last }, thickness: 0.5 });
      y = last + pitch;
    };
    if (start === 0 || repeatsHeader) drawRow(HEADERS, headerAlign, isBold);
    for (const row of rows.slice(start, start + rowsPerPage)) drawRow(row, align, false);
    text(`Page ${start / rowsPerPage + 1} of ${starts.length}`, 50, 780);
  });
}

test('a table in any of many layouts is read right or refused, and most are read', async () => {
  const outcomes = { right: 0, refused: 0 };
  const property = fc.asyncProperty(layouts, async (layout) => {
    const rows = layout.items.map(({ lines, cents, gap }, row) => [
      [`Part number ${row}`, 'with more words', 'and a third line'].slice(0, lines),
      ...[String(row + 1), (cents / 700).toFixed(2), (cents / 100).toFixed(2)].map((cell, at) =>
        at + 1 === gap ? '' : cell,
      ),
    ]);
    const got = await rowsOf(...drawLayout(layout, rows));
    outcomes[typeof got === 'string' ? 'refused' : 'right']++;
    if (typeof got !== 'string') expect(got).toEqual(rows.map(([lines, ...figures]) => [lines.join(' '), ...figures]));
  });
  await fc.assert(property, { seed: 1, numRuns: 40 });
  expect(outcomes.right).toBeGreaterThan(outcomes.refused);
});
