// Tests that a `like` example becomes a pattern, and that the pattern also reads other data in the same layout.
import { expect, table, test } from './session.ts';

const SHOWN = [
  ['Red kettle', 'Oslo', '12'],
  ['Blue pan', 'New York', '1'],
  ['Green pot', 'Lima', '340'],
];
const LATER = [
  ['Wok', 'Rio de Janeiro', '1'],
  ['Tall jug', 'Bern', '77'],
  ['Lid', 'Kyiv', '5'],
  ['Cup', 'Pune', '5'],
];
const NAV = '<nav><ul><li><a href=/>Home</a><li><a href=/b>About</a></ul></nav>';
const each = (rows, draw) => rows.map((row, index) => draw(...row, index)).join('');

const LAYOUTS = {
  'cards with classes that vary': (rows) =>
    `<div>${each(rows, (name, city, n, i) => `<div class="${i % 2 ? 'odd' : 'even'} card">${i === 1 ? '<span class=flag>New</span>' : ''}<h3>${name}</h3><span class=city>${city}</span> <span class=${n > 9 ? 'many' : 'few'}>${n}</span></div>`)}</div>`,
  'cards in rows of two': (rows) =>
    [rows.slice(0, 1), rows.slice(1)]
      .map(
        (part) =>
          `<div class=row>${each(part, (name, city, n) => `<div class=col><div><b>${name}</b> <i>${city}</i> <u>${n}</u></div></div>`)}</div>`,
      )
      .join(''),
  'plain list items, each one text': (rows) =>
    `<ul>${each(rows, (name, city, n) => `<li>${name} · from ${city} · ${n} review${n === '1' ? '' : 's'}`)}</ul>`,
  'terms and definitions': (rows) =>
    `<dl>${each(rows, (name, city, n) => `<dt>${name}<dd>${city}<dd>Sold: ${n}`)}</dl>`,
  'headings and paragraphs': (rows) =>
    `<main>${each(rows, (name, city, n) => `<h2>${name}</h2><p><b>City:</b> ${city}</p><p>${n} left</p><hr>`)}</main>`,
  'a CSS grid of bare cells': (rows) =>
    `<div style="display:grid;grid-template-columns:repeat(4,1fr)">${each(rows, (name, city, n) => `<div>${name}</div><div>${city}</div><div>${n}</div><div>Buy</div>`)}</div>`,
  'a table with no header': (rows) =>
    `<table>${each(rows, (name, city, n) => `<tr><td>${name}<td>${city}<td>${n}`)}</table>`,
  'a table with headers': (rows) => table(['Name', 'City', 'Sold'], ...rows),
  'components with shadow roots': (rows) =>
    `<div>${each(rows, (name, city, n) => `<shop-card><template shadowrootmode=open><h3>${name}</h3><p>${city}</p><slot></slot></template><b>${n}</b></shop-card>`)}</div>`,
};

for (const [layout, draw] of Object.entries(LAYOUTS)) {
  test(`one example reads ${layout}, and its durable form reads other data`, async ({ open, page }) => {
    const site = { '/': NAV + draw(SHOWN), '/later': NAV + draw(LATER) };
    const { collect, lists, url } = await open(site, { name: 'text', city: 'text', count: 'integer' });
    const single = await collect({ like: { name: 'Blue pan' } });
    // A single value in a CSS grid is ambiguous: its cell may be one field of a row, or a whole card.
    const names = layout.includes('CSS grid') ? SHOWN.flatMap((row) => [...row, 'Buy']) : SHOWN.map(([name]) => name);
    expect(
      lists().map(([name]) => name),
      JSON.stringify(single),
    ).toEqual(names);

    const result = await collect({ like: { name: 'Red kettle', city: 'Oslo', count: '12' }, replace: true });
    expect(lists(), JSON.stringify(result)).toEqual(SHOWN);

    expect(JSON.stringify(result.durable)).not.toMatch(/kettle|Oslo|12/);
    await page.goto(`${url}/later`);
    await collect(result.durable);
    expect(lists(), JSON.stringify(result.durable)).toEqual(LATER);
  });
}

const story = (id, score) =>
  `<tr class=story><td><a href="item?id=${id}">Story ${id}</a> <img alt="Icon ${id}" width=9 height=9><tr><td>${score ? `<span class=score>${score} points</span>` : ''} <span class=age><time datetime="2026-01-0${id}">${id} days ago</time></span>`;
const STORIES = `<table>${story(1, 219)}${story(2)}<tr><td colspan=2>Sponsored${story(3, 7)}</table>`;

test('reads attributes and a relative link, leaves a missing field empty and reports what did not fit', async ({
  open,
}) => {
  const { collect, lists, notes, url } = await open(STORIES, {
    url: 'url',
    points: 'integer',
    day: 'date',
    icon: 'text',
  });
  await collect({ like: { url: 'item?id=1', points: '219 points', day: '2026-01-01', icon: 'Icon 1' } });
  expect(lists()).toEqual([
    [`${url}/item?id=1`, '219', '2026-01-01', 'Icon 1'],
    [`${url}/item?id=2`, null, '2026-01-02', 'Icon 2'],
    [`${url}/item?id=3`, '7', '2026-01-03', 'Icon 3'],
  ]);
  expect(notes()).toEqual([expect.stringMatching(/Skipped 1 row.*"Sponsored"/)]);
});

test('a written pattern reaches siblings and parts of a text, but never into the next row', async ({ open }) => {
  const { collect, lists } = await open(STORIES);
  await collect({
    pattern: {
      rows: '.story',
      fields: { id: 'a @href | *id={}', points: '+1 span | {#} point*', third: '+2 .', beyond: '+4' },
    },
  });
  expect(lists()).toEqual([
    ['1', '219', null, null],
    ['2', null, 'Sponsored', null],
    ['3', '7', null, null],
  ]);
});

test('says what is wrong with an example or a pattern', async ({ open }) => {
  const { collect } = await open(STORIES);
  for (const [fields, failure, words] of [
    [{ like: { title: 'Story 1', points: '21' } }, 'target', 'does not show points "21"'],
    [{ pattern: { rows: '.gone', fields: { a: '.' } } }, 'target', '".gone"'],
    [{ pattern: { rows: '.story', fields: { a: '.gone' } } }, 'target', 'The first reads "Story 1"'],
    [{ pattern: { rows: 'tr', fields: { a: 'a!' } } }, 'invalid', 'not valid CSS'],
    [{ pattern: { rows: 'tr', fields: { a: 'a | points' } } }, 'invalid', 'exactly one {}'],
  ])
    expect(await collect(fields)).toEqual({ failure, message: expect.stringContaining(words) });
});

test('`table` picks one of two lists, whose header row is skipped, and a bare amount keeps its currency', async ({
  open,
}) => {
  const list = (title, ...rows) =>
    `<section><h2>${title}</h2><div class="line head"><b>Item</b> <i>Price</i></div>${each(rows, (name, price) => `<div class=line><b>${name}</b> <i>${price}</i></div>`)}</section>`;
  const html = list('Open', ['Pan', '$1.00'], ['Pot', '$2.00']) + list('Closed', ['Jug', '$3.50'], ['Cup', '€4.00']);
  const { collect, lists } = await open(html, { name: 'text', price: 'money' });
  const { message } = await collect({ like: { name: 'Jug', price: '3.50' }, table: 'Closed' });
  expect(lists(), message).toEqual([
    ['Jug', 'USD 3.50'],
    ['Cup', 'EUR 4.00'],
  ]);
  expect(message).toContain('"Item Price" (header)');
});
