// Ground truth as people save it reads the same as a clean file, or is refused with the cause.
import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from '@playwright/test';
import { strToU8, zipSync } from 'fflate';
import { loadAnswer, loadTruth } from '#harness/truth/load';
import { saved } from './support.ts';

const COLUMNS = { id: { type: 'text' }, due_date: { type: 'date' }, amount: { type: 'money' } };
const CLEAN = 'id,due_date,amount\n007,2026-03-04,EUR 1234.50\nZoë,2026-03-25,EUR -5.00\n';
const ROWS = [
  { id: '007', due_date: '2026-03-04', amount: 'EUR 1234.50' },
  { id: 'Zoë', due_date: '2026-03-25', amount: 'EUR -5.00' },
];
const load = (contents, { name = 't.csv', columns = COLUMNS, ...options } = {}) =>
  loadTruth({ file: saved(name, contents), ...options }, { dir: '.', columns });

const SAVED = {
  'with a BOM and CRLF': [`\ufeff${CLEAN.replaceAll('\n', '\r\n')}`],
  'as UTF-16 with tabs': [Buffer.from(`\ufeff${CLEAN.replaceAll(',', '\t')}`, 'utf16le'), { name: 't.txt' }],
  'in a declared encoding': [Buffer.from(CLEAN, 'utf16le'), { encoding: 'utf-16le' }],
  'as Windows-1252': [Buffer.from(CLEAN.replaceAll('EUR ', '\x80'), 'latin1')],
  'by a German Excel': ['sep=;\nid;due_date;amount\n007;04.03.2026;1.234,50\u00a0€\nZoë;25.03.2026;(5,00 €)\n'],
  'with a title, blank rows and its header repeated': [
    `Invoices "Q1"\n,,\n${CLEAN.replace('\nZ', '\n\n,,\nid,due_date,amount\nZ')}`,
  ],
  'with headers in another case and order, and more columns': [
    'Note,AMOUNT, Due Date ,ID\nx, "€1,234.50",4 Mar 2026,="007"\ny,-€5,3/25/2026,Zoë',
  ],
  'with a header mapping': [CLEAN.replace('id', 'Invoice no.'), { headers: { id: 'Invoice no.' } }],
  'with a declared delimiter': [CLEAN.replaceAll(',', '^'), { delimiter: '^' }],
  'as JSON': [JSON.stringify({ rows: ROWS.map((row) => ({ ...row, more: [{}] })) }), { name: 't.json' }],
  'as JSON lines': [ROWS.map((row) => JSON.stringify(row)).join('\n'), { name: 't.jsonl' }],
  'as YAML': [
    '- { id: 007, due_date: 2026-03-04, amount: EUR 1234.5 }\n- { id: Zoë, due_date: 2026-03-25, amount: -5 EUR }',
    { name: 't.yaml' },
  ],
};
for (const [how, [contents, options]] of Object.entries(SAVED))
  test(`a file saved ${how} reads as the clean one`, async () => {
    expect(await load(contents, options)).toEqual({ rows: ROWS, columns: Object.keys(COLUMNS), warnings: [] });
  });

const REFUSED = {
  'an ambiguous date': [
    'id,due_date,amount\n"a\nb",2026-01-01,1\nc,03/04/2026,1',
    /t\.csv:4, column "due_date": "03\/04\/2026" could be .*set order in expect\.rows/,
  ],
  'an ambiguous number': ['id;due_date;amount\na;2026-01-01;1.234', /t\.csv:2, column "amount": .*set decimal/],
  'an undeclared encoding': [Buffer.from(CLEAN, 'utf16le'), /t\.csv:1: .*give its encoding/],
  'a header by another name': [CLEAN.replace('amount', 'Total'), /no column is headed "amount".*"Total".*headers:/],
  'a header given twice': ['id,due_date,amount,amount\n', /two columns are headed "amount"/],
  'an unquoted comma': ['id,due_date,amount\na,2026-01-01,1,234.50', /t\.csv:2: this row has 4 cells/],
  'a cut-off row': [`${CLEAN}x,2026`, /t\.csv:4: this row has 2 cells/],
  'an open quote': [`${CLEAN}"x,2026\n`, /t\.csv:4: a double quote/],
  'no content': ['', /no header row/],
  'broken JSON': ['[{"id": 1,\n}]', /t\.json:2: this is not JSON/, { name: 't.json' }],
  'a broken workbook': [CLEAN, /cannot be read as a workbook/, { name: 't.xlsx' }],
  'too many cells': [','.repeat(10_000_001), /limit of 10000000/],
};
for (const [what, [contents, message, options]] of Object.entries(REFUSED))
  test(`a file is refused for ${what}`, () => expect(load(contents, options)).rejects.toThrow(message));

test('reading options settle what is ambiguous, and leave columns out', async () => {
  const text = 'id;due_date;amount\na;03/04/2026;1.234';
  expect((await load(text, { order: 'dmy', decimal: ',', ignore: ['id'] })).rows).toEqual([
    { due_date: '2026-04-03', amount: '1234.00' },
  ]);
  expect((await load(text, { order: 'mdy', decimal: '.' })).rows).toEqual([
    { id: 'a', due_date: '2026-03-04', amount: '1.234' },
  ]);
});

test("a file's own cells outweigh the order that the page uses", async () => {
  const { rows } = await load('d\n03/04/2026\n03/25/2026', { columns: { d: { type: 'date', order: 'dmy' } } });
  expect(rows[0].d).toBe('2026-03-04');
});

test('numbers in JSON and from a module keep every digit, and follow no decimal mark', async () => {
  const columns = { id: { type: 'text' }, n: { type: 'number', decimal: ',' } };
  const [row] = (await load('[{"id": 12345678901234567890, "n": 1.234}]', { name: 't.json', columns })).rows;
  expect([row.id, Number(row.n)]).toEqual(['12345678901234567890', 1.234]);
  const { rows } = await loadTruth([{ id: 7, due_date: new Date('2026-03-04'), amount: 5 }], {
    dir: '.',
    columns: COLUMNS,
  });
  expect(rows).toEqual([{ id: '7', due_date: '2026-03-04', amount: '5.00' }]);
});

test('damage by a spreadsheet, and a column that is left out, are warned of', async () => {
  const { rows, warnings } = await load('id,due_date\n007,46085\n12,2026-01-01\n1.2E+15,2026-01-01');
  expect(rows[0].due_date).toBe('2026-03-04');
  for (const sign of [/"amount", so it is not compared/, /:2.*serial number/, /:3.*leading zeros/, /:4.*rounded/])
    expect(warnings.join('\n')).toMatch(sign);
});

test('a row that holds no value once it is typed is warned of', async () => {
  const { warnings } = await load('id,due_date,amount,note\n,,,in dollars\n1,2026-01-01,$5,');
  expect(warnings.join('\n')).toMatch(/:2.*holds no value/);
});

test('in a file that is being graded, a bad cell is marked and a guarded formula is text again', async () => {
  const [row] = await loadAnswer(saved('a.csv', "id,due_date,amount\n'=1+1,soon,-500"), { dir: '.', columns: COLUMNS });
  expect(row).toMatchObject({
    id: { value: '=1+1' },
    due_date: { invalid: expect.stringContaining('soon') },
    amount: { value: '-500.00' },
  });
});

function workbook(sheets) {
  const cell = (value, at) =>
    typeof value === 'string'
      ? `<c r="${at}" t="inlineStr"><is><t>${value}</t></is></c>`
      : `<c r="${at}" s="${value[1]}"><v>${value[0]}</v></c>`;
  const sheet = (rows) =>
    rows
      .map((row, r) => `<row r="${r + 1}">${row.map((value, c) => cell(value, 'ABCD'[c] + (r + 1))).join('')}</row>`)
      .join('');
  const names = Object.keys(sheets);
  const kind = 'http://schemas.openxmlformats.org/officeDocument/2006/relationships';
  const files = {
    'xl/workbook.xml': `<workbook xmlns:r="${kind}"><sheets>${names.map((name) => `<sheet name="${name}" r:id="${name}"/>`).join('')}</sheets></workbook>`,
    'xl/_rels/workbook.xml.rels': `<Relationships>${names.map((name) => `<Relationship Id="${name}" Type="${kind}/worksheet" Target="worksheets/${name}.xml"/>`).join('')}<Relationship Id="s" Type="${kind}/styles" Target="styles.xml"/></Relationships>`,
    'xl/styles.xml':
      '<styleSheet><numFmts><numFmt numFmtId="164" formatCode="000"/></numFmts><cellXfs><xf numFmtId="0"/><xf numFmtId="14"/><xf numFmtId="10"/><xf numFmtId="164"/></cellXfs></styleSheet>',
    ...Object.fromEntries(
      names.map((name) => [
        `xl/worksheets/${name}.xml`,
        `<worksheet><sheetData>${sheet(sheets[name])}</sheetData></worksheet>`,
      ]),
    ),
  };
  return zipSync(Object.fromEntries(Object.entries(files).map(([name, xml]) => [name, strToU8(xml)])));
}

test('a workbook is read as its cells are shown, from the sheet that has the columns', async () => {
  const options = { name: 't.xlsx', columns: { ...COLUMNS, share: { type: 'percent' } } };
  const data = (id) => [
    ['Title'],
    ['id', 'due_date', 'amount', 'share'],
    [
      [id, 3],
      [46085, 1],
      ['0.30000000000000004', 0],
      [0.245, 2],
    ],
  ];
  const { rows } = await load(workbook({ Notes: [['Hello']], Data: data(7) }), options);
  expect(rows).toEqual([{ id: '007', due_date: '2026-03-04', amount: '0.30', share: '24.5' }]);
  const two = workbook({ Old: data(1), New: data(2) });
  await expect(load(two, options)).rejects.toThrow('set sheet to one of "Old", "New"');
  expect((await load(two, { ...options, sheet: 'New' })).rows[0].id).toBe('002');
});

test('every pair in csv-spectrum reads rightly', async () => {
  test.skip(!process.env.OUTSIDE_DATA, 'Needs OUTSIDE_DATA.');
  const dir = join(process.env.OUTSIDE_DATA, 'csv-spectrum');
  const files = readdirSync(dir).filter((name) => name.endsWith('.csv'));
  expect(files.length).toBeGreaterThan(10);
  for (const file of files) {
    const expected = JSON.parse(readFileSync(join(dir, file.replace('.csv', '.json')), 'utf8'));
    const columns = Object.fromEntries(Object.keys(expected[0]).map((name) => [name, { type: 'text' }]));
    const rows = await loadAnswer(file, { dir, columns });
    expect(
      rows.map((row) => Object.fromEntries(Object.entries(row).map(([name, { raw }]) => [name, raw]))),
      file,
    ).toEqual(expected);
  }
});
