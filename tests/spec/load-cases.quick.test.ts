// A spec's cases: where they come from, what they are called, and what is refused.
import { dirname, join } from 'node:path';
import { expect, test } from '@playwright/test';
import { strToU8, zipSync } from 'fflate';
import { casesOf, firstCase } from '#harness/cases/case';
import { loadEvals } from '#harness/playwright/load-evals';
import { fillVariables } from '#harness/spec/fill';
import { loadSpec } from '#harness/spec/load';
import { saved } from './support.ts';

const BODY = `task: { goal: 'Order for {{customer}}.' }\nexpect: { answer: { contains: '{{total}}' } }\n`;
const specFile = (cases, more = '') => saved('orders.eval.yaml', `${BODY}cases: ${cases}\n${more}`);
const rows = (cases, more?) => casesOf(loadSpec(specFile(cases, more))).map(({ id, vars }) => ({ id, vars }));
function rowsIn(name, contents, more?) {
  saved(name, contents);
  return rows(name, more);
}

function workbook(lines) {
  const kind = 'http://schemas.openxmlformats.org/officeDocument/2006/relationships';
  const cell = (row) => (text, at) => `<c r="${'ABC'[at]}${row}" t="inlineStr"><is><t>${text}</t></is></c>`;
  const sheet = lines.map((line, at) => `<row r="${at + 1}">${line.map(cell(at + 1)).join('')}</row>`).join('');
  return zipSync({
    'xl/workbook.xml': strToU8(`<workbook xmlns:r="${kind}"><sheets><sheet name="S" r:id="a"/></sheets></workbook>`),
    'xl/_rels/workbook.xml.rels': strToU8(
      `<Relationships><Relationship Id="a" Type="${kind}/worksheet" Target="worksheets/a.xml"/></Relationships>`,
    ),
    'xl/worksheets/a.xml': strToU8(`<worksheet><sheetData>${sheet}</sheetData></worksheet>`),
  });
}

const HEAD = ['id', 'customer', 'total'];
const ROW = { id: '007', vars: { id: '007', customer: 'Café, Inc', total: '1.10' } };

for (const [name, contents] of Object.entries({
  'plain.csv': 'id,customer,total\n007,"Café, Inc",1.10\n',
  'excel.csv': '\ufeffOrders;;\r\n\r\nID;Customer;Total\r\n007; Café, Inc ;1.10\r\n;;\r\n',
  'list.json': '[{ "id": "007", "customer": "Café, Inc", "total": 1.10 }]',
  'list.yaml': '- { id: 007, customer: "Café, Inc", total: 1.10 }',
  'book.xlsx': workbook([HEAD, Object.values(ROW.vars)]),
}))
  test(`the cases in ${name} keep their values as written`, () => {
    expect(rowsIn(name, contents)).toMatchObject([ROW]);
  });

test('an inline list keeps its values as written, and rows with no id are numbered', () => {
  expect(rows('[{ customer: 007, total: 1.10 }, { customer: no, total: 2, note: null }]')).toEqual([
    { id: '1', vars: { customer: '007', total: '1.10', note: '' } },
    { id: '2', vars: { customer: 'no', total: '2', note: '' } },
  ]);
});

test('a list or an object in a case is JSON', () => {
  const [{ vars }] = rowsIn('a.json', '[{ "customer": { "ids": [1, "2"] }, "total": 3 }]');
  expect(vars.customer).toBe('{"ids":[1,"2"]}');
});

for (const [fault, name, contents, message] of [
  ['a missing column', 'a.csv', 'customer,totl\nA,1', /a\.csv:1: there is no column "total".*totl/],
  ['a missing key', 'a.yaml', '- { customer: A, total: 1 }\n- { customer: B }', /a\.yaml:2: this case has no "total"/],
  ['a repeated id', 'a.csv', 'id,customer,total\nx,A,1\n\nx,B,2', /a\.csv:4: the id "x" is also at .*a\.csv:2/],
  ['a blank id', 'a.csv', 'id,customer,total\n,A,1', /a\.csv:2: this case has no id/],
  ['an empty file', 'a.csv', '', /a\.csv: .*(no cases|empty)/],
  ['headers alone', 'a.csv', 'customer,total\n', /a\.csv: there are no cases/],
  ['a row of totals', 'a.csv', 'id,customer,total\nx,A,1\nTotal,,1', /a\.csv:3: this looks like a row of totals/],
  ['a short row', 'a.csv', 'customer,total\nA', /a\.csv:2: this row has 1 cell/],
  ['a check that an empty cell would void', 'a.csv', 'customer,total\nA,', /a\.csv:2: with "total" empty, expect/],
  ['a column named as a built-in variable', 'a.csv', 'customer,total,trialId\nA,1,x', /a\.csv:1: {{trialId}} already/],
  ['a workbook with no cases', 'a.xlsx', workbook([HEAD]), /a\.xlsx, sheet "S": there are no cases/],
])
  test(`${String(fault)} is an error with its place`, () => {
    expect(() => rowsIn(name, contents)).toThrow(message);
  });

test('a case cannot have a secret typed', () => {
  const task = { goal: '{{note}}', secrets: { pin: { env: 'PIN' } } };
  const spec = { task, expect: { status: 'success' }, cases: [{ note: 'a {{pin}}' }] };
  expect(() => casesOf(loadSpec(saved('a.eval.yaml', JSON.stringify(spec))))).toThrow('would be typed as the secret');
});

test('a case is picked by its id, and an unknown id is refused', () => {
  const spec = loadSpec(specFile('[{ id: a, customer: A, total: 1 }, { id: b, customer: B, total: 2 }]'));
  expect(firstCase(spec, 'b').vars.customer).toBe('B');
  expect(() => firstCase(spec, 'nothing')).toThrow('has no case "nothing". Its cases are: a, b.');
});

test('every case gets its trials, each with the next seed', () => {
  const file = specFile('[{ customer: A, total: 1 }, { customer: B, total: 2 }]', 'seeds: [x, y]');
  expect(loadEvals(file).map(({ title }) => title)).toEqual([
    'orders › case 1 › trial 1 of 2 (seed x)',
    'orders › case 2 › trial 1 of 2 (seed x)',
    'orders › case 1 › trial 2 of 2 (seed y)',
    'orders › case 2 › trial 2 of 2 (seed y)',
  ]);
  expect(loadEvals(file, { trials: 1 }).map(({ title }) => title)).toEqual(['orders › case 1', 'orders › case 2']);
});

test('a spec that does not load is a failing test with its tags, beside the others', async () => {
  saved('bad.eval.yaml', 'tags: [smoke]\ntask: { goal: [ }');
  const [bad, good] = loadEvals(join(dirname(specFile('[{ customer: A, total: 1 }]'))));
  expect(bad).toMatchObject({ title: expect.stringMatching(/^bad › .* does not load/), details: { tag: ['@smoke'] } });
  await expect(bad.run()).rejects.toThrow(/bad\.eval\.yaml:2/);
  expect(good.title).toBe('orders › case 1');
});

test('doubled braces are text, and so are the braces in a value', () => {
  const vars = { name: '{{other}}', other: 'x', 'Unit price': '5' };
  expect(fillVariables('Dear {{{{name}}}}, {{name}} {{Unit price}} {{#each}} {"a":{"b":{{other}}}}', vars)).toBe(
    'Dear {{name}}, {{other}} 5 {{#each}} {"a":{"b":x}}',
  );
  expect(() => fillVariables('{{{{pin}}}}', {}, ['pin'])).toThrow('the secret would be typed');
});
