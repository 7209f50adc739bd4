// `proofrun repair` and the advice on a stale collect, with a real browser and a scripted model.
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { stringify } from 'yaml';
import { Repair } from '#harness/prove/repair';
import { findSpecs } from '#harness/spec/load';
import { sharedBrowser } from '#harness/stage/process/browsers';
import { proofrun, writeFiles } from '../support/cli.ts';
import { expect, test as base } from '../support/model-test.ts';
import { call, inTurn } from '../support/model.ts';
import { COLLECT, COLUMNS, FINISH, PRICES, TRUTH } from '../support/trial.ts';

const click = (name, more) => ({ action: 'click', target: { role: 'button', name, ...more } });
const clicks = (name) => (seen) => call('click', { target: seen.control(name) });
const button = (name, path) => `<button onclick="fetch('${path}')">${name}</button>`;
const playbook = (...steps) => stringify({ version: 2, source: 'scripted', steps: [...steps, FINISH] });
const spec = (url, expected, task, more) =>
  stringify({ task: { goal: 'Do it.', url, limits: { actionSeconds: 5 }, ...task }, expect: expected, ...more });
const requests = (path) => ({ behaviour: [{ requested: `GET ${path}` }] });

const test = base.extend({
  repair: async ({ browser }, use, testInfo) => {
    const browsers = sharedBrowser(undefined, browser);
    await use(async (files) => {
      const dir = writeFiles(testInfo.outputPath(), files);
      const job = new Repair({ runDir: join(dir, 'run'), browsers }, { model: 'anthropic' }, () => {});
      const reports = await job.run(findSpecs([dir]).specs);
      return { reports, drafts: [...job.drafts.values()] };
    });
    await browsers.close();
  },
});

test('the command mends a shared step once and a header, and the model sees no expectation', async ({
  serve,
  model,
}) => {
  const { url } = await serve({
    '/': '<form action=/prices><label>Town <input name=q></label></form>',
    '/prices': PRICES.replace('<th>Price', '<th>Cost'),
  });
  const shared = '\ufeff- { action: type, target: { label: City }, text: Oslo, submit: true } # the form\r\n';
  const visited = { behaviour: [{ visited: '/prices?q=Oslo' }] };
  const files = {
    'shared.yaml': shared,
    'a.eval.yaml': spec(url, { rows: TRUTH }, { columns: COLUMNS }),
    'a.playbook.yaml': playbook({ include: 'shared.yaml' }, COLLECT),
    'b.eval.yaml': spec(url, visited),
    'b.playbook.yaml': playbook({ include: 'shared.yaml' }),
  };
  const server = await model(({ index, control }) =>
    index === 0
      ? call('type', { target: control('Town'), text: 'Bergen' })
      : call('collect', { headers: { item: 'item', price: 'Cost' }, limit: 1 }),
  );
  const cwd = writeFiles(test.info().outputPath(), files);
  const args = ['repair', '.', '--model', 'anthropic', '--write', '--json'];
  const { code, stdout, output } = await proofrun(args, { cwd, env: { ...server.env, PROOFRUN_VISION: 'off' } });
  expect(code, output).toBe(0);
  const { evals, changes } = JSON.parse(stdout);
  expect(evals.map(({ result }) => result)).toEqual(['mended', 'mended']);
  expect(changes.flatMap(({ diff }) => diff.match(/^\+[^+]/gm))).toHaveLength(2);
  const read = (name) => readFileSync(join(cwd, name), 'utf8');
  expect(read('shared.yaml')).toBe(shared.replace('label: City', 'role: textbox, name: Town'));
  expect(read('a.playbook.yaml')).toBe(files['a.playbook.yaml'].replace('Price', 'Cost'));
  expect(server.seen).toHaveLength(2);
  expect(JSON.stringify(server.seen.map(({ body }) => body))).not.toContain('EUR 3.50');
  expect(server.seen[0].body.tools.map(({ name }) => name)).not.toContain('look');
});

test('a mend is dropped if the data is wrong as well', async ({ serve, model, repair }) => {
  const { url } = await serve({ '/': PRICES.replace('<th>Price', '<th>Cost').replace('3.50', '3.60') });
  await model(() => call('collect', { headers: { price: 'Cost' } }));
  const files = {
    'a.eval.yaml': spec(url, { rows: TRUTH }, { columns: COLUMNS }),
    'a.playbook.yaml': playbook(COLLECT),
  };
  expect(await repair(files)).toMatchObject({
    reports: [{ result: 'not-stale', failure: expect.stringContaining('3.6') }],
    drafts: [],
  });
});

test('a missing row is never swapped for another', async ({ serve, model, repair }) => {
  const site = await serve({ '/': `<table><tr><td>INV-70<td>${button('Delete', '/delete')}</table>` });
  const server = await model(clicks('Delete'));
  const steps = playbook(click('Delete', { row: 'INV-7' }));
  const { reports } = await repair({ 'a.eval.yaml': spec(site.url, requests('/delete')), 'a.playbook.yaml': steps });
  expect(reports).toMatchObject([{ result: 'not-stale' }]);
  expect(server.seen).toEqual([]);
});

test('a control that moved into a menu gets a step in front, and the model cannot go round it', async ({
  serve,
  model,
  repair,
}) => {
  const site = await serve({
    '/': `<button onclick="m.hidden = false">More</button><p id=m hidden>${button('Export', '/export')}`,
  });
  await model(inTurn(call('navigate', { url: '/round' }), clicks('More')));
  const steps = playbook(click('Export'));
  const { drafts } = await repair({ 'a.eval.yaml': spec(site.url, requests('/export')), 'a.playbook.yaml': steps });
  expect(drafts).toEqual([steps.replace('  - ', '  - { action: click, target: { role: button, name: More } }\n  - ')]);
  expect(site.requests.map(({ url }) => url)).not.toContain('/round');
});

test('a mend keeps the variables of its step, and must hold for every case', async ({ serve, model, repair }) => {
  const { url } = await serve({ '/': button('Change Anna', '/Anna') + button('Change Boris', '/Anna') });
  await model(clicks('Change Anna'));
  const cases = [{ who: 'Anna' }, { who: 'Boris' }];
  const { reports, drafts } = await repair({
    'a.eval.yaml': spec(url, requests('/{{who}}'), {}, { cases }),
    'a.playbook.yaml': playbook(click('Edit {{who}}')),
  });
  // Boris's button was found, so the variable was kept. It is the site that sends the wrong request.
  expect(reports).toMatchObject([{ result: 'not-stale', failure: expect.stringContaining('/Boris') }]);
  expect(drafts).toEqual([]);
});

test('a mend that breaks another eval is refused', async ({ serve, model, repair }) => {
  const { url } = await serve({ '/a': button('Save', '/saved'), '/b': button('Store', '/saved') });
  await model(clicks('Store'));
  const { reports } = await repair({
    'shared.yaml': stringify([click('Save')]),
    'a.eval.yaml': spec(`${url}/a`, requests('/saved')),
    'a.playbook.yaml': playbook({ include: 'shared.yaml' }),
    'b.eval.yaml': spec(`${url}/b`, requests('/saved')),
    'b.playbook.yaml': playbook({ include: 'shared.yaml' }),
  });
  expect(reports.map(({ result }) => result)).toEqual(['not-mended', 'mended']);
});

test('a stale collect gives the header, label or control to write', async ({ serve, trial }) => {
  const { url } = await serve({ '/': `${PRICES}<p>Due date: soon<p>Grand total: 7<p><a href=/2>Next page</a>` });
  const advice = [
    [{ headers: { item: 'Item', price: 'Prices' } }, 'headers.price', 'price: Price'],
    [{ facts: { item: 'Grand sum' } }, 'facts.item', 'item: Grand total'],
    [{ facts: { price: { row: 'Tea', column: 'Prices' } } }, 'facts.price.column', 'column: Price'],
    [{ facts: { price: { row: 'Teas', column: 'Price' } } }, 'facts.price.row', 'row: Tea'],
    [{ ...COLLECT, next: { name: 'Onward' } }, 'next', 'next: { role: link, name: Next page }'],
  ];
  for (const [step, field, write] of advice) {
    const files = { 'a.playbook.yaml': playbook({ action: 'collect', ...step }) };
    const { stale } = await trial(
      { task: { goal: 'List.', url, columns: COLUMNS }, expect: { rows: TRUTH } },
      { files },
    );
    expect([stale?.field, stale?.nearest[0]?.write]).toEqual([field, write]);
  }
});
