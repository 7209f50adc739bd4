// Targets by label, test id and selector, and what is offered in place of one that misses.
import { expect, test } from './open.ts';

test.use({ testIdAttribute: 'data-qa' });

const row = (id) => `<tr><td>${id}</td><td><button data-qa=open onclick="out.append('${id};')">Open</button></td></tr>`;
const PAGE = `<label>Email <input></label><input placeholder=Email><a href=#>Email</a>
<input type=checkbox id=paid hidden data-qa=paid onchange="out.append('paid;')"><label for=paid>Paid</label>
<button data-testid=save>Cancel</button><button hidden data-qa=save>Old</button>
<button data-qa=save onclick="out.append('saved;')">Save order</button>
<table>${['PO-1', 'INV-70', 'INV-8'].map(row).join('')}</table><p id=out></p>
<iframe srcdoc="<p class=note onclick=&quot;parent.out.append('note;')&quot;>Note</p>"></iframe>`;

test('a label, a test id and a selector each find the one element that a person can use', async ({ open, page }) => {
  const { act } = await open(PAGE);
  await act('type', { target: { label: 'Email' }, text: 'a' });
  await expect(page.getByLabel('Email')).toHaveValue('a');
  const targets = [{ label: 'Paid' }, { testId: 'paid' }, { testId: 'save' }, { testId: 'open', row: 'INV-8' }];
  for (const target of [...targets, { css: 'p.note' }]) await act('click', { target });
  await expect(page.locator('#out')).toHaveText('paid;paid;saved;INV-8;note;');
  expect(await act('click', { target: { css: 'p[' } })).toMatchObject({ failure: 'invalid' });
});

test('a miss offers targets that change only the part that failed', async ({ open }) => {
  const { act } = await open(PAGE, { task: { limits: { actionSeconds: 4 } } });
  const nearest = async (target) => (await act('click', { target })).miss.nearest;
  expect((await nearest({ role: 'button', name: 'Save' }))[0]).toEqual({ role: 'button', name: 'Save order' });
  expect((await nearest({ name: 'Open', row: 'INV-7' }))[0]).toEqual({ name: 'Open', row: 'INV-70' });
  expect(await nearest({ testId: 'open' })).toEqual(
    ['PO-1', 'INV-70', 'INV-8'].map((row) => ({ testId: 'open', row })),
  );
});

test('a model cannot test the value of a secret with a selector', async ({ open }) => {
  const { browser } = await open(PAGE, { task: { secrets: { password: { env: 'PASSWORD' } } } });
  const hover = { action: 'hover', target: { css: 'a' } };
  expect(await browser.act(hover)).toMatchObject({ failure: 'invalid' });
  expect((await browser.act(hover, { exactMatching: true })).failure).toBeUndefined();
});
