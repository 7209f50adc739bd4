// A workbook's cell is read as it is shown, or a warning or an error names it.
import { expect, test } from '@playwright/test';
import { strToU8, zipSync } from 'fflate';
import { loadTruth } from '#harness/truth/load';
import { saved } from './support.ts';

const KIND = 'http://schemas.openxmlformats.org/officeDocument/2006/relationships';
const words = (text) => ({ type: 'inlineStr', xml: `<is><t>${text}</t></is>` });
const SHEET = 'xl/worksheets/a.xml';
const number = (value, format?) => ({ xml: `<v>${value}</v>`, format });

/** Loads one column of cells, which has its header in B2, beside a column that is not compared. */
async function load(
  type,
  cells,
  { book = '', after = '', link = '', beside = words('x'), edit = (_files) => {} } = {},
) {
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
    [SHEET]: `<worksheet xmlns:r="${KIND}"><sheetData>${rows.join('')}</sheetData>${after}</worksheet>`,
    'xl/worksheets/_rels/a.xml.rels': `<Relationships><Relationship Id="l" Target="${link}"/></Relationships>`,
  };
  edit(files);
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
    [46085.9999999884, 'dd/mm/yyyy', '2026-03-04'],
    [46082, 'mmm yyyy', '2026-03-01'],
    [1, 'dd/mm/yyyy', '1900-01-01'],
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

const replacing = (path, pattern, text) => (files) => (files[path] = files[path].replace(pattern, text));

test('the count of days follows the workbook that holds it', async () => {
  const day = async (value, book) => (await load('date', [number(value, 'dd/mm/yyyy')], { book })).values[0];
  expect(await day(44623, '<workbookPr date1904="true"/>')).toBe('2026-03-04');
  expect(await day(46085, '<workbookPr date1904="false"/>')).toBe('2026-03-04');
  expect(await day(-1402, '<workbookPr date1904="1"/>')).toBe('1900-02-28');
  expect(await day(2, '<fileVersion appName="Calc"/>')).toBe('1900-01-01');
});

test('a built-in Asian date format is a date', async () => {
  const edit = replacing('xl/styles.xml', '<xf numFmtId="165"', '<xf numFmtId="58"');
  expect((await load('text', [number(46085)], { edit })).values).toEqual(['2026-03-04']);
});

test('an ISO date is the same day in every time zone', async () => {
  const iso = (text, format?) => ({ type: 'd', xml: `<v>${text}</v>`, format });
  const cells = [iso('2026-03-04T00:00:00'), iso('2026-03-04T23:30:00', 'd mmm yyyy h:mm'), iso('1900-01-01')];
  const ownZone = process.env.TZ;
  try {
    for (const zone of ['Asia/Tokyo', 'America/Los_Angeles']) {
      process.env.TZ = zone;
      const { values } = await load('date', cells, { book: '<workbookPr date1904="1"/>' });
      expect(values).toEqual(['2026-03-04', '2026-03-04', '1900-01-01']);
    }
  } finally {
    if (ownZone === undefined) delete process.env.TZ;
    else process.env.TZ = ownZone;
  }
  expect((await load('text', [iso('09:30:00', 'h:mm')])).values).toEqual(['9:30']);
});

test('a sheet that holds only a chart is passed over', async () => {
  function edit(files) {
    const chart = `<Relationship Id="c" Type="${KIND}/chartsheet" Target="chartsheets/c.xml"/>`;
    replacing('xl/workbook.xml', '<sheets>', '$&<sheet name="Chart" r:id="c"/>')(files);
    replacing('xl/_rels/workbook.xml.rels', '<Relationships>', `$&${chart}`)(files);
    files['xl/chartsheets/c.xml'] = '<chartsheet/>';
  }
  expect((await load('text', [words('A')], { edit })).values).toEqual(['A']);
});

test('a link formula that is filled down counts in each cell', async () => {
  const cells = ['<f t="shared" ref="B3:B4" si="0">HYPERLINK("https://d.test/","Open")</f>', '<f t="shared" si="0"/>'];
  const filled = cells.map((formula) => ({ type: 'str', xml: `${formula}<v>Open</v>` }));
  expect((await load('url', filled)).values).toEqual(['https://d.test/', 'https://d.test/']);
});

test('rows and cells that do not give their place follow the one before', async () => {
  const cells = [number(7, '000'), { xml: '' }, { ...number(8, '0.0'), hidden: 1 }];
  expect(await load('text', cells, { edit: replacing(SHEET, / r="[A-Z]?[^2]"| r="[BC]2"/g, '') })).toEqual({
    values: ['007', null, '8.0'],
    warnings: [expect.stringContaining('row 5: hidden rows'), expect.stringMatching(/row 4.*holds no value/)],
  });
});

test('XML reads the same however it is spelled', async () => {
  const rich = '<is><r><t>A &amp; </t></r><r><t><![CDATA[<B>]]>_x0043_</t></r><rPh><t>reading</t></rPh></is>';
  const cells = [{ type: 'inlineStr', xml: rich }, number('<!-- <v>9</v> -->7', '000'), { type: 'b', xml: '<v>1</v>' }];
  const edit = (files) => (files[SHEET] = files[SHEET].replace(/(<\/?)(?=[a-z])(?!v>9)/g, '$1x:').replaceAll('"', "'"));
  expect((await load('text', cells, { edit })).values).toEqual(['A & <B>C', '007', 'TRUE']);
});

test('a damaged sheet is refused, with the place', async () => {
  for (const cell of [number('seven'), { type: 's', xml: '<v>3</v>' }, { type: 'd', xml: '<v>4 March</v>' }])
    await expect(load('text', [cell])).rejects.toThrow('a.xml: cell B3 is not valid');
  const damaged = (pattern, text) => load('text', [words('A')], { edit: replacing(SHEET, pattern, text) });
  await expect(damaged('r="C3"', 'r="B3"')).rejects.toThrow('cell B3 is not valid');
  await expect(damaged('</sheetData></worksheet>', '')).rejects.toThrow(/a\.xml:1:\d+: unclosed tag/);
  await expect(damaged('r="C3"', 'r="XFD1048576"')).rejects.toThrow('more cells than the limit');
});
