// Tests lists that need paging or scrolling, and `each`, which opens a page for every row.
import { rowValues } from '#agent/contract/result';
import { expect, table, test } from './session.ts';

const headers = { id: 'Id' };
const next = { role: 'link', name: 'Next' };
const listing = (ids, to) => table(['Id'], ...ids.map((id) => [id])) + (to ? `<a href="${to}">Next</a>` : '');

test('follows pages to the last, journalling each, and a later page settles the order of dates', async ({ open }) => {
  const site = { '/': listing(['03/04/2026'], '/2'), '/2': listing(['25/04/2026']) };
  const { collect, lists, journal } = await open(site, { id: 'date' });
  expect((await collect({ headers, next })).incomplete).toBeUndefined();
  expect(lists()).toEqual([['2026-04-03'], ['2026-04-25']]);
  const events = journal.events.filter(({ type }) => type === 'rows');
  expect(events.map(({ from, rows }) => [from, rows.length])).toEqual([
    [0, 1],
    [1, 1],
    [0, 2],
  ]);
  expect(events.at(-1).rows.map(rowValues)).toEqual([{ id: '2026-04-03' }, { id: '2026-04-25' }]);
});

const STOPS = {
  'pages cycle back to the first': [listing(['a'], '/2'), /cycle: after page 2 came page 1/],
  'the session expires': [
    (_request, response) => void response.writeHead(302, { location: '/login' }).end(),
    /Page 3 .*login-wall/,
  ],
  'a page is an error': [(_request, response) => ((response.statusCode = 500), 'Oops'), /HTTP 500/],
};
for (const [what, [third, words]] of Object.entries(STOPS)) {
  test(`stops and says so, keeping its rows, when ${what}`, async ({ open }) => {
    const login =
      '<title>Sign in</title><h1>Sign in</h1><form><input name=user><input type=password><button>Sign in</button></form>';
    const { collect, lists, notes } = await open({
      '/': listing(['a'], '/2'),
      '/2': listing(['b'], '/3'),
      '/3': third,
      '/login': login,
    });
    const { incomplete, failure } = await collect({ headers, next });
    expect(incomplete).toMatch(words);
    expect(failure).toBeUndefined();
    expect(lists()).toEqual([['a'], ['b']]);
    expect(notes()).toEqual([expect.stringMatching(words)]);
  });
}

for (const [what, assign] of [
  ['in-place paging', '='],
  ['"Load more"', '+='],
]) {
  test(`reads each row once under ${what}, and stops at \`limit\``, async ({ open, page }) => {
    const { collect, lists } = await open(`<ul><li>row 1<li>same</ul><button>More</button><script>let n = 1;
      document.querySelector('button').onclick = ({ target }) => {
        document.querySelector('ul').innerHTML ${assign} '<li>row ' + ++n + '<li>same'; target.disabled = n === 3; };</script>`);
    const step = { like: { id: 'row 1' }, next: { role: 'button', name: 'More' }, replace: true };
    expect((await collect(step)).incomplete).toBeUndefined();
    expect(lists().flat()).toEqual(['row 1', 'same', 'row 2', 'same', 'row 3', 'same']);
    await page.reload();
    await collect({ ...step, limit: 3 });
    expect(lists().flat()).toEqual(['row 1', 'same', 'row 2']);
    await expect(page.getByRole('button')).toBeEnabled();
  });
}

for (const [how, change] of [
  ['is renamed', "target.textContent = 'Show less'"],
  ['is hidden', 'target.hidden = true'],
  ['is disabled', 'target.disabled = true'],
]) {
  test(`stops clicking a "Load more" that ${how} at the end`, async ({ open, page }) => {
    const { collect, lists } = await open(`<ul><li>row 1<li>row 2</ul><button>More</button><script>let n = 2;
      document.querySelector('button').onclick = ({ target }) => {
        document.querySelector('ul').insertAdjacentHTML('beforeend', '<li>row ' + ++n); if (n === 5) ${change}; };</script>`);
    const { incomplete } = await collect({ like: { id: 'row 1' }, next: { role: 'button', name: 'More' } });
    expect(incomplete).toBeUndefined();
    expect(lists()).toHaveLength(5);
    expect(await page.evaluate('n')).toBe(5);
  });
}

// Rows 100 to 199 are all alike, and the rows' elements are reused out of order.
const label = (index) => (index >= 100 && index < 200 ? 'same' : `row ${index}`);
const virtualised = (length, schedule) => `<div id=box style="height:600px;overflow:auto">
  <div id=all style="position:relative;height:${length * 20}px">${'<div class=row style="position:absolute"></div>'.repeat(40)}</div></div>
  <script>const label = ${String(label)};
  function draw() {
    const first = Math.min(${length} - 40, Math.max(0, Math.floor(box.scrollTop / 20) - 4));
    for (let i = first; i < first + 40; i++) { const row = all.children[i % 40]; row.style.top = i * 20 + 'px'; row.textContent = label(i); }
  }
  box.onscroll = () => ${schedule}; draw(); box.scrollTop = 900;</script>`;

for (const [length, when, schedule] of [
  [10_000, 'at once', 'draw()'],
  [300, 'late', 'setTimeout(draw, 30)'],
]) {
  test(`reads exactly the ${length} rows of a virtualised list that redraws ${when}`, async ({ open }) => {
    const { collect, lists } = await open(virtualised(length, schedule));
    const { message, incomplete } = await collect({ pattern: { rows: '.row', fields: { id: '.' } }, scroll: true });
    expect(incomplete).toBeUndefined();
    expect(lists().join()).toBe(Array.from({ length }, (_, index) => label(index)).join());
    expect(message.length).toBeLessThan(400);
  });
}

test('an endless list stops at `limit`, or at the cap and says so', async ({ open }) => {
  const { collect, lists } = await open(`<!doctype html><ul></ul><script>let n = 0;
    const more = () => document.querySelector('ul').insertAdjacentHTML('beforeend', '<li style="height:400px">post ' + ++n);
    onscroll = () => scrollY + innerHeight > document.body.scrollHeight - 50 && more(); more(); more(); more();</script>`);
  const step = { like: { id: 'post 1' }, scroll: true, replace: true };
  expect((await collect({ ...step, limit: 9 })).incomplete).toBeUndefined();
  expect(lists().flat()).toEqual(Array.from({ length: 9 }, (_, index) => `post ${index + 1}`));
  expect((await collect(step)).incomplete).toContain('still growing after 250 loads');
});

const PULLS = {
  '/': table(['Id'], ['<a href=/a>a</a>'], ['<a href=/b>b</a>'], ['<a href=/gone>c</a>']),
  '/a': '<p>Owner: Ada</p><p>Reviewer: Kim</p>',
  '/b': '<p>Owner: Bo</p>',
  '/sizes': table(['Id', 'Size'], ['B', 2], ['z', 9], ['a', 1]),
};

test('`each` joins every page’s facts to its row, saves screenshots, names what failed and returns', async ({
  open,
  page,
}) => {
  const { collect, lists, journal, url } = await open(PULLS, {
    id: 'text',
    owner: 'text',
    reviewer: { type: 'text', optional: true },
  });
  await collect({ headers });
  const { incomplete } = await collect({
    each: 'id',
    facts: { owner: 'Owner', reviewer: 'Reviewer' },
    screenshot: true,
  });
  expect(lists()).toEqual([
    ['a', 'Ada', 'Kim'],
    ['b', 'Bo', null],
    ['c', null, null],
  ]);
  expect(incomplete).toMatch(/^Not every row's page was read: \S+gone of row 3 .*404/);
  const shots = journal.events.filter(({ artifact }) => artifact?.kind === 'screenshot');
  expect(shots.map(({ artifact }) => artifact.url)).toEqual([`${url}/a`, `${url}/b`]);
  expect(page.url()).toBe(`${url}/`);
});

test('`join` adds to rows by a column or to the last one, and makes no new rows', async ({ open, page }) => {
  const { collect, lists, url } = await open(PULLS);
  await collect({ headers });
  await page.goto(`${url}/sizes`);
  expect((await collect({ headers: { id: 'Id', size: 'Size' }, join: 'id' })).message).toContain(
    'No row has the id "z"',
  );
  await page.goto(`${url}/b`);
  await collect({ facts: { owner: 'Owner' }, join: 'last' });
  expect(lists()).toEqual([
    ['a', '1', null],
    ['b', '2', null],
    ['c', null, 'Bo'],
  ]);
});

test('notes a last page that has a pager under another name', async ({ open }) => {
  const { collect, notes } = await open({
    '/': listing(['a'], '/2'),
    '/2': `${listing(['b'])}<a href=/3>Next page</a>`,
  });
  await collect({ headers, next });
  expect(notes()).toEqual([expect.stringMatching(/ended on page 2.*Next page/)]);
});
