// Whole trials of playbooks that wait, close dialogs and go stale.
import { stringify } from 'yaml';
import { failureMessage } from '#harness/report/terminal';
import { readRun } from '#harness/trial/store/runs';
import { COLLECT, COLUMNS, expect, FINISH, test, TRUTH } from '../support/trial.ts';

const click = (name) => ({ action: 'click', target: { name } });
const playbook = (steps, more) => ({
  'a.playbook.yaml': stringify({ version: 2, source: 'scripted', ...more, steps: [...steps, FINISH] }),
});
const spec = (url, task, expected = { behaviour: [{ visited: '/' }] }) => ({
  task: { goal: 'Do it.', url, ...task },
  expect: expected,
});

test('a stale step in an included file is saved with its place, and the text that it gives mends it', async ({
  serve,
  trial,
}) => {
  const { url } = await serve({
    '/': '<table><tr><td>A-1<td><button>Open: all</button><tr><td>A-2<td><button>Open: all</button></table>',
  });
  const run = (line) => {
    const steps = `# Opens an order.\n- action: click\n  ${line}\n`;
    return trial(spec(url), { files: { ...playbook([{ include: 'b.yaml', with: { id: 'A-2' } }]), 'b.yaml': steps } });
  };
  const failed = await run("target: { role: button, name: Open, row: '{{id}}' }");
  const [{ stale }] = readRun(failed.dir);
  expect(stale).toMatchObject({
    file: expect.stringMatching(/b\.yaml$/),
    line: 2,
    includedFrom: [{ file: expect.stringMatching(/a\.playbook\.yaml$/), line: 4 }],
    field: 'target',
    nearest: [{ target: { role: 'button', name: 'Open: all', row: '{{id}}' } }],
  });
  const [{ write }] = stale.nearest;
  expect(failureMessage(failed)).toMatch(/stale step: .*b\.yaml:2, included from .*a\.playbook\.yaml:4/);
  expect(failureMessage(failed)).toContain(write);
  expect(await run(write)).toMatchObject({ outcome: 'pass', stale: undefined });
});

test('wait sees text go, an address, and a response to the step before it but to no earlier one', async ({
  serve,
  trial,
}) => {
  const { url } = await serve({
    '/': `<p id=p></p><button>Other</button><button onclick="p.append('Saving');
      fetch('/orders', { method: 'POST' }).then(() => { p.remove(); history.pushState(0, '', '/orders/7') })">Save</button>`,
    '/orders': 'ok',
  });
  const wait = (fields) => ({ action: 'wait', ...fields });
  const unmet = [{ gone: 'Other' }, { url: '/orders' }, { response: 'GET /orders' }];
  const steps = [
    click('Save'),
    wait({ gone: 'Saving', url: '/orders/*' }),
    ...unmet.map((fields) => wait({ ...fields, seconds: 0, mayFail: true })),
    wait({ response: 'POST /orders' }),
    click('Other'),
    wait({ response: 'POST /orders', seconds: 0 }),
  ];
  const saved = await trial(spec(url), { files: playbook(steps) });
  expect(saved.steps.flatMap(({ step, failed }) => (failed ? step : []))).toEqual([3, 4, 5, 8]);
  expect(saved.summary).toMatch(/a\.playbook\.yaml:\d+ failed: No response to POST \/orders/);
});

const table = (item, price) => `<table><tr><th>Item<th>Price<tr><td>${item}<td>${price}</table>`;
const dialog = (close) => `<dialog id=d>Join our newsletter <button onclick="${close}">Close</button></dialog>`;
const OPEN = '<script>d.showModal()</script>';
const dismiss = [{ text: 'Join our newsletter', click: { role: 'button', name: 'Close' } }];

test('a listed dialog is closed before a step, during one, and between the pages of a collect', async ({
  serve,
  trial,
}) => {
  const { url, requests } = await serve({
    '/': `<a href=/1>Prices</a>${dialog('d.close()')}${OPEN}`,
    '/1': `${table('Tea', '€3.50')}<a href=/2>Next</a><button onclick="fetch('/wrong')">Close</button>`,
    '/2': `${table('Cake', '€4.25')}<div style="height: 200vh"></div><a href=/3>Next</a>${dialog('d.close()')}
      <script>addEventListener('scroll', () => d.showModal(), { once: true })</script>`,
    '/3': `${table('Jam', '€1.00')}${dialog('d.close()')}${OPEN}`,
  });
  const steps = [click('Prices'), { ...COLLECT, next: { name: 'Next' } }];
  const rows = [...TRUTH, { item: 'Jam', price: 'EUR 1.00' }];
  const saved = await trial(spec(url, { columns: COLUMNS }, { rows }), { files: playbook(steps, { dismiss }) });
  expect(saved.outcome, failureMessage(saved)).toBe('pass');
  expect(saved.steps.map(({ message }) => message.split('Closed a dialog').length - 1)).toEqual([1, 2, 0]);
  expect(requests.map((request) => request.url)).not.toContain('/wrong');
});

test('a dialog that will not close fails the replay', async ({ serve, trial }) => {
  const { url } = await serve({ '/': `<a href=/1>Prices</a>${dialog('')}${OPEN}` });
  const saved = await trial(spec(url), { files: playbook([click('Prices')], { dismiss }) });
  expect(saved).toMatchObject({ outcome: 'fail', claimed: 'failed', summary: expect.stringContaining('still there') });
});
