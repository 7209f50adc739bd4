// Things without words, and the pictures that a planner is shown.
import { PNG } from 'pngjs';
import { expect, PASSWORD, test } from './open.ts';

const CLOSED = `<div id="host"></div><script>
const root = host.attachShadow({ mode: 'closed' });
root.innerHTML = '<button>Inner</button>';
root.firstChild.onclick = () => (document.title = 'Pressed');
</script>`;

test('things without words are told apart, and keep a durable target', async ({ open }) => {
  const { text, act, numbers } = await open(`<style>i { display: inline-block; width: 12px; height: 12px }
  .tip b { display: none } .tip:hover b { display: inline }</style>
  ${['Ann', 'Bob'].map((name) => `<p>${name} <i class="star" onclick=";"></i><i class="trash" onclick=";"></i></p>`).join('')}
  <i class="grip" style="cursor:grab"></i><ul id="list"><li>One</li><li>Two</li></ul><p class="tip">Help <b>Tip</b></p>
  <svg width="100" height="80"><circle cx="30" cy="40" r="10" fill="red"/></svg><canvas width="60" height="50"></canvas>
  <label><input type="checkbox"> Paid</label><script>list.addEventListener('pointerdown', () => {})</script>`);
  const page = (await text()).replace(/#\d+ /g, '');
  for (const thing of [
    '[clickable hint=star 12x12][clickable hint=trash 12x12]',
    '[draggable hint=grip 12x12]',
    '[item "One"]\n[item "Two"]',
    '[hoverable "Help"]',
    '[drawing 100x80]',
    '[shape circle fill=#ff0000 20x20 centre=30,40]',
    '[drawing 60x50]',
  ])
    expect(page).toContain(thing);
  expect(page.match(/Paid/g)).toHaveLength(1);
  const { durable } = await act('click', { target: (await numbers('clickable hint=trash'))[1] });
  expect(durable.target).toEqual({ role: 'clickable', name: 'hint=trash', row: 'Bob' });
  expect(await act('click', durable)).not.toHaveProperty('failure');
});

test('a closed shadow root is read and used, and stays closed to the page', async ({ open, page }) => {
  const { click, text } = await open(
    `${CLOSED}<p><template shadowrootmode=closed><button>Declared</button></template>`,
  );
  expect(await text()).toContain('button "Declared"');
  await click('Inner');
  expect(await page.evaluate(() => [document.title, host.shadowRoot])).toEqual(['Pressed', null]);
});

test('listeners and closed roots from before the agent started are found', async ({ open, page }) => {
  await page.setContent(`${CLOSED}<p id="early">Early</p><script>early.addEventListener('click', () => {})</script>`);
  const { text } = await open('', { start: false });
  expect(await text()).toMatch(/button "Inner"[^]*clickable "Early"/);
});

test('look enlarges a target, and saves the picture that is shown', async ({ open }) => {
  const { act, browser, journal } = await open(
    '<p style="margin:50px;width:40px;height:30px;background:#00f" onclick=";">',
  );
  await act('look', { target: { role: 'clickable' } });
  const { part, artifact } = await browser.takePicture(false);
  expect(journal.files.get(artifact).toString('base64')).toBe(part.base64);
  const { data, width } = PNG.sync.read(journal.files.get(artifact));
  const pixel = (x, y) => [...data.subarray((y * width + x) * 4).subarray(0, 3)];
  expect([pixel(180, 140), pixel(204, 140)]).toEqual([
    [0, 0, 255],
    [255, 255, 255],
  ]);
  expect(await browser.takePicture(false)).toBeUndefined();
});

test('a picture for a model is the same whichever secret the page shows', async ({ open, page }) => {
  const OTHER = PASSWORD.replace('w0rd', 'm1nt');
  const guards = {
    redact: (text) => text.replaceAll(PASSWORD, '{{password}}').replaceAll(OTHER, '{{password}}'),
    takeRefusals: () => [],
  };
  const { act, browser } = await open(
    '<style>* { font: 16px monospace } q::before { content: attr(title) }</style><body>',
    {
      task: { secrets: { password: 'PASSWORD' } },
      guards,
    },
  );
  async function pictureOf(secret) {
    await page.evaluate((text) => {
      document.body.innerHTML = `<p></p><input><input><select><option></select><q></q><div></div><h1></h1>
        <svg><text y="20"></text></svg><canvas></canvas>`;
      const all = (selector) => document.querySelectorAll(selector);
      for (const each of all('p, option, text')) each.textContent = text;
      all('input')[0].value = all('input')[1].placeholder = text;
      all('q')[0].title = text;
      all('div')[0].attachShadow({ mode: 'closed' }).append(text);
      for (const piece of text.match(/.{1,4}/g)) all('h1')[0].appendChild(document.createElement('b')).append(piece);
      all('canvas')[0].getContext('2d').fillText(text, 10, 20);
    }, secret);
    await act('look');
    return (await browser.takePicture(false)).part.base64;
  }
  expect((await pictureOf(PASSWORD)) === (await pictureOf(OTHER))).toBe(true);
  expect((await pictureOf('not secret a')) === (await pictureOf('not secret b'))).toBe(false);
});

test('a choice that is shown only by colour gets a hint, unless its state is declared', async ({ open }) => {
  const { click, text } = await open(`<button onclick="this.className = 'size--selected'">Small</button>
  <button class="text-current inactive">Large</button> <button class="active" aria-pressed="true">Gift</button>`);
  expect(await text()).not.toContain('hint=');
  await click('Small');
  expect((await text()).match(/"\w+" hint=[\w-]+/g)).toEqual(['"Small" hint=size--selected']);
});

test('a loose box that can be dragged has its size and place', async ({ open }) => {
  const { act, text } = await open(`<div style="position:absolute;left:20px;top:30px;width:60px;height:40px"
    onmousedown="document.onmouseup = () => (this.style.left = '70px')" onclick=";">Note</div>`);
  expect(await text()).toContain('"Note" 60x40 corner=20,30]');
  await act('drag', { target: { name: 'Note' }, by: [50, 0] });
  expect(await text()).toContain('"Note" 60x40 corner=70,30]');
});

test('a hover with seconds follows its target, and fails if the target goes', async ({ open, page }) => {
  const { act } = await open(`<button onmouseenter="this.style.marginTop = '200px'">Runs</button>
  <p><button onmouseenter="setTimeout(() => this.remove(), 100)">Goes</button>`);
  const hover = (name, seconds) => act('hover', { target: { name }, at: [5, 5], seconds });
  expect(await hover('Runs', 0.5)).toMatchObject({ message: expect.stringContaining('for 0.5 s') });
  expect(await page.locator('button:hover').allTextContents()).toEqual(['Runs']);
  expect(await hover('Goes', 3)).toMatchObject({ failure: 'target', message: expect.stringContaining('of 3 s') });
  expect(await hover('Runs', 9999)).toMatchObject({ failure: 'invalid' });
});

test('a clickable drawing with labels in it is still listed as a drawing', async ({ open }) => {
  const { text } = await open('<svg width="90" height="60" onclick=";"><text y="20">May</text></svg>');
  expect(await text()).toContain('clickable drawing 90x60]');
});
