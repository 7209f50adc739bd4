// A workbook's cell is read as it is shown, or a warning or an error names it.
import { expect, test } from '@playwright/test';
import { strToU8, zipSync } from 'fflate';
import { loadTruth } from '#harness/spec/truth';
import { saved } from './support.ts';

const KIND = 'http://schemas.openxmlformats.org/officeDocument/2006/relationships';
const words = (text) => ({ type: 'inlineStr', xml: `<is><t>${text}</t></is>` });
const number = (value, format?) => ({ xml: `<v>${value}</v>`, format });

/** Loads one column of cells, which has its header in B2, beside a column that is not compared. */
async function load(type, cells, { book = '', after = '', link = '', beside = words('x') } = {}) {
  const all = [words('v'), ...cells];
  const cell = (at, style, { type: kind = 'n', xml }) => `<c r="${at}" s="${style}" t="${kind}">${xml}</c>`;
  const rows = all.map(
    (each, i) =>
      `<row r="${i + 2}" hidden="${each.hidden ?? 0}">${cell(`B${i + 2}`, i, each)}${beside ? cell(`C${i + 2}`, 0, beside) : ''}</row>`,
  );
  const codes = all.map(
    ({ format = 'General' }, i) => `<numFmt numFmtId="${164 + i}" formatCode="${format.replaceAll('"', '&quot;')}"/>`,
  );
  const files = {
    'xl/workbook.xml': `<workbook xmlns:r="${KIND}">${book}<sheets><sheet name="P&amp;L" r:id="a"/></sheets></workbook>`,
    'xl/_rels/workbook.xml.rels': `<Relationships><Relationship Id="a" Type="${KIND}/worksheet" Target="worksheets/a.xml"/><Relationship Id="s" Type="${KIND}/styles" Target="styles.xml"/></Relationships>`,
    'xl/styles.xml': `<styleSheet><numFmts>${codes.join('')}</numFmts><cellXfs>${all.map((_, i) => `<xf numFmtId="${164 + i}"/>`).join('')}</cellXfs></styleSheet>`,
    'xl/worksheets/a.xml': `<worksheet xmlns:r="${KIND}"><sheetData>${rows.join('')}</sheetData>${after}</worksheet>`,
    'xl/worksheets/_rels/a.xml.rels': `<Relationships><Relationship Id="l" Target="${link}"/></Relationships>`,
  };
  const bytes = zipSync(Object.fromEntries(Object.entries(files).map(([name, xml]) => [name, strToU8(xml)])));
  const truth = await loadTruth(saved('t.xlsx', bytes), {
    dir: '.',
    columns: { v: { type } },
    baseUrl: 'https://site.test/',
  });
  return { values: truth.rows.map(({ v }) => v), warnings: truth.warnings };
}

const SHOWN = {
  text: [
    [1.1, '0.00', '1.10'],
    [42, '"INV-"0000', 'INV-0042'],
    [0.395833333333333, 'h:mm', '9:30'],
    [1.25, '[h]:mm', '30:00'],
    [46082, 'mmm yyyy', 'Mar 2026'],
  ],
  money: [
    [-1234.5, '#,##0.00 [$€-407]', 'EUR -1234.50'],
    [1.234, '0.000 "€"', 'EUR 1.2340'],
    [-4, '"$"0.00;[Red]"$"0.00', 'USD -4.00'],
    [0, '"$"0.00;("$"0.00);"$"* "-"??', 'USD 0.00'],
    [3, '[$$-1009]0.00', 'CAD 3.00'],
  ],
  number: [
    [12345.678, '0.00E+00', '12345.678'],
    [1.5, '# ?/?', '1.5'],
    [1234567, '0.0,,"M"', '1234567'],
    [5, '0.0 "m2"', '5'],
  ],
  percent: [
    [0.075, '0.0%', '7.5'],
    [24, '0"%"', '24'],
  ],
  date: [
    [46085.99, 'dd/mm/yyyy', '2026-03-04'],
    [46082, 'mmm yyyy', '2026-03-01'],
  ],
};
for (const [type, cases] of Object.entries(SHOWN))
  test(`formatted numbers in a ${type} column`, async () => {
    expect(
      await load(
        type,
        cases.map(([value, format]) => number(value, format)),
      ),
    ).toEqual({ values: cases.map((each) => each[2]), warnings: [] });
  });

test('a figure that its format rounds is read as shown, with a warning', async () => {
  expect(await load('money', [number(19.999, '[$£-809]#,##0.00')])).toEqual({
    values: ['GBP 20.00'],
    warnings: [expect.stringMatching(/cell B3: "£20.00".*holds 19.999/)],
  });
  expect(await load('percent', [number(0.2456, '0%')])).toEqual({
    values: ['25'],
    warnings: [expect.stringContaining('holds 24.56%')],
  });
});

test('dates may count from 1904', async () => {
  const { values } = await load('text', [number(44623, 'd mmm yyyy'), number(1.25, '[h]:mm')], {
    book: '<workbookPr date1904="1"/>',
  });
  expect(values).toEqual(['4 Mar 2026', '30:00']);
});

test('a formula with no saved value is an error, in a column that is compared', async () => {
  const book = '<calcPr fullCalcOnLoad="1"/>';
  for (const cell of [{ xml: '<f>1+2</f><v/>' }, { xml: '<f>1+2</f><v>0</v>' }, { type: 'str', xml: '<f>A1</f>' }])
    await expect(load('number', [number(1), cell], { book, beside: null })).rejects.toThrow(
      'cell B4: the formula has no saved value',
    );
  const calculated = [{ type: 'str', xml: '<f>""</f><v></v>' }, { xml: '<f>1-1</f><v>0</v>' }];
  expect((await load('number', calculated, { beside: { xml: '<f>1+2</f>' } })).values).toEqual(['0']);
});

test('a url column reads the link behind words', async () => {
  const linked = {
    after: '<hyperlinks><hyperlink ref="B3:B4" r:id="l"/></hyperlinks>',
    link: 'https://b.test/?a=1&amp;b=2',
  };
  const formula = (address) => ({ type: 'str', xml: `<f>HYPERLINK(${address},"Open")</f><v>Open</v>` });
  expect(await load('url', [words('Open'), words('https://c.test/'), formula('"https://d.test/"')], linked)).toEqual({
    values: ['https://b.test/?a=1&b=2', 'https://c.test/', 'https://d.test/'],
    warnings: [expect.stringMatching(/cell B4.*links to/)],
  });
  expect((await load('text', [words('Open')], linked)).values).toEqual(['Open']);
  await expect(load('url', [formula('"https://d.test/"&amp;A1')])).rejects.toThrow('cell B3: a formula makes the link');
});

test('a merged cell counts in each of its rows, and a hidden row is warned of', async () => {
  const after = '<mergeCells><mergeCell ref="B3:B4"/></mergeCells>';
  expect(await load('text', [words('A'), { xml: '' }, { ...words('B'), hidden: 1 }], { after })).toEqual({
    values: ['A', 'A', 'B'],
    warnings: [expect.stringContaining('row 5: hidden rows')],
  });
});
