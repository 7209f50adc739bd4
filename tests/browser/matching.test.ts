// How a target's row and name match: whole in a version 2 playbook, and otherwise in part with the exact text reported.
import { expect, test } from './open.ts';

const button = (label) => `<button onclick="document.title = '${label}'">Open</button>`;
const PAGE = `<table>
  <tr><td><mark>Acme</mark> Holdings<td>${button('holdings')}
  <tr><td><div>INV-70</div><div>Due soon</div><td>${button('invoice')}
  <tr><td><span>Jane</span> <span>Doe</span><td>${button('jane')}</table>
  <ul><li>Oslo ${button('oslo')}<li><span>Bergen</span> <span>12 km</span> ${button('bergen')}</ul>`;
const click = (row) => ({ action: 'click', target: { name: 'Open', row } });
const exactly = { exactMatching: true };

test('a row matches a whole cell, a line of a cell or a part that a star asks for', async ({ open, page }) => {
  const { browser } = await open(PAGE);
  const rows = { 'Acme Holdings': 'holdings', 'INV-70': 'invoice', 'Jane*': 'jane', oslo: 'oslo', Bergen: 'bergen' };
  for (const [row, title] of Object.entries(rows)) {
    const { failure, looseMatches } = await browser.act(click(row), exactly);
    expect.soft([failure, looseMatches, await page.title()]).toEqual([undefined, undefined, title]);
  }
});

test('a part of a cell is a miss when matching is exact, even if it is marked up by itself', async ({ open, page }) => {
  const { browser } = await open(PAGE);
  const results = await Promise.all(['Acme', 'INV-7', 'Jane'].map((row) => browser.act(click(row), exactly)));
  expect(results.map(({ failure }) => failure)).toEqual(['target', 'target', 'target']);
  expect(results[0].message).toContain('If "Acme Holdings" is meant');
  expect(await page.title()).toBe('');
});

test('a loose match is reported once, and the durable target holds the whole cell', async ({ open }) => {
  const { browser } = await open(PAGE);
  expect(await browser.act(click('Acme'))).toMatchObject({
    looseMatches: [{ written: 'Acme', exact: 'Acme Holdings' }],
    durable: click('Acme Holdings'),
  });
  expect((await browser.act(click('Oslo'))).looseMatches).toBeUndefined();
});

test("a star in a control's own name is not recorded as a wildcard", async ({ open, page }) => {
  const { act, browser, text } = await open('<button>Email *</button><button>Email everyone</button>');
  await text();
  const { durable, message } = await act('click', { target: 1 });
  expect([durable.target.name, message]).toEqual(['Email \\*', 'Clicked button "Email *".']);
  expect((await browser.act(durable, exactly)).failure).toBeUndefined();
  await page.evaluate(() => document.querySelector('button').remove());
  expect((await browser.act(durable, exactly)).failure).toBe('target');
});
