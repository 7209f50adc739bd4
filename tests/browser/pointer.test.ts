// The pointer: buttons, modifiers, repeats, points and drags.
import { expect, test } from './open.ts';

const PAD = `<body style="margin:0"><div style="height:50px"></div><button style="width:200px;height:100px">Pad</button>
<p>Plain words</p><script>
window.log = [];
for (const type of ['click', 'dblclick', 'contextmenu'])
  addEventListener(type, (e) => log.push([type, e.shiftKey && 'shift', e.target.localName, e.offsetX].filter(Boolean).join(' ')));
addEventListener('keydown', (e) => log.push(e.key));
</script>`;
const pad = { name: 'Pad' };

test('a click takes a button, a count, modifiers, repeats and a point', async ({ open, page }) => {
  const { act } = await open(PAD);
  const events = async (action, fields) => {
    expect(await act(action, fields)).not.toHaveProperty('failure');
    return page.evaluate(() => log.splice(0).map((each) => each.replace(/ \d+$/, '')));
  };
  expect(await events('click', { target: pad, button: 'right' })).toEqual(['contextmenu button']);
  expect(await events('click', { target: pad, count: 2 })).toEqual(['click button', 'click button', 'dblclick button']);
  expect(await events('click', { target: pad, modifiers: ['Shift'] })).toEqual(['Shift', 'click shift button']);
  expect(await events('click', { target: pad, times: 3 })).toEqual(Array(3).fill('click button'));
  expect(await events('press', { key: 'ArrowUp', times: 4 })).toEqual(Array(4).fill('ArrowUp'));
  expect(await events('click', { target: { role: 'text', name: 'Plain words' } })).toEqual(['click p']);
  await act('click', { target: pad, at: [32, 10] });
  expect(await page.evaluate(() => log)).toEqual(['click button 30']);
  expect((await act('click', { target: pad, at: [20, 120] })).message).toContain('is 200x100 pixels');
  expect((await act('click', { at: [9000, 1] })).message).toContain('outside the window');
});

test('a point is described and recorded by the control under it, in a frame too', async ({ open }) => {
  const { browser, text } = await open({
    '/': '<body style="margin:0"><iframe src="/pad" style="border:0;margin:40px;height:300px"></iframe>',
    '/pad': PAD,
  });
  await text();
  const action = await browser.pin({ action: 'click', at: [70, 100] });
  expect(browser.describe(action)).toBe('click button "Pad" at 30,10');
  expect((await browser.act(action)).durable).toEqual({
    action: 'click',
    target: { role: 'button', ...pad },
    at: [30, 10],
  });
});

test('a drag goes by a distance or along a path, and fails if nothing changes', async ({ open, page }) => {
  const { act } = await open(`<body style="margin:0;user-select:none"><canvas width="200" height="100"></canvas>
  <div draggable="true" style="width:80px;height:40px">Card</div><div id="bin" style="height:80px">Bin</div><p>Fixed</p><script>
  const canvas = document.querySelector('canvas');
  canvas.onpointermove = (e) => e.buttons && canvas.getContext('2d').fillRect(...(window.last = [e.offsetX, e.offsetY]), 2, 2);
  bin.ondragover = (e) => e.preventDefault();
  bin.ondrop = () => (bin.textContent = 'Dropped');
  </script>`);
  const path = [
    [90, 10],
    [90, 70],
  ];
  expect(await act('drag', { target: { role: 'drawing' }, at: [10, 10], path })).not.toHaveProperty('failure');
  expect(await page.evaluate(() => last)).toEqual([90, 70]);
  expect(await act('drag', { target: { name: 'Card' }, by: [0, 60] })).not.toHaveProperty('failure');
  await expect(page.locator('#bin')).toHaveText('Dropped');
  expect((await act('drag', { target: { name: 'Fixed' }, by: [30, 0] })).message).toContain('nothing changed');
});
