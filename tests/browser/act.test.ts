import { writeFileSync } from 'node:fs';
import { resolveAddress } from '#agent/browser/address';
import { PNG } from 'pngjs';
import { expect, PASSWORD, test } from './open.ts';

const log = '<p id=log></p><script>const say = (text) => log.append(text + ";")</script>';

test('a form is filled in: text, a date, a native and a custom dropdown, styled checkboxes and keys', async ({
  open,
}) => {
  const { act, click, site } = await open({
    '/': `<form action=/sent><label>Name <input name=name value=old></label><input type=date name=day aria-label=Day>
      <select name=size aria-label=Size><option>S<option value=m>Medium</select>
      <input type=hidden name=city id=city><div role=combobox aria-label=City onclick="setTimeout(() => list.hidden = false, 50)">Pick</div>
      <ul id=list hidden onclick="city.value = event.target.textContent; this.hidden = true"><li role=option>Oslo<li role=option>Rome</ul>
      <label><input type=checkbox name=a style="opacity:0;position:absolute;z-index:-1">Faded</label>
      <label><input type=checkbox name=b hidden>Hidden</label><button>Go</button></form>`,
    '/sent': 'Sent',
  });
  await act('type', { target: { role: 'textbox', name: 'Name' }, text: 'Zoë' });
  expect(await act('type', { target: { name: 'Day' }, text: '4 March' })).toMatchObject({
    failure: 'invalid',
    message: expect.stringContaining('YYYY-MM-DD'),
  });
  await act('type', { target: { name: 'Day' }, text: '2026-03-04' });
  expect((await act('select', { target: { name: 'Size' }, option: 'XL' })).message).toContain('It has "S", "Medium"');
  await act('select', { target: { name: 'Size' }, option: 'Medium' });
  await act('select', { target: { name: 'City' }, option: 'Rome' });
  await click('Faded');
  await click('Hidden');
  expect(await act('press', { key: 'Frobnicate' })).toMatchObject({ failure: 'invalid' });
  await act('press', { key: 'enter', target: { name: 'Name' } });
  expect(site.requests.map(({ url }) => url)).toContain(
    '/sent?name=Zo%C3%AB&day=2026-03-04&size=m&city=Rome&a=on&b=on',
  );
});

test('what is clickable only by handler is a control, and hovering opens a menu', async ({ open }) => {
  const { act, click, text } =
    await open(`${log}<style>#menu a { display: none } #menu:hover a { display: block }</style>
    <div id=app><div id=card>Card</div><span onclick="say('span')">Span</span><div id=menu><h2>Menu</h2><a href=#>Item</a></div></div>
    <script>card.addEventListener('click', () => say('card')); app.addEventListener('click', () => {})</script>`);
  await click('Card');
  await click('Span');
  expect((await text()).match(/clickable/g)).toHaveLength(2);
  await act('hover', { target: { role: 'heading', name: 'Menu' } });
  expect(await text()).toMatch(/card;span;[^]*link "Item"/);
});

test('a click lands far down and from under a sticky bar, or names what covers it', async ({ open }) => {
  const { click, text } = await open(`${log}<button style="position:fixed;bottom:10px" onclick="say('buy')">Buy</button>
    <p style="height:4000px"></p><a href=# onclick="say('far');return false">Far</a><p style="height:900px"></p><button disabled>Off</button>
    <div id=cookies style="position:fixed;left:0;right:0;bottom:0;height:60%;background:#ccc">We use cookies</div>`);
  expect(await click('Buy')).toMatchObject({
    failure: 'target',
    message: expect.stringMatching(/covered by <div id="cookies">.*We use cookies/),
  });
  expect((await click('Off')).message).toContain('is disabled');
  await click('Far');
  expect(await text()).toMatch(/\nfar;\n/);
});

test('a repeated control is recorded by its row, and found there after the rows are reordered', async ({
  open,
  page,
}) => {
  const rows = ['INV-10', 'INV-1', 'INV-7'].map(
    (id, n) => `<tr><td>${n + 1}<td>Acme<td>${id}<td><button onclick="say('${id}')">Open</button>`,
  );
  const { act, browser, click, numbers, text } = await open(
    `${log}<table>${rows.join('')}</table><a href=#>Top</a><a href=#>Top</a><button>Solo</button>`,
  );
  const [, second] = await numbers('button "Open"');
  expect(browser.describe({ action: 'click', target: second + 1 })).toBe('click button "Open" in the row of "INV-7"');
  const { durable } = await act('click', { target: second });
  expect(durable).toEqual({ action: 'click', target: { role: 'button', name: 'Open', row: 'INV-1' } });
  await page.evaluate(() => document.querySelector('tbody').append(document.querySelector('tr')));
  await browser.act(durable);
  expect(await text()).toContain('INV-1;INV-1;');

  expect((await act('click', { target: 5 })).durable.target).toEqual({ role: 'link', name: 'Top', nth: 2 });
  expect((await act('click', { target: 6 })).durable.target).toEqual({ role: 'button', name: 'Solo' });
  expect((await click('So*')).failure).toBeUndefined();
  expect(await click('Open')).toMatchObject({
    failure: 'target',
    message: expect.stringContaining('ambiguous: 3 match'),
  });
  await page.evaluate(() => [...document.querySelectorAll('td button')].slice(0, 2).forEach((each) => each.remove()));
  const [gone, misspelt] = await Promise.all([browser.act(durable), click('Sole')]);
  expect(gone).toMatchObject({ failure: 'target', message: expect.stringContaining('in no row that shows "INV-1"') });
  expect(misspelt.message).toContain('Found instead: button "Solo"');
});

test("a secret is typed only on its origin, by the field's own frame, and shows nowhere", async ({
  open,
  serve,
  page,
}) => {
  const other = await serve({ '/': '<input aria-label=Theirs>' });
  const { act, browser, events, journal, site, artifacts } = await open(
    {
      '/': `<input aria-label=Ours oninput="echo.textContent = document.title = this.value"><p id=echo style="font:20px monospace"></p><iframe src="${other.url}"></iframe>`,
      '*': 'Other',
    },
    { task: { secrets: { password: { env: 'UNUSED' } } } },
  );
  expect(await act('type', { target: { name: 'Theirs' }, text: '{{password}}' })).toMatchObject({ failure: 'guard' });
  expect(await page.frames()[1].inputValue('input')).toBe('');
  expect(await act('press', { key: 'Control+v' })).toMatchObject({ failure: 'guard' });
  expect(events('guard')).toMatchObject([{ guard: 'secret' }, { guard: 'secret' }]);
  const typed = await act('type', { target: { name: 'Ours' }, text: '{{password}}' });
  expect(await page.inputValue('input')).toBe(PASSWORD);
  const observation = await browser.observe();
  expect(observation.text).toContain('value="{{password}}"');
  expect(JSON.stringify([typed, observation, journal.events, [...journal.files.values()].map(String)])).not.toContain(
    'w0rd',
  );

  await act('screenshot');
  await page.evaluate((length) => (document.querySelector('p').textContent = '•'.repeat(length)), PASSWORD.length);
  await act('screenshot');
  const [secret, dots] = artifacts('screenshot');
  expect(secret.sha256).toBe(dots.sha256);
  await act('navigate', { url: '/leak?p={{password}}' });
  expect(JSON.stringify(site.requests)).not.toContain('w0rd');
});

test('an alert reaches the agent, and a confirm is never accepted on its behalf', async ({ open }) => {
  const { act, browser, click, text } = await open(`${log}<script>alert('Maintenance at 5')</script>
    <button onclick="say(confirm('Really delete?'))">Delete</button><button onclick="say(prompt('Name?'))">Rename</button>`);
  expect((await browser.observe()).notices).toEqual(['The page showed an alert: "Maintenance at 5"']);
  const asked = await click('Delete');
  expect(asked.failure).toBeUndefined();
  expect(asked).toMatchObject({ message: expect.stringContaining('Really delete?'), durable: { action: 'click' } });
  expect(await text()).toContain('Really delete?');
  expect((await click('Rename')).message).toContain('was dismissed');
  await act('dialog', { accept: true, text: 'Ann' });
  await click('Delete');
  await act('dialog', { accept: true });
  expect(await text()).toContain('false;Ann;true;');
  expect(await act('dialog', { accept: true })).toMatchObject({ failure: 'target' });
});

test('a popup becomes the active tab; tabs switch and close; back returns', async ({ open }) => {
  const active = [];
  const { act, click, text } = await open(
    {
      '/': `<a href=/two target=_blank>New</a><button onclick="window.open('/two')">Pop</button><a href=/two>Same</a>`,
      '/two': 'Second <button onclick="window.close()">Done</button>',
    },
    { onPage: (page) => active.push(page) },
  );
  await click('New');
  expect(await text()).toMatch(/Tabs: 1 .*, 2 \(active\)[^]*Second/);
  await act('tab', { index: 1 });
  expect(await text()).toContain('link "New"');
  await act('tab', { index: 2, close: true });
  await click('Pop');
  expect((await click('Done')).failure).toBeUndefined();
  await expect.poll(text).not.toContain('Tabs:');
  expect(active).toHaveLength(4);
  expect(await act('tab', { index: 2 })).toMatchObject({ failure: 'target' });
  expect(await act('back')).toMatchObject({ failure: 'invalid' });
  await click('Same');
  await act('back');
  expect(await text()).toContain('link "Same"');
});

test("only the task's files are uploaded", async ({ open }, testInfo) => {
  const [listed, unlisted] = ['listed.txt', 'unlisted.txt'].map((name) => testInfo.outputPath(name));
  for (const file of [listed, unlisted]) writeFileSync(file, 'x');
  const { act, events, text } = await open(
    `${log}<input type=file aria-label=Direct><input type=file id=f hidden onchange="say(this.files[0].name)"><button onclick="f.click()">Attach</button>`,
    { task: { files: [listed] } },
  );
  expect(await act('upload', { target: { name: 'Direct' }, file: unlisted })).toMatchObject({ failure: 'guard' });
  expect(events('guard')).toMatchObject([{ guard: 'upload' }]);
  await act('upload', { target: { name: 'Direct' }, file: 'listed.txt' });
  await act('upload', { target: { name: 'Attach' }, file: 'listed.txt' });
  expect(await text()).toMatch(/listed\.txt;[^]*"Direct" file "listed\.txt"/);
});

test('downloads are saved once each, silent ones too, and a login page named .pdf is no success', async ({ open }) => {
  const send = (body, headers) => (_, response) => void response.writeHead(200, headers).end(body);
  const attachment = { 'content-disposition': 'attachment', 'content-type': 'application/octet-stream' };
  const login = '<!doctype html><form><input type=password></form>';
  const { act, artifacts, click, journal } = await open({
    '/': `<a href=/a.csv>Export</a><a href=/fake.pdf>Fake</a>
      <button onclick="Object.assign(document.createElement('a'), { href: window.URL.createObjectURL(new Blob(['quiet'])), download: 'q.txt' }).click()">Quiet</button>`,
    '/a.csv': send('a,b', attachment),
    '/fake.pdf': send(login, attachment),
    '/page.pdf': login,
    '/real.pdf': send('%PDF-1.4 x', { 'content-type': 'application/pdf' }),
  });
  await click('Quiet');
  await expect.poll(() => artifacts('download')).toHaveLength(1);
  expect((await act('download', { target: { name: 'Export' } })).message).toContain('Downloaded "a.csv"');
  expect(await act('download', { target: { name: 'Fake' } })).toMatchObject({
    failure: 'target',
    message: expect.stringContaining('sign-in page'),
  });
  expect(await act('download', { url: '/page.pdf' })).toMatchObject({ failure: 'target' });
  expect((await act('download', { url: '/real.pdf' })).message).toContain('Downloaded "real.pdf"');
  expect(artifacts('download').map(({ path }) => String(journal.files.get(path)))).toEqual([
    'quiet',
    'a,b',
    '%PDF-1.4 x',
  ]);
});

test('a step picture follows an action that can change the page, and a screenshot can be full-page', async ({
  open,
}) => {
  const { act, artifacts, journal } = await open('<body style="margin:0;height:1500px">Tall', { stepPictures: true });
  await act('read', { find: 'Tall' });
  await act('screenshot', { name: 'whole', fullPage: true });
  expect(artifacts('step')).toMatchObject([{ mediaType: 'image/jpeg' }]);
  expect(artifacts('screenshot')).toMatchObject([{ httpStatus: 200 }]);
  expect(PNG.sync.read(journal.files.get(artifacts('screenshot')[0].path)).height).toBe(1500);
});

test('addresses are completed as a person would mean them', () => {
  const resolved = (text) => resolveAddress(text, 'http://start.test/app/home', 'http://now.test/list').href;
  expect(['example.test/a', 'localhost:81', '/x', 'report.html', '?page=2', 'about:blank'].map(resolved)).toEqual([
    'https://example.test/a',
    'http://localhost:81/',
    'http://start.test/x',
    'http://start.test/app/report.html',
    'http://now.test/list?page=2',
    'about:blank',
  ]);
  expect(() => resolveAddress('/x', undefined, 'about:blank')).toThrow('not an address');
});

test('only http and https are opened', async ({ open }, testInfo) => {
  const { act, events, site } = await open('Home');
  const file = testInfo.outputPath('truth.csv');
  writeFileSync(file, 'a');
  for (const url of [`file://${file}`, `view-source:${site.url}`, ' JavaScript:void 0', 'data:text/html,x'])
    expect(await act('navigate', { url })).toMatchObject({ failure: 'guard' });
  expect(events('guard').map(({ guard }) => guard)).toEqual(Array(4).fill('scheme'));
});

test('what the guards held back is passed on, and fails the action only if it was a page load', async ({ open }) => {
  const { act, refusals } = await open('Home');
  refusals.push({ message: 'An image was held.', navigation: false });
  const passed = await act('navigate', { url: 'about:blank' });
  expect([passed.failure, passed.message]).toEqual([undefined, 'Opened about:blank\nAn image was held.']);
  expect(passed.held).toBe(true);
  refusals.push({ message: 'The page was refused.', navigation: true });
  expect(await act('navigate', { url: '/' })).toMatchObject({ failure: 'guard', message: 'The page was refused.' });
});

test('collect goes through the pages and finish keeps its rows', async ({ open }) => {
  const table = (id, next) => `<table><tr><th>Id<th>Sum<tr><td>${id}<td>1</table>${next}`;
  const { act, browser, numbers } = await open(
    { '/': table('A', '<a href=/2>Next</a>'), '/2': table('B', '<button disabled>Next</button>') },
    { task: { columns: { id: 'text' } } },
  );
  const { durable } = await act('collect', { headers: { id: 'Id' }, next: (await numbers('link "Next"'))[0] });
  expect(durable.next).toEqual({ role: 'link', name: 'Next' });
  await act('finish', { status: 'success' });
  expect(browser.rows().map(({ id }) => id.value)).toEqual(['A', 'B']);
});

test('a row is not found by the start of another’s name, and a link styled as disabled is so', async ({ open }) => {
  const { act, click } = await open(`<ul><li>INV-7-B <button>Delete</button><li>INV-8 <button>Delete</button></ul>
    <p class=disabled><a href=# style="pointer-events:none">Next</a></p>`);
  expect((await act('click', { target: { name: 'Delete', row: 'INV-7' } })).failure).toBe('target');
  expect((await click('Next')).message).toContain('is disabled');
});
