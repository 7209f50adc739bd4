// Controls that hide from a person, or that reject an action late or without a word.
import { expect, test } from './open.ts';

const refused = (words) => ({ failure: expect.any(String), message: expect.stringContaining(words) });
const done = expect.not.objectContaining({ failure: expect.anything() });

test('type fails on a field that changes its text when it loses the focus', async ({ open, page }) => {
  const { act, click } = await open(`<style>input { display: block; margin: 50px }</style>
    <input aria-label=Cut onblur="value = value.slice(0, 3)">
    <input aria-label=Late onchange="setTimeout(() => (value = ''), 20)"><p>Oslo</p>
    <input aria-label=Price onblur="value = Number(value).toFixed(2)">
    <input aria-label=Task onchange="tasks.append(value); value = ''"><p id=tasks></p>
    <input aria-label=Town role=combobox onblur="value = 'Rome'"><button>Save</button>`);
  const type = (name, text) => act('type', { target: { name }, text });
  expect(await type('Cut', 'abcd')).toMatchObject(refused('holds "abc" after losing the focus'));
  expect(await type('Late', 'Oslo')).toMatchObject(refused('holds "" after losing the focus'));
  expect((await type('Price', '5')).message).toContain('It now holds "5.00"');
  expect(await page.evaluate('document.activeElement.ariaLabel')).toBe('Price');
  expect((await type('Task', 'Buy milk')).message).toContain('as an item');
  expect(await type('Town', 'Lima')).toEqual(done);
  expect(await click('Save')).toMatchObject(refused('"Town" holds "Rome" after losing the focus'));
});

test('type leaves suggestions and an editor in place open for the next step', async ({ open, page }) => {
  const { act, click } =
    await open(`<input id=town aria-label=Town oninput="hint.hidden = false" onblur="hint.hidden = true">
    <div id=hint hidden style="position:absolute;width:200px;height:50px;cursor:pointer" onmousedown="town.value = 'Oslo'">Oslo</div>
    <p style="margin:99px"><button onclick="edit.hidden = false; edit.focus()">Edit</button>
    <input id=edit aria-label=Title hidden onblur="hidden = true" onkeydown="event.key === 'Enter' && (document.title = value)">`);
  await act('type', { target: { name: 'Town' }, text: 'Os' });
  expect(await click('Oslo')).toEqual(done);
  await click('Edit');
  await act('type', { target: { name: 'Title' }, text: 'New' });
  expect(await act('press', { key: 'Enter' })).toEqual(done);
  expect(await page.evaluate('[town.value, document.title]')).toEqual(['Oslo', 'New']);
});

test('type leaves a number editor in place open for Enter', async ({ open, page }) => {
  const { act, click } = await open(`<button onclick="edit.hidden = false; edit.focus()">Edit</button>
    <input id=edit aria-label=Quantity inputmode=decimal hidden onblur="hidden = true"
      onkeydown="event.key === 'Enter' && (document.title = value)">`);
  await click('Edit');
  expect(await act('type', { target: { name: 'Quantity' }, text: '7', submit: true })).toEqual(done);
  expect(await page.title()).toBe('7');
});

test('a field is not left before a step that needs the focus, nor twice if it rewrites its text', async ({
  open,
  page,
}) => {
  const { browser, click } = await open(`<style>input { display: block; margin: 50px }</style>
    <input aria-label=Name onchange="document.title = value" onkeydown="event.key === 'Escape' && (value = '')">
    <input id=price aria-label=Price onblur="value = Number(value).toFixed(2) + ' $'"><button>Save</button>`);
  const type = (name, text, nextStep) => browser.act({ action: 'type', target: { name }, text }, { nextStep });
  expect(await type('Name', 'New', 'needsFocus')).toEqual(done);
  await browser.act({ action: 'press', key: 'Escape' });
  expect(await type('Price', '5', 'hasTarget')).toEqual(done);
  expect(await click('Save')).toEqual(done);
  expect(await page.evaluate('[document.title, price.value]')).toEqual(['', '5.00 $']);

  // Without a playbook the next step is unknown, so the focus goes back and the field is watched.
  expect(await type('Price', '6')).toEqual(done);
  expect(await click('Save')).toMatchObject(refused('holds "NaN $" after losing the focus'));
});

test('an unseen control is used through what its widget draws, and not without one', async ({ open, page }) => {
  const unseen = (html) =>
    `<span style="position:absolute;width:1px;height:1px;opacity:0;pointer-events:none;overflow:hidden">${html}</span>`;
  const { act, click } = await open(`
    <div style="cursor:pointer;width:30px" onclick="star.checked = true">${unseen('<input id=star type=radio aria-label=Star>')}★</div>
    <div>${unseen('<textarea aria-label=Trap></textarea>')}Plain text</div>`);
  expect(await act('check', { target: { role: 'radio', name: 'Star' } })).toEqual(done);
  expect(await page.isChecked('#star')).toBe(true);
  expect(await act('click', { target: { role: 'clickable' } })).toEqual(done);
  expect(await click('Trap')).toMatchObject(refused('There is no'));
});

test('a select and the widget in its place are one target', async ({ open }) => {
  const { click } = await open(`<label for=own>Size</label><select id=own tabindex=-1 style="opacity:0"></select>
    <span><span role=combobox aria-label=Size>Small</span></span>`);
  expect(await click('Size')).toEqual(done);
});

test('a click on a radio button fails if it does nothing at all', async ({ open }) => {
  const radio = (name, onclick) => `<p role=radio aria-checked=false onclick="${onclick}">${name}</p>`;
  const { click } = await open(
    radio('Locked', '') + radio('Open', 'ariaChecked = true') + radio('Styled', `className = 'on'`),
  );
  expect(await click('Locked')).toMatchObject(refused('nothing on the page changed'));
  expect(await click('Open')).toEqual(done);
  expect(await click('Styled')).toEqual(done);
});

test('a key that closes its popup is no failure', async ({ open, page }) => {
  const { act, click } = await open({
    '/': `<button onclick="window.open('/ask')">Ask</button>`,
    '/ask': `<input aria-label=Code onkeydown="if (event.key === 'Enter') { opener.document.title += value; window.close() }">`,
  });
  await click('Ask');
  expect(await act('type', { target: { name: 'Code' }, text: 'A', submit: true })).toEqual(done);
  await click('Ask');
  await act('type', { target: { name: 'Code' }, text: 'B' });
  expect(await act('press', { key: 'Enter' })).toEqual(done);
  expect(await page.title()).toBe('AB');
});
