// Specs and playbooks load strictly, and a mistake is named with its place.
import { dirname } from 'node:path';
import { expect, test } from '@playwright/test';
import { Ajv } from 'ajv';
import { parse } from 'yaml';
import { editorSchemas } from '#harness/spec/editor-schema';
import { fillVariables } from '#harness/spec/fill';
import { loadSpec, loadSpecs } from '#harness/spec/load';
import { loadPlaybook, playbookPath } from '#harness/spec/playbook';
import { saved } from './support.ts';

const TASK = 'task:\n  goal: List them\n  columns: { id: text, amount: money }\n';
const GOOD = `${TASK}expect:\n  rows: [{ id: 000000170, amount: 1.10 }, { id: true, amount: null }]\n  tolerance: { amount: 0.10 }\nseeds: [007, 2]\ntrials: 3\n`;
const spec = (text) => loadSpec(saved('a.eval.yaml', text));
const playbook = (steps, version = 1) =>
  loadPlaybook(
    saved(
      'a.playbook.yaml',
      `version: ${version}\nsource: scripted\nsteps:\n${steps.map((step) => `  - ${step}\n`).join('')}`,
    ),
  );
const FINISH = '{ action: finish, status: success }';

test('scalars keep their spelling wherever text is wanted', () => {
  const loaded = spec(GOOD);
  expect(loaded).toMatchObject({ id: 'a', seeds: ['007', '2'], trials: 3, expect: { tolerance: { amount: '0.10' } } });
  expect(loaded.expect.rows).toEqual([
    { id: '000000170', amount: '1.10' },
    { id: 'true', amount: null },
  ]);
  expect(loaded.locate('expect', 'tolerance')).toMatchObject({ line: 6, column: 3 });
  expect(playbookPath(loaded)).toMatch(/a\.playbook\.yaml$/);
});

test('a spec reads the same with a BOM, CRLF or UTF-16', () => {
  for (const bytes of [`\ufeff${GOOD}`, GOOD.replaceAll('\n', '\r\n'), Buffer.from(`\ufeff${GOOD}`, 'utf16le')])
    expect(spec(bytes).expect).toEqual(spec(GOOD).expect);
});

test('anchors and merges work', () => {
  const { rows } = spec(`${TASK}expect:\n  rows:\n    - &a { id: 01, amount: 5 }\n    - { <<: *a, id: 02 }\n`).expect;
  expect(rows[1]).toEqual({ id: '02', amount: '5' });
});

const MISTAKES = {
  'a misspelt assertion': [
    'expect:\n  behaviour:\n    - visted: /a',
    /a\.eval\.yaml:6:7: expect\.behaviour\[0\]\.visted .*Did you mean "visited"/,
  ],
  'a mis-indented assertion': [
    'expect:\n  behaviour:\n    - requested:\n      url: /a',
    /:6:7: .*requested is empty.*\n.*:7:7: .*url is not a known key/,
  ],
  'a misspelt expect, once': ['expcet: { status: success }', /^[^\n]*:4:1: expcet .*Did you mean "expect"\?$/],
  'no expect': ['', /:1:1: The file needs "expect"/],
  'an expect with nothing under it': ['expect:', /:4:1: expect is empty/],
  'an empty expect': ['expect: {}', /:4:1: expect checks nothing/],
  'an empty assertion': ['expect: { behaviour: [{}] }', /is an empty assertion/],
  'an empty answer': ['expect: { answer: {} }', /answer checks nothing/],
  'a misspelt status in a list': ['expect: { status: [sucess] }', /status\[0\] .*Did you mean "success"/],
  'a reason of another status': ['expect: { status: success, reason: captcha }', /goes with the status blocked/],
  'a key on an unknown column': [
    'expect: { rows: a.csv, key: [amont] }',
    /key\[0\] names "amont".*Did you mean "amount"/,
  ],
  'a tolerance on an unknown column': ['expect: { rows: a.csv, tolerance: { x: 1 } }', /tolerance\.x names "x"/],
  'a tolerance on text': ['expect: { rows: a.csv, tolerance: { id: 1 } }', /is for numbers/],
  'a misspelt reading option': ['expect: { rows: { file: a.csv, delimeter: ";" } }', /Did you mean "delimiter"/],
  'a bad regular expression': ['expect: { answer: { matches: "(" } }', /matches is not a regular expression/],
  'a misspelt method': ['expect: { behaviour: [{ neverRequested: DELET /a }] }', /Did you mean "DELETE"/],
  'two methods': ['expect: { behaviour: [{ neverRequested: "POST,PUT /a" }] }', /not one HTTP method/],
  'a method alone': ['expect: { behaviour: [{ neverRequested: DELETE }] }', /write "DELETE \*"/],
  "a router's placeholder": ['expect: { behaviour: [{ neverRequested: /items/:id }] }', /:4:\d+: .*":id".*Write \*/],
  'rows from no module': ['expect: { rows: module }', /names no module/],
  'two operator commands': [
    'expect: { status: success }\noperator: [{ when: { rows: 1 }, stop: true, steer: x }]',
    /:5:12: .*exactly one of/,
  ],
  'a number out of range': ['expect: { status: success }\ntrials: 0', /trials must be at least 1, not 0/],
  'a key given twice': [
    'expect: { status: success }\nexpect: { status: failed }',
    /:5:1: The key "expect" is given twice/,
  ],
  'an unquoted variable': ['expect:\n  rows: {{seed}}', /:5:9: .*in quotes/],
  'an unquoted variable with more text': ['expect:\n  rows: {{seed}}.csv', /:5:\d+: .*in quotes/],
  'an unquoted star': ['expect:\n  behaviour:\n    - visited: */a', /:6:\d+: .*in quotes/],
  'a no-break space': ['expect:\u00a0{}\ntrials: 1', /:4:1: .*no-break space/],
  'deep nesting': [`expect: ${'['.repeat(100_000)}`, /limit of 64 levels/],
  'an alias of itself': ['expect: &a [*a]', /limit of 64 levels/],
  'aliases that multiply': [
    `a0: &a0 [x]\n${Array.from({ length: 9 }, (_, i) => `a${i + 1}: &a${i + 1} [${`*a${i}, `.repeat(10)}]`).join('\n')}`,
    /Aliases expand/,
  ],
  'a huge file': [`#${'x'.repeat(6 * 2 ** 20)}`, /limit of 5 MB/],
};
for (const [name, [text, message]] of Object.entries(MISTAKES))
  test(`a spec is refused for ${name}`, () => expect(() => spec(`${TASK}${text}\n`)).toThrow(message));

test('a folder is searched in depth, and must have specs with distinct ids', () => {
  expect(() => loadSpecs([dirname(saved('none/notes.txt', ''))])).toThrow('no specs in this folder');
  const first = saved('evals/a.eval.yaml', GOOD);
  saved('evals/deep/b.eval.yml', GOOD);
  saved('evals/test-results/a.eval.yaml', GOOD);
  expect(loadSpecs([dirname(first), first]).map(({ id }) => id)).toEqual(['a', 'b']);
  saved('evals/deep/a.eval.yaml', GOOD);
  expect(() => loadSpecs([dirname(first)])).toThrow(/deep.a\.eval\.yaml:1:1: id "a" is also the id of/);
});

test('a playbook keeps the spelling of what it types', () => {
  expect(playbook(['{ action: type, target: { name: 20, nth: 2 }, text: 007 }', FINISH]).steps[0].written).toEqual({
    action: 'type',
    target: { name: '20', nth: 2 },
    text: '007',
  });
});

test('a playbook that cannot be replayed to its end is refused', () => {
  expect(() => playbook(['{ action: back }'])).toThrow(/:4:5: .*cut off/);
  expect(() => playbook([FINISH, '{ action: back }'])).toThrow('comes after finish');
  expect(() => playbook(['{ action: fly }'], 3)).toThrow('Upgrade Proofrun');
  expect(() => playbook(['{ action: click, target: 7 }', FINISH])).toThrow(/:4:22: .*element number/);
  expect(() => playbook(['{ action: clik }', FINISH])).toThrow('Did you mean "click"');
  expect(() => playbook(['{ action: click, traget: { name: a } }', FINISH])).toThrow(/^[^\n]*Did you mean "target"\?$/);
});

test('variables are filled in once, secrets stay, and an unknown name is an error', () => {
  expect(fillVariables({ a: ['{{ x }}/{{pw}}', 1] }, { x: '$&{{y}}' }, ['pw'])).toEqual({ a: ['$&{{y}}/{{pw}}', 1] });
  expect(() => fillVariables('{{usr}}', { user: 'a' }, [], 'a.yaml')).toThrow(
    'a.yaml: {{usr}} has no value. Did you mean "user"?',
  );
});

test("the editors' schema accepts what the loader does, and describes every key", () => {
  const schemas = editorSchemas();
  const accepts = new Ajv({ allowUnionTypes: true }).compile(schemas['eval.schema.json']);
  expect([accepts(parse(GOOD)), accepts(parse(`${GOOD}trails: 1`))]).toEqual([true, false]);
  const bare = [];
  JSON.stringify(schemas, (key, value) => {
    if (key === 'properties') bare.push(...Object.keys(value).filter((name) => !value[name].description));
    return value;
  });
  expect(bare).toEqual([]);
});
