// Tests that a reading is checked against what the page declares: its pager, its row count and its column count.
import { expect, table, test } from './session.ts';

const headers = { id: 'Id' };
const two = { name: '2' };

/** A list of `last` pages. Its pager shows three numbers at a time, and marks the current one only by its look. */
const paged = (last, afterDrawing = '') => `${table(['Id'], [''])}<p id=bar></p><script>
  function show(page) {
    document.querySelector('td').textContent = 'r' + page;
    const numbers = [0, 1, 2].map((at) => Math.max(1, Math.min(page - 1, ${last} - 2)) + at);
    bar.innerHTML = numbers.map((n) =>
      '<button onclick=show(' + n + ') style=color:' + (n === page ? 'red' : 'black') + '>' + n + '</button>').join('');
    ${afterDrawing}
  }
  show(1)</script>`;

test('follows page numbers that slide along, to the last', async ({ open }) => {
  const { collect, finish, lists } = await open(paged(5));
  expect((await collect({ headers, next: two })).incomplete).toBeUndefined();
  expect(lists().join()).toBe('r1,r2,r3,r4,r5');
  expect((await finish()).incomplete).toBeUndefined();
});

test('is incomplete when the page numbers go away before the last page', async ({ open }) => {
  const { collect } = await open(paged(5, `if (page === 2) bar.innerHTML = '';`));
  expect((await collect({ headers, next: two })).incomplete).toContain('confirm that page 2 is the last');
});

test('reports a pager that was not followed, unless one page is asked for', async ({ open }) => {
  const { collect, finish, notes } = await open(paged(3));
  await collect({ headers });
  expect(notes().join()).toContain("`next: { name: '2' }`");
  expect((await finish()).incomplete).toContain('more pages');
  for (const enough of [{ pages: 1 }, { limit: 1 }]) {
    await collect({ headers, replace: true, ...enough });
    expect((await finish()).incomplete).toBeUndefined();
  }
  expect((await collect({ headers, next: { name: 'Next' } })).incomplete).toContain('page numbers up to 3');
});

test('tells the signs of more rows from things that look like them', async ({ open, page }) => {
  const list = table(['Id'], ['a'], ['b']);
  const { collect, finish } = await open(list);
  for (const [html, hasMore] of [
    [`${list}<p><span>Seite 1 von 4</span><button>Weiter</button>`, true],
    [`${list}<p>1–2 sur 9`, true],
    [list.replace('<table', '<table aria-rowcount=9'), true],
    [list.replace('<table', '<table aria-rowcount=3'), false],
    [`${list}<button disabled>Next</button>`, false],
    [`${list}<p><button style=color:red>38</button><button>39</button><button>40</button>`, false],
    [`<div>${list}</div><div>${table(['Other'], ['x'])}<button>Next</button></div>`, false],
  ]) {
    await page.evaluate((body) => (document.body.innerHTML = body), html);
    await collect({ headers, replace: true });
    expect((await finish()).incomplete !== undefined, html).toBe(hasMore);
  }
});

test('reads a grid that draws only the rows and columns in view, with its equal rows', async ({ open }) => {
  const { browser, collect, lists } = await open(
    `<!doctype html><html lang=de>
    <div id=box role=grid aria-rowcount=31 aria-colcount=9 style="width:300px;height:200px;overflow:auto">
    <div id=all style="position:relative;width:900px;height:620px"></div></div><script>
    const from = (first, count, end) => Array.from({ length: count }, (_, at) => first + at).filter((n) => n < end);
    const text = (r, c) => (r ? Math.ceil(r / 3) * c + ' Billion' : 'C' + c);
    const cell = (r, c) => '<div role=' + (r ? 'gridcell' : 'columnheader') + ' aria-colindex=' + (c + 1) +
      ' style="position:absolute;width:100px;left:' + c * 100 + 'px">' + text(r, c) + '</div>';
    const row = (r) => '<div role=row aria-rowindex=' + (r + 1) + ' style="position:absolute;height:20px;width:900px;top:' +
      (r ? r * 20 : box.scrollTop) + 'px">' + from(Math.floor(box.scrollLeft / 100), 4, 9).map((c) => cell(r, c)).join('') + '</div>';
    (box.onscroll = () => (all.innerHTML = [0, ...from(Math.floor(box.scrollTop / 20) || 1, 11, 31)].map(row).join('')))();
    </script>`,
    { near: 'number', far: 'number' },
  );
  expect((await browser.observe()).text).toContain('(part of a table of 31 rows and 9 columns)');
  const { incomplete, message } = await collect({ headers: { near: 'C1', far: 'C8' } });
  expect(incomplete).toBeUndefined();
  // A German billion is a million millions, so each cell must have kept the page's language.
  const wholes = Array.from({ length: 30 }, (_, at) => Math.floor(at / 3) + 1);
  expect(
    lists().map((each) => each.join()),
    message,
  ).toEqual(wholes.map((whole) => `${whole * 1e12},${whole * 8e12}`));
});

test('records the whole headers and the rows that it inferred to be totals', async ({ open }) => {
  const { collect } = await open(table(['Ref', 'Town', 'Amount due'], ['INV-7 (new)', 'Oslo', 1], ['Total', '', 1]));
  const list = await collect({ headers: { town: 'Town', amount: 'Amount' } });
  expect(list.durable).toMatchObject({ headers: { town: 'Town', amount: 'Amount due' }, skip: ['Total'] });
  const fact = await collect({ facts: { amount: { row: 'INV-7', column: 'Amount' } }, replace: true });
  expect(fact.durable.facts).toEqual({ amount: { row: 'INV-7 (new)', column: 'Amount due' } });
});

test('judges a lone control under a table by its markup, and notes one that does not say', async ({ open, page }) => {
  const list = table(['Id'], ['a'], ['b']);
  const { collect, finish, notes } = await open(list);
  for (const [html, expected] of [
    ['<button id=btnNext>Weiter</button>', 'partial'],
    ['<button>次へ ›</button>', 'partial'],
    ['<button><svg class=icon-chevron-right width=9 height=9></svg></button>', 'partial'],
    ['<p class=pagination><button disabled>Назад</button><button>Далее</button>', 'partial'],
    ['<button>Suivant</button>', 'noted'],
    ['<button><svg width=9 height=9></svg></button>', 'noted'],
    ['<button>Zurück</button><button disabled>Weiter</button>', 'whole'],
    ['<a href=/about>Impressum</a>', 'whole'],
  ]) {
    await page.evaluate((body) => (document.body.innerHTML = body), list + html);
    const known = notes().length;
    await collect({ headers, replace: true });
    const isNoted = notes().length > known;
    const isPartial = (await finish()).incomplete !== undefined;
    expect({ isNoted, isPartial }, html).toEqual({ isNoted: expected !== 'whole', isPartial: expected === 'partial' });
  }
});

test('reads a grid with its header last, its pinned column in a second grid, and its own scroll bar', async ({
  open,
}) => {
  const row = (role, texts) =>
    `<div role=row style="display:flex;width:max-content">${texts.map((text) => `<div role=${role} style="width:100px">${text}</div>`).join('')}</div>`;
  const grid = (width, indent, header, ...rows) => {
    const group = (html) =>
      `<div role=rowgroup style="overflow:hidden"><div style="margin-left:${indent}px">${html}</div></div>`;
    return `<div role=table style="position:absolute;top:0;width:${width}px;display:flex;flex-direction:column-reverse">
      ${group(rows.map((texts) => row('cell', texts)).join(''))}${group(row('columnheader', header))}</div>`;
  };
  const { collect, lists } = await open(`<div>
    ${grid(300, 100, ['B', 'C', 'D', 'E'], ['b1', 'c1', 'd1', 'e1'], ['b2', 'c2', 'd2', 'e2'])}
    ${grid(100, 0, ['A'], ['a1'], ['a2'])}</div><script>
    const [body, head] = document.querySelectorAll('[role=rowgroup]');
    body.onscroll = () => (head.scrollLeft = body.scrollLeft)</script>`);
  const { incomplete, message } = await collect({ headers: { a: 'A', b: 'B', e: 'E' } });
  expect(incomplete).toBeUndefined();
  expect(lists().join(' '), message).toBe('a1,b1,e1 a2,b2,e2');
});
