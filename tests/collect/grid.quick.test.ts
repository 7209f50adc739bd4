// Tests the grid model on plain data, with no page.
import { expect, test } from '@playwright/test';
import { classifyRows, textUnder } from '#agent/extract/grid/body';
import { matchColumns } from '#agent/extract/grid/columns';
import { placeCells } from '#agent/extract/grid/model';
import { setTotalsAside } from '#agent/extract/grid/totals';
import { countsMorePages, countsMoreRows } from '#agent/extract/paging';

function toCell(given) {
  const cell = typeof given === 'string' ? { text: given } : given;
  return { columns: 1, rows: 1, label: cell.text, ...cell };
}
const head = (...cells) => ({ part: 'head', cells: cells.map(toCell) });
const row = (...cells) => ({ cells: cells.map(toCell) });
const title = (text) => ({ ...row(text), part: 'title' });

function read(grid, headers, skip) {
  const rows = placeCells(grid);
  const { layout, blocks } = matchColumns(rows, headers, true);
  const body = classifyRows(rows.slice(layout.depth), rows, layout, !skip);
  const doubtful = setTotalsAside(body, layout, { skip, wanted: blocks[0], isWhole: true });
  const data = body.filter(({ kind }) => kind === 'data');
  return {
    rows: data.map((each) => blocks[0].map((column) => textUnder(each, column, layout).text).join()),
    inferred: [...new Set(body.flatMap(({ skippedBy }) => skippedBy ?? []))],
    doubtful: doubtful.length,
  };
}

test('a cell is the value of every row and column that it spans', () => {
  const grid = [
    head({ text: 'Region', rows: 2 }, { text: 'Sales', columns: 2 }),
    head('Q1', 'Q2'),
    row({ text: 'North', rows: 2 }, '1', '2'),
    row({ text: '3', columns: 2 }),
  ];
  expect(read(grid, ['Region', 'Sales Q1', 'Q2']).rows).toEqual(['North,1,2', 'North,3,3']);
});

test('a cell that declares its column leaves the undrawn ones empty', () => {
  expect(read([head('A', 'B', 'C'), row('a', { text: 'c', column: 2 })], ['A', 'B', 'C']).rows).toEqual(['a,,c']);
});

test('whole matching refuses a part of a header, and loose matching gives the header to write', () => {
  const top = placeCells([head('Ref', 'Total tax'), row('a', '1')]);
  expect(matchColumns(top, ['Total'], true).problem).toBe('No table has the header "Total".');
  expect(matchColumns(top, ['ref', 'Total'], false).exactHeaders).toEqual(['ref', 'Total tax']);
});

test('a star in a header that is written down matches only a star', () => {
  const top = (header) => placeCells([head('Ref', header), row('a', '1')]);
  const { exactHeaders } = matchColumns(top('Net total*'), ['total'], false);
  expect(matchColumns(top('Net total*'), exactHeaders, true).blocks).toHaveLength(1);
  expect(matchColumns(top('Net total tax'), exactHeaders, true).kind).toBe('missing');
});

const grouped = [
  head('Id', 'City', 'Qty'),
  title('Oslo'),
  row('a', 'Oslo', '1'),
  row('a', 'Oslo', '1'),
  row('', '', '2'),
  title('Lima'),
  row('b', 'Lima', '5'),
  row('', '', '9'),
  row('Total', '', '14'),
];

test('the inferred `skip` reads the same rows again, and a bare row that is no sum stays', () => {
  const { rows, inferred } = read(grouped, ['Id', 'City', 'Qty']);
  expect(rows).toEqual(['a,Oslo,1', 'a,Oslo,1', 'b,Lima,5', ',,9']);
  expect(inferred).toEqual(['(sum)', 'Total']);
  expect(read(grouped, ['Id', 'City', 'Qty'], inferred).rows).toEqual(rows);
});

test('without inference, every possible total is kept and reported', () => {
  const { rows, doubtful } = read(grouped, ['Qty'], []);
  expect(rows).toEqual(['1', '1', '2', '5', '9', '14']);
  expect(doubtful).toBe(3);
});

test('a count shows that a list goes on only if it fits the rows shown and is not at its end', () => {
  const counts = ['1–10 of 35', '11 bis 20 von 1.035 Einträgen', '26-35 of 35', '1-5 of 35'];
  expect(counts.map((text) => countsMoreRows(text, 10))).toEqual([true, true, false, false]);
  const positions = ['Seite 1 von 4', '2 / 3', 'Page 4 of 4', '1 of 10 rows selected'];
  expect(positions.map(countsMorePages)).toEqual([true, true, false, false]);
});
