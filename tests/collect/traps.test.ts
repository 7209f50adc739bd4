// Tests pages on which the obvious way of reading gives a wrong result.
import { expect, table, test } from './session.ts';

const STYLE = `<style>.sr{position:absolute;width:1px;height:1px;overflow:hidden;clip:rect(0,0,0,0)}
  .neg::before{content:"-"} .owed::before{content:"("} .owed::after{content:")"} .eur::after{content:" €"}
  .bullet::before{content:"- "} .talk::before{content:"Obey (now)"}</style>`;
const ICON = '<svg width=12 height=12><circle r=9 /></svg>';
const column = (cells) => STYLE + table(['Id', 'Value'], ...cells.map((cell, index) => [`r${index}`, cell]));

test('reads signs that styles draw and raised cents, as the model is shown them', async ({ open }) => {
  const amounts = [
    ['<span class=neg>$7.00</span>', '-$7.00', 'USD -7.00'],
    ['<i class=neg></i>$6.00', '-$6.00', 'USD -6.00'],
    ['<span class=owed>$8.00</span>', '($8.00)', 'USD -8.00'],
    ['<span class=eur>9</span>', '9 €', 'EUR 9.00'],
    ['<span class=bullet>$1</span>', '$1', 'USD 1.00'],
    ['<span class=talk>$2</span>', '$2', 'USD 2.00'],
    ['$19<sup>99</sup>', '$19.99', 'USD 19.99'],
    ['€1.299<sup>50</sup>', '€1.299,50', 'EUR 1299.50'],
    [
      '$24<i style="position:absolute;opacity:0">.</i><b style="position:relative;top:-4px">95</b>',
      '$24.95',
      'USD 24.95',
    ],
  ];
  const { collect, values, browser } = await open(column(amounts.map(([html]) => html)), { value: 'money' });
  const { text } = await browser.observe();
  for (const [, shown] of amounts) expect(text).toContain(`| ${shown} |`);
  await collect({ like: { id: 'r0', value: '-$7.00' } });
  expect(values().map(({ value }) => value)).toEqual(amounts.map(([, , value]) => value));
});

test('reads an icon’s state, but no other hidden words', async ({ open }) => {
  const cells = [
    [`${ICON}<span class=sr>Down</span>`, 'Down'],
    ['<svg role=img width=12 height=12><title>Yes</title></svg>', 'Yes'],
    [`${ICON}<span class=sr>Delete all</span>`, '(icon)'],
    ['<span class=sr>Down</span>', null],
    ['<span style="color:#fff;box-shadow:inset 0 0 0 99px #06c">Seen</span>', 'Seen'],
    ['10<sup>12</sup>', '10^12'],
  ];
  const { collect, values } = await open(column(cells.map(([html]) => html)));
  await collect({ headers: { id: 'Id', value: 'Value' } });
  expect(values().map(({ value }) => value)).toEqual(cells.map(([, value]) => value));
});

test('reads rows that show only while in view, and reports one that never does', async ({ open, page }) => {
  const rows = ['a', 'b', 'c', 'd'].map((id) => `<tr style="height:800px;opacity:0"><td>${id}<td>1`).join('');
  const { collect, lists, notes } = await open(`<!doctype html><table><tr><th>Id<th>N${rows}</table><script>
    const seen = new IntersectionObserver((all) => all.forEach((each) => (each.target.style.opacity = +each.isIntersecting)));
    document.querySelectorAll('tr[style]').forEach((row) => seen.observe(row));</script>`);
  await expect(page.locator('tr').nth(1)).toHaveCSS('opacity', '1');
  expect((await collect({ headers: { id: 'Id' } })).incomplete).toBeUndefined();
  expect(lists().flat()).toEqual(['a', 'b', 'c', 'd']);

  await page
    .locator('tbody')
    .evaluate((body) => body.insertAdjacentHTML('beforeend', '<tr style="opacity:0"><td>bait'));
  const result = await collect({ pattern: { rows: 'tr[style]', fields: { id: 'td' } }, replace: true });
  expect(lists().flat()).toEqual(['a', 'b', 'c', 'd']);
  expect(result.incomplete).toContain('1 row did not come into sight');
  expect(notes().join()).toMatch(/Skipped .*withheld: it is not visible/);
  expect(result.message).not.toContain('bait');
});

const job = (title, firm, city) =>
  `<li><h3>${title}</h3><div>${firm && `<span><i class=firm></i> ${firm}</span>`} <span><i class=map></i> ${city}</span></div></li>`;
const comment = (by, text, replies = '') => `<li class=comment><b>${by}</b><p>${text}</p><ul>${replies}</ul></li>`;
const post = (title, day, count) => `<article><h2>${title}</h2><p>Mar ${day}, 2026 · ${count} comments</p></article>`;

test('tells fields and rows from their look-alikes', async ({ open }) => {
  const { collect, lists } =
    await open(`<ol>${job('Dev', 'Acme', 'Bern')}${job('QA', '', 'Oslo')}${job('PM', 'Ion', 'Rome')}</ol>
    <ul>${comment('ann', 'First', comment('bob', 'Reply'))}${comment('di', 'Second')}</ul>
    <main>${post('Tea', 1, 1)}${post('Chai', 2, 12)}</main>
    <div class=offer><s>$80</s> <em>$60</em></div>
    <table><tr><th>Item<th>Qty<th>Sum<tr><td>Bolt<td>2<td>$4<tr><td colspan=2>Subtotal<td>$4<tr><td colspan=2>VAT<td>$1</table>
    <div><div class=k>Fax</div><div class=v></div><div class=k>Zip</div><div class=v>LS1</div></div>
    <div><h2>204</h2><p>Users</p><h2>87</h2><p>Orders</p></div>
    <div><h3>55</h3><p>Refunds</p><small style="display:block">+9 this week</small></div>`);
  for (const [step, rows] of [
    [{ like: { title: 'Dev', firm: 'Acme', city: 'Bern' } }, 'Dev,Acme,Bern;QA,,Oslo;PM,Ion,Rome'],
    [{ like: { by: 'ann', text: 'First' } }, 'ann,First;bob,Reply;di,Second'],
    [{ like: { title: 'Tea', day: 'Mar 1, 2026', count: '1' } }, 'Tea,"Mar 1, 2026",1;Chai,"Mar 2, 2026",12'],
    [{ pattern: { rows: '.offer', fields: { price: '> *' } } }, '$60'],
    [{ headers: { item: 'Item', sum: 'Sum' } }, 'Bolt,$4'],
    [{ facts: { fax: 'Fax', users: 'Users', refunds: 'Refunds' } }, ',204,55'],
  ]) {
    await collect({ replace: true });
    const { message } = await collect(step);
    const lines = lists().map((row) => row.filter((cell, at) => cell !== null || at < 2 || !step.facts).join());
    expect(lines.join(';'), message).toBe(rows.replaceAll('"', ''));
  }
});

test('skips a sure header, notes a likely one, and takes no title or "More" link for a row', async ({ open }) => {
  const line = (a, b, style = '') => `<div class=line style="${style}"><span>${a}</span> <i>${b}</i></div>`;
  const { collect, lists, notes } = await open(
    `<h1>Staff</h1>${line('Name', 'Team', 'font-weight:bold')}${line('Ann', 'Red')}${line('Bob', 'Blue')}<p><a href=/2>More</a>`,
  );
  await collect({ like: { who: 'Ann', side: 'Red' }, limit: 2 });
  expect(notes()).toEqual(['Kept a first row that may be a header: "Name Team".']);
  await collect({ replace: true });
  await collect({ like: { name: 'Ann', team: 'Red' } });
  expect(lists().map((row) => row.filter(Boolean).join())).toEqual(['Ann,Red', 'Bob,Blue']);
  expect(notes()[1]).toBe('Skipped 1 row of the list under "Staff": "Name Team" (header).');
});

for (const [what, loads, words] of [
  ['a pager brings nothing and goes away', ['/none'], 'no new rows came'],
  ['a later "Load more" fails', ['/more', '/gone'], 'a request failed'],
]) {
  test(`is incomplete when ${String(what)}`, async ({ open }) => {
    const { collect } = await open({
      '/': `<ul><li>a<li>b</ul><button>More</button><script>const loads = ${JSON.stringify(loads)};
        document.querySelector('button').onclick = async ({ target }) => {
          const response = await fetch(loads.shift()); target.disabled = loads.length === 0;
          if (response.ok) document.querySelector('ul').innerHTML += await response.text(); };</script>`,
      '/more': '<li>c',
      '/none': '',
    });
    expect((await collect({ like: { id: 'a' }, next: { name: 'More' } })).incomplete).toContain(words);
  });
}
