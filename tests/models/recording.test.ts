// Recording and replay in a real browser, on pages that change in between.
import { mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import { parse } from 'yaml';
import { Portable } from '#harness/playbooks/portable';
import { savePlaybook } from '#harness/playbooks/recording';
import { expect, test } from '../support/model-test.ts';
import { call, inTurn } from '../support/model.ts';
import { COLUMNS, PRICES, TRUTH } from '../support/trial.ts';

const recording = { settings: { model: 'anthropic', record: true } };
const file = () => test.info().outputPath('a.playbook.yaml');
const specFor = (url) => ({ task: { goal: 'List the prices.', url, columns: COLUMNS }, expect: { rows: TRUTH } });
const click = (name) => (seen) => call('click', { target: seen.control(name), why: 'Tea is €3.50.' });
const collect = call('collect', { headers: { item: 'Item', price: 'Price' } });
const finish = call('finish', { status: 'success', summary: 'Tea is €3.50.', notes: ['Cake is €4.25.'] });

test('a recording survives new ports, tokens, counts and row order, and goes red at a removed control', async ({
  model,
  serve,
  trial,
}) => {
  const site = ({ token, count, shops, inbox = true }) =>
    serve({
      '/': `<a href="/inbox">Inbox (${count})</a>`,
      '/inbox': `<h1>Inbox</h1>${inbox ? `<a href="/shops?token=${token}">Shops</a>` : '<a href="/">Home</a>'}`,
      '/shops': ({ url }) =>
        url.endsWith(token)
          ? `<table>${shops.map((shop) => `<tr><td>${shop}<td><button onclick="location='/${shop}'">Open</button>`).join('')}</table>`
          : 'Expired',
      '/Oak': PRICES,
    });
  const shops = ['Ash', 'Oak', 'Elm', 'Fir', 'Yew'];
  const first = await site({ token: 'aaa111', count: 3, shops });
  const open = (seen) => call('click', { target: Number(/Oak.*?\[#(\d+)/.exec(seen.text.split('<page>').at(-1))[1]) });
  const stale = call('click', { target: 999 });
  await model(
    inTurn(
      stale,
      click('Inbox (3)'),
      call('navigate', { url: `${first.url}/shops?token=aaa111` }),
      open,
      collect,
      finish,
    ),
  );
  const live = await trial(specFor(first.url), recording);
  expect(live).toMatchObject({ outcome: 'pass', source: 'live' });
  expect(live.steps.find(({ step }) => step === 1).failed).toBe(true);
  const text = readFileSync(file(), 'utf8');
  expect(parse(text)).toMatchObject({
    version: 2,
    source: 'recorded',
    model: 'anthropic:claude-sonnet-5-6',
    date: live.startedAt.slice(0, 10),
  });
  expect(text).not.toMatch(/3\.50|4\.25|Tea|aaa111|127\.0|why/);

  const changed = await site({ token: 'bbb222', count: 12, shops: shops.toReversed() });
  expect(await trial(specFor(changed.url))).toMatchObject({ outcome: 'pass', source: 'replay' });
  const broken = await trial(specFor((await site({ token: 'c', count: 1, shops, inbox: false })).url));
  expect(broken).toMatchObject({
    outcome: 'fail',
    claimed: 'failed',
    reason: 'stale-playbook',
    summary: expect.stringMatching(/Step 2[^]*Home/),
  });
});

test('rows that a model stated are not echoed by replay, and a failed trial records nothing', async ({
  model,
  serve,
  trial,
}) => {
  const spec = specFor((await serve({ '/': PRICES })).url);
  const rows = [
    { item: 'Tea', price: '€3.50' },
    { item: 'Cake', price: '€4.25' },
  ];
  await model(() => call('finish', { status: 'success', rows }));
  expect((await trial(spec, recording)).outcome).toBe('pass');
  const text = readFileSync(file(), 'utf8');
  expect(parse(text).steps[0]).toEqual({ action: 'collect', unread: ['item', 'price'] });
  const replay = await trial(spec);
  expect(replay).toMatchObject({ outcome: 'fail', rows: [] });
  expect(JSON.stringify(replay.notes)).toContain('cannot be read');

  await model(() => finish);
  expect((await trial(spec, recording)).outcome).toBe('fail');
  expect(readFileSync(file(), 'utf8')).toBe(text);
});

test('a part of a cell warns in version 1, and is stale in version 2', async ({ serve, trial }) => {
  const site = await serve({ '/': '<table><tr><td>Acme Holdings<td><button>Open</button></table>' });
  const steps = [
    { action: 'click', target: { name: 'Open', row: 'Acme' } },
    { action: 'finish', status: 'success' },
  ];
  function replay(version) {
    savePlaybook(file(), { version, source: 'scripted', steps });
    return trial({ task: { goal: 'Open Acme.', url: site.url }, expect: { status: 'success' } });
  }
  expect(await replay(1)).toMatchObject({
    claimed: 'success',
    notes: [{ by: 'code', warning: true, text: expect.stringMatching(/^Step 1 .*Write "Acme Holdings"/) }],
  });
  expect(await replay(2)).toMatchObject({ reason: 'stale-playbook', notes: [] });
  expect((await replay(3)).error).toMatch(/is 3, .* up to 2\. Upgrade/);
});

test('a cut-off playbook is a named error, and a failed save keeps the earlier file', async ({ trial }) => {
  const playbook = {
    version: 1,
    source: 'scripted',
    steps: [
      { action: 'navigate', url: '/a' },
      { action: 'finish', status: 'success' },
    ],
  };
  savePlaybook(file(), playbook);
  const text = readFileSync(file(), 'utf8');
  mkdirSync(`${file()}.${process.pid}.tmp`);
  expect(() => savePlaybook(file(), { ...playbook, steps: [] })).toThrow(/a\.playbook\.yaml/);
  expect(readFileSync(file(), 'utf8')).toBe(text);
  for (const end of [text.length - 6, text.lastIndexOf('  - ')]) {
    writeFileSync(file(), text.slice(0, end));
    expect(await trial(specFor('about:blank'))).toMatchObject({
      outcome: 'error',
      error: expect.stringContaining('a.playbook.yaml'),
    });
  }
});

test('variables are put back only where they belong, and names are loosened only while unique', () => {
  const portable = new Portable(
    { goal: 'Rename it to Report 77a1.', url: 'http://a.test:81/s/2?v=2' },
    { seed: '2', title: 'Report 77a1', other: 'http://a.test:82' },
  );
  const address = (url) => portable.address(new URL(url));
  expect(address('http://a.test:81/s/2/p/2?v=2&page=2&csrf=x9&seed=2')).toBe(
    '/s/{{seed}}/p/2?v={{seed}}&page=2&seed={{seed}}',
  );
  expect(address('http://a.test:82/find?q=Report%2077a1')).toBe('{{other}}/find?q={{title}}');
  expect(['2', 'Open Report 77a1'].map((text) => portable.text(text))).toEqual(['2', 'Open {{title}}']);
  const named = (name, page = '') => portable.target({ role: 'link', name }, page).name;
  expect(['Synced 10:42', 'Edited 5 minutes ago', '12 comments', 'Page 2', 'INV-7'].map((name) => named(name))).toEqual(
    ['Synced *', 'Edited *', '* comments', 'Page 2', 'INV-7'],
  );
  expect(named('12 comments', '[#4 link "3 comments"]')).toBe('12 comments');
});
