// Pages that finish drawing some time after an action, and pages that never stop.
import { expect, test } from './open.ts';

const SCHEDULERS = {
  message:
    '(next) => { const c = (window.c ??= new MessageChannel()); c.port1.onmessage = next; c.port2.postMessage(0) }',
  window: '(next) => { onmessage = next; postMessage(0) }',
  frame: '(next) => requestAnimationFrame(next)',
  idle: '(next) => requestIdleCallback(next)',
  timer: '(next) => setTimeout(next)',
  task: '(next) => scheduler.postTask(next)',
  yield: '(next) => scheduler.yield().then(next)',
};
const SLICES = {
  computes: 'for (const end = performance.now() + 5; performance.now() < end; );',
  appends: 'list.append(document.createElement("li"));',
};
const SPINNER = `<b id=spin>*</b><script>
  (function turn(time) { spin.style.rotate = time + 'deg'; requestAnimationFrame(turn) })(0);
  (function tick() { spin.textContent = Date.now(); setTimeout(tick, 20) })()</script>`;

for (const [what, slice] of Object.entries(SLICES))
  test(`a render that ${what} in slices is waited for, beside an animation`, async ({ open }) => {
    const buttons = Object.entries(SCHEDULERS).map(
      ([name, schedule]) => `<button onclick="render('${name}', ${schedule})">${name}</button>`,
    );
    const { click, text } = await open(`${buttons.join('')}<p id=out></p><ul id=list></ul>${SPINNER}<script>
      async function render(name, schedule) {
        await fetch('/');
        for (let n = 0; n < 15; n++) { await new Promise(schedule); ${slice} }
        out.textContent = 'Drawn by ' + name;
      }</script>`);
    for (const name of Object.keys(SCHEDULERS)) {
      await click(name);
      expect.soft(await text()).toContain(`Drawn by ${name}`);
    }
  });

test('an animation and a ticker never use up the time for settling', async ({ open }) => {
  const canvas = `<canvas id=c></canvas><button onclick="(function draw() {
    for (const end = performance.now() + 4; performance.now() < end; ); requestAnimationFrame(draw) })()">Play</button>`;
  const { browser, click } = await open(SPINNER + canvas);
  await click('Play');
  expect((await browser.observe()).notices).toEqual([]);
});

test('rows read while a render is still going on are incomplete', async ({ open }) => {
  const { act, click } = await open(
    `<table><tr><th>Id<tr><td>Old</table><button onclick="(function slice() {
      ${SLICES.computes} scheduler.postTask(slice, { priority: 'background' }) })()">Filter</button>`,
    { task: { columns: { id: 'text' } }, timings: { settleMs: 300 } },
  );
  await click('Filter');
  expect((await act('collect', { headers: { id: 'Id' } })).incomplete).toContain('its own scripts');
});

test('a debounce that is built on an interval is waited for', async ({ open }) => {
  const { act, text } = await open(`<input aria-label=Find oninput="clearInterval(window.id);
    window.id = setInterval(() => { clearInterval(window.id); this.after('Found') }, 300)">`);
  await act('type', { target: { name: 'Find' }, text: 'a' });
  expect(await text()).toContain('Found');
});

for (const handler of ['onload = fill', 'addEventListener("load", fill)'])
  test(`a page that fills itself with ${handler} is observed afterwards`, async ({ open }) => {
    const { text } = await open({
      '/': `<img src=/slow><script>const fill = () => document.body.append('Filled'); ${handler}</script>`,
      '/slow': (_, response) => void setTimeout(() => response.end(), 300),
    });
    expect(await text()).toContain('Filled');
  });
