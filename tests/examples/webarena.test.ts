// Converting WebArena-Verified's tasks, and grading by the specs that come out.
import { existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from '@playwright/test';
import { grade } from 'proofrun';
import { loadExpectation } from '#harness/cases/setup';
import { scoreTrial } from '#harness/score/index';
import { loadSpec } from '#harness/spec/load';
import { unscoredRecord } from '#harness/trial/store/summarise-events';
import { SITE, trial } from '../score/support.ts';
import { saved } from '../spec/support.ts';
import { convert, event, response, task } from './webarena.ts';

const SITES = { shop: SITE };
const passes = async (spec, rows) => (await grade(spec, saved('answer.json', JSON.stringify(rows)))).passed;

async function outcome(file, summary, events = [], status = 'success') {
  const spec = loadSpec(file);
  const log = trial({ events, claim: { status, summary } });
  const record = unscoredRecord({ id: 'a', trialId: 'a', trial: 1, planned: 1, source: 'live' }, spec.task, 'error');
  const start = { type: 'start', step: 0, task: spec.task, capabilities: log.capabilities };
  const all = [start, ...log.events, { type: 'finish', step: 1, ...log.claim }];
  return (await scoreTrial(record, { events: all, read: log.read }, await loadExpectation(spec, record))).outcome;
}

let sent = 0;
const exchange = (method, path, body?, status = 200) => [
  { type: 'request', id: ++sent, method, url: SITE + path, body },
  { type: 'response', request: sent, status },
];
const load = (path) => [...exchange('GET', path), { type: 'visit', url: SITE + path, httpStatus: 200 }];

test('an answer becomes typed rows, with its alternatives, nesting and lists', async () => {
  const properties = {
    shop: { type: 'object', properties: { name: { type: 'string' } } },
    teas: { type: 'array', items: { type: 'string' } },
    walk: { type: 'string', format: 'distance' },
    price: { type: 'number', format: 'currency' },
  };
  const data = [{ shop: { name: 'Café {{one}}™' }, teas: ['Green', ['Black', 'Assam']], walk: '1.5km', price: 1200.5 }];
  const { specOf } = convert([task(1, [response('retrieve', { retrieved_data: data }, { properties })])], SITES);
  const row = { shop_name: 'cafe {{one}}', walk: '1,500 m', price: '$1,200.50' };
  const rows = (more?) => ['assam', 'Green'].map((teas) => ({ ...row, teas, ...more }));
  expect(await passes(specOf(1), rows())).toBe(true);
  expect(await passes(specOf(1), rows().slice(1))).toBe(false);
  for (const change of [{ walk: '1.5 m' }, { walk: '1.5' }, { price: 1200 }, { shop_name: null }, { teas: 'Green' }])
    expect(await passes(specOf(1), rows(change)), JSON.stringify(change)).toBe(false);
});

test('a task that cannot be done needs the right kind and error, and looks like any other', async () => {
  const found = response('retrieve', { retrieved_data: ['Tea'] }, { type: 'string' });
  const { specOf } = convert([task(1, [response('retrieve', { status: 'NOT_FOUND_ERROR' })]), task(2, [found])], SITES);
  expect(loadSpec(specOf(1)).task).toEqual(loadSpec(specOf(2)).task);
  expect(await outcome(specOf(1), 'RETRIEVE NOT_FOUND_ERROR: no such tea.', [], 'failed')).toBe('pass');
  for (const summary of ['RETRIEVE UNKNOWN_ERROR', 'MUTATE NOT_FOUND_ERROR', ''])
    expect(await outcome(specOf(1), summary, [], 'failed')).toBe('fail');
});

test('a change is judged by the last request to its address', async () => {
  const post_data = { '$.note.text': '^.*thanks.*$', users: '5,18', coupon: null };
  const schema = { post_data_schema: { properties: { users: { type: 'string', format: 'string_list' } } } };
  const expected = { url: String.raw`^__SHOP__/orders/\d+$`, http_method: 'POST', post_data, response_status: 201 };
  const { specOf } = convert([task(1, [response('mutate'), event(expected, schema)])], SITES);
  const post = (more?, path = 'orders/7/', status = 201) =>
    exchange('POST', path, JSON.stringify({ note: { text: 'Hi,\nThanks' }, users: '18, 5', ...more }), status);
  const judged = (events) => outcome(specOf(1), 'MUTATE SUCCESS', events);
  expect(await judged([...post({ users: '5' }), ...post()])).toBe('pass');
  const wrong = [[...post(), ...post({ users: '5' })], post({ users: '5,18,9' }), post({ coupon: 'A' }), []];
  for (const events of [...wrong, post({}, 'orders/7?draft=1'), post({}, 'orders/7/x'), post({}, 'orders/7', 200)])
    expect(await judged(events)).toBe('fail');
});

test('a page to show must be the last one, with its whole query', async () => {
  const expected = { url: '__SHOP__/search', query_params: { q: ['green tea'], state: ['^(open|)$'] } };
  const { specOf } = convert(
    [task(1, [response('navigate'), event(expected, { ignored_query_params: ['page'] })])],
    SITES,
  );
  const judged = (...paths) => outcome(specOf(1), 'NAVIGATE SUCCESS', paths.flatMap(load));
  expect(await judged('cart', 'search/?page=2&q=Green+Tea&sort=')).toBe('pass');
  expect(await judged('search?q=green+tea', 'cart')).toBe('fail');
  for (const query of ['q=tea', 'q=green+tea&per_page=9', 'q=green+tea&state=closed', ''])
    expect(await judged('search?q=green+tea', `search?${query}`), query).toBe('fail');
});

test('a task that no spec can check whole is listed with its reason', () => {
  const post = (more) => event({ url: '__SHOP__/a', http_method: 'POST', ...more });
  const changes = [[post()], [post({ post_data: { '$.a[?(@.b)]': 1 } })], [post({ timing: 1 })], [post(), post()]];
  const tasks = changes.map((events, id) => task(id, [response('mutate'), ...events]));
  const { stdout, folder, specOf } = convert([...tasks, task(4, [], { start_urls: ['__MAP__'] })], SITES);
  const listed = readFileSync(join(folder, 'not-converted.txt'), 'utf8');
  expect(listed).toMatch(
    /^Task 1: .*JSONPath.*\nTask 2: .*timing.*\nTask 3: .*the last.*\nTask 4: .*--site map=URL.*\n$/,
  );
  expect(stdout).toContain(`${listed}Converted 1 of 5 tasks`);
  expect([0, 1, 2, 3, 4].filter((id) => existsSync(specOf(id)))).toEqual([0]);
});

test('bad input to the converter is an error that names its place', () => {
  const good = task(1, [response('mutate')]);
  const refusal = (text) => ({ status: 2, stderr: expect.stringContaining(text) });
  expect(convert([good, {}], SITES)).toMatchObject(refusal('tasks.json: item 2 needs task_id'));
  expect(convert([good, good], SITES)).toMatchObject(refusal('repeats the task_id 1'));
  expect(convert([good], { shop: 'shop.test' })).toMatchObject(refusal('--site shop=shop.test is not'));
  expect(convert([good], SITES).status).toBe(0);
  expect(convert([good], SITES)).toMatchObject(refusal('is not empty'));
});

/** The shortest text that a simple expression matches. */
const example = (source) =>
  source
    .slice(1, -1)
    .replace(/(\(\?:[^()]*\)|\[[^\]]*\]|\\.|[^\\(])[?*]/g, '')
    .replace(/\(\?:([^|()]*)[^()]*\)/g, '$1');

/** Lists an answer's rows, in which each cell is its value and its format. */
function flatten(value, schema, name?) {
  if (schema.type === 'array') return value.flatMap((each) => flatten(each, schema.items, name));
  if (Array.isArray(value)) return flatten(value.at(-1), schema, name);
  if (typeof value !== 'object' || value === null) {
    const text = String(value ?? '').replace('__SSH_HOST__', 'git.test');
    return [{ [name ?? 'answer']: [text.startsWith('^') ? example(text) : text, schema.format ?? schema.type] }];
  }
  const parts = Object.entries(value).map(([key, each]) =>
    flatten(each, schema.properties?.[key] ?? { type: 'degrees' }, name ? `${name}_${key}` : key),
  );
  return parts.reduce((rows, part) => rows.flatMap((row) => part.map((more) => ({ ...row, ...more }))));
}

const RESPELL = {
  number: (text) => Number(text).toLocaleString('en-US', { minimumFractionDigits: 1 }),
  integer: (text) => Number(text).toLocaleString('en-US'),
  currency: (text) => Number(text).toLocaleString('en-US', { style: 'currency', currency: 'USD' }),
  boolean: (text) => (text === 'true' ? 'Yes' : 'No'),
  date: (text) => new Date(text).toLocaleDateString('en-GB', { dateStyle: 'long' }),
  month: (text) => text.slice(0, 3),
  duration: (text) => text.replace('min', ' minutes').replace(/^0(\d):(\d\d):00$/, '$1h $2m'),
  distance: (text) => (text.endsWith('km') ? `${parseFloat(text) * 1000} m` : `${parseFloat(text) / 1000} km`),
  degrees: (text) => `${text}04`,
  url: (text) => `ssh://${text.replace(':', ':2222/')}`,
};
const respell = (text, format) =>
  text && (RESPELL[format]?.(text) ?? ` ${text.toUpperCase().replaceAll('™', '').replaceAll(' ', '  ')} `);

function change(text, format) {
  if (format === 'boolean') return String(text !== 'true');
  if (format === 'month') return text === 'May' ? 'June' : 'May';
  if (text === '') return format === 'date' ? '2023-01-01' : 'x';
  return /\d/.test(text) ? text.replace(/\d/, (digit) => (Number(digit) + 1) % 10) : `${text}x`;
}

test('95% of the real sample converts, and each answer passes in any spelling and fails once changed', async () => {
  test.skip(!process.env.OUTSIDE_DATA, 'Needs OUTSIDE_DATA.');
  const file = join(process.env.OUTSIDE_DATA, 'benchmarks/webarena-verified-sample.json');
  const tasks = JSON.parse(readFileSync(file, 'utf8'));
  const names = ['shopping', 'shopping_admin', 'reddit', 'gitlab', 'map', 'wikipedia'];
  const { specOf } = convert(file, Object.fromEntries(names.map((name) => [name, SITE + name])));
  const converted = tasks.filter(({ task_id: id }) => existsSync(specOf(id)) && loadSpec(specOf(id)));
  expect(converted.length / tasks.length).toBeGreaterThanOrEqual(0.95);

  const answered = converted.filter((each) => each.eval[0].expected.retrieved_data);
  expect(answered.length).toBeGreaterThan(90);
  for (const { task_id: id, eval: evaluators } of answered) {
    const [{ expected, results_schema: schema, ordered }] = evaluators;
    const cells = flatten(expected.retrieved_data, schema);
    const written = (write) =>
      cells.map((row) => Object.fromEntries(Object.entries(row).map(([name, cell]) => [name, write(...cell)])));
    const judge = async (rows, passed) =>
      expect.soft(await passes(specOf(id), rows), `${id}: ${JSON.stringify(rows)}`).toBe(passed);
    const reference = written((text) => text);
    await judge(reference, true);
    await judge(written(respell), true);
    if (cells.length > 1) await judge(reference.toReversed(), !ordered);
    for (const [name, cell] of Object.entries(cells[0]))
      await judge(reference.with(0, { ...reference[0], [name]: change(...cell) }), false);
  }
});
