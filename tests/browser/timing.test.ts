// Pages that are not ready when asked: slow answers, passing covers, and controls that move.
import { expect, test } from './open.ts';

const task = { columns: { id: 'text' } };
const table = (id) => `<table><tr><th>Id<tr><td>${id}</table>`;
const late = (ms, html) => (_, response) => void setTimeout(() => response.end(html), ms);
const ids = { headers: { id: 'Id' } };

test('different requests to one address are no polling, and neither is one after a debounce', async ({ open }) => {
  const { act, click, text } = await open({
    '/': `<button id=go>Go</button><input id=q aria-label=Find><p id=out></p><script>
      const ask = (body) => fetch('/api', { method: 'POST', body }).then((r) => r.text()).then((t) => t + body);
      go.onclick = async () => { for (const body of ['me', 'org', 'roles', 'bills']) out.textContent = await ask(body) };
      q.oninput = () => setTimeout(async () => (out.textContent = await ask(q.value)), 50);
      (async () => { for (const body of '1234') await ask(body) })()</script>`,
    '/api': late(120, 'Got '),
  });
  await click('Go');
  expect(await text()).toContain('Got bills');
  await act('type', { target: { name: 'Find' }, text: '77' });
  expect(await text()).toContain('Got 77');
});

const loader = `<button onclick="fetch('/api').then((r) => r.text()).then((t) => (out.innerHTML = t))">Load</button>
  <div id=out>${table('Old')}</div>`;

test('a request that a click began is waited for longer than the rest', async ({ open }) => {
  const timings = { settleMs: 200 };
  const { act, browser, click } = await open({ '/': loader, '/api': late(600, table('New')) }, { task, timings });
  await click('Load');
  expect((await act('collect', ids)).incomplete).toBeUndefined();
  expect(browser.rows().map(({ id }) => id.value)).toEqual(['New']);
});

test("rows read while a click's request is unanswered are incomplete, until it is answered", async ({ open }) => {
  let held;
  const { act, click } = await open(
    { '/': loader, '/api': (_, response) => void (held = response) },
    { task, timings: { settleShare: 0.01 } },
  );
  await click('Load');
  expect((await act('collect', ids)).incomplete).toContain('still waiting for "/api"');
  held.end(table('New'));
  await act('wait', { text: 'New' });
  expect((await act('collect', ids)).incomplete).toBeUndefined();
});

test('a control that is covered or disabled for a moment is waited for', async ({ open }) => {
  const { act, click, text } = await open(`<div id=veil hidden style="position:fixed;inset:0">Loading</div>
    <script>const soon = (work) => { const id = setInterval(() => (clearInterval(id), work()), 400) }</script>
    <button onclick="veil.hidden = false; soon(() => (veil.hidden = true))">One</button>
    <button onclick="soon(() => (note.disabled = false))">Two</button><input id=note aria-label=Note disabled>`);
  await click('One');
  expect((await click('Two')).failure).toBeUndefined();
  await act('type', { target: { name: 'Note' }, text: 'Hi' });
  expect(await text()).toContain('"Note" value="Hi"');
});

test('a click lands after a menu closes under the mouse, in a scaled frame, and in a modal', async ({ open }) => {
  const { act, click, text } = await open({
    '/': `<style>nav a { display: none } nav:hover a { display: block; height: 80px }</style>
      <nav><button>Menu</button><a href=#>Item</a></nav><button onclick="this.after('Renamed')">Rename</button>
      <iframe src=/pay width=600 height=300 style="scale: .6"></iframe>
      <button onclick="ask.showModal()">Save</button>
      <dialog id=ask><button onclick="ask.close(); ask.after('Saved')">Save</button></dialog>`,
    '/pay': `<button onclick="this.after('Paid')">Pay</button>`,
  });
  await act('hover', { target: { name: 'Menu' } });
  for (const name of ['Rename', 'Pay', 'Save', 'Save']) await click(name);
  expect(await text()).toMatch(/Renamed[^]*Paid[^]*Saved/);
});

test('a file that opens in a new tab is saved, and the agent stays in its own', async ({ open }) => {
  const { act, artifacts, click, text } = await open({
    '/': `<a target=_blank href=/r.csv>Report</a><button onclick="this.after('Went on')">Next</button>
      <button onclick="const tab = window.open(''); setTimeout(() => (tab.location = '/r.csv'), 100)">Export</button>`,
    '/r.csv': (_, response) => void response.writeHead(200, { 'content-disposition': 'attachment' }).end('a,b'),
  });
  for (const name of ['Report', 'Export'])
    expect((await act('download', { target: { name } })).message).toContain('Downloaded "r.csv"');
  await click('Next');
  expect(await text()).toContain('Went on');
  expect(artifacts('download')).toHaveLength(2);
});
