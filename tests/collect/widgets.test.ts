// Tests grids with the markup that UI libraries produce, and lists that load their rows late.
import { cells, expect, table, test } from './session.ts';

const next = { name: 'More' };

test('reads a header, body and footer that are drawn apart, wider than their box', async ({ open }) => {
  const part = (overflow, html) =>
    `<div style="width:300px;overflow:${overflow}"><table style="width:2000px">${html}</table></div>`;
  const row = (id) => `<div style="display:flex"><div style="width:100px">${id}</div><div>${id}!</div></div>`;
  const pinned = (column, texts) =>
    `<div>${texts.map((text, at) => `<div role=row aria-rowindex=${at + 1}><div role=${at ? 'gridcell' : 'columnheader'} aria-colindex=${column}>${text}</div></div>`).join('')}</div>`;
  const { collect, lists } = await open(`<!doctype html>
    ${part('hidden', cells(['Id', 'Far'], 'th'))}${part('auto', cells(['a', 1]))}${part('hidden', `<tfoot>${cells(['Id', 'Far'], 'th')}`)}
    <div><table><tr><th width=96>Key<th>Word</table><div>${row('x')}${row('y')}</div></div>
    <div role=grid style="display:flex">${pinned(1, ['Who', 'Ann', 'Bob'])}${pinned(2, ['Town', 'Oslo', 'Rome'])}</div>`);
  for (const [step, rows] of [
    [{ headers: { a: 'Id', b: 'Far' } }, 'a,1'],
    [{ headers: { a: 'Key', b: 'Word' } }, 'x,x!;y,y!'],
    [{ like: { a: 'Bob', b: 'Rome' } }, 'Ann,Oslo;Bob,Rome'],
  ]) {
    const { message } = await collect({ ...step, replace: true });
    expect(lists().join(';'), message).toBe(rows);
  }
});

test('scrolls a list that draws only the rows in view, unasked, though it misplaces them after a jump', async ({
  open,
}) => {
  const { collect, lists } = await open(`<div id=box style="height:200px;overflow:hidden">
    <div id=all style="position:relative;height:2000px"></div></div><script>let [last, drift] = [0, 0];
    (box.onscroll = () => {
      if (box.scrollTop - last > 150) drift = 3;
      last = box.scrollTop;
      const first = Math.floor(last / 20);
      all.innerHTML = Array.from({ length: 12 }, (_, at) =>
        '<p style="position:absolute;margin:0;top:' + (first + at) * 20 + 'px">row ' + (first + at + drift)).join('');
    })();</script>`);
  const { incomplete } = await collect({ pattern: { rows: 'p', fields: { id: '.' } }, limit: 40 });
  expect(incomplete).toBeUndefined();
  expect(lists().flat()).toEqual(Array.from({ length: 40 }, (_, index) => `row ${index}`));
});

const growing = (where, onLoad = '') => `<ul></ul><button>More</button><script>let n = 0;
  const [list, more] = document.querySelectorAll('ul, button');
  (more.onclick = () => {
    list.insertAdjacentHTML('${where}', '<li><b>r' + ++n + '</b> <i>new</i>'); more.hidden = n === 5; ${onLoad} })();</script>`;
const pattern = { rows: 'li', fields: { id: 'b', age: 'i' } };

test('"Load more" reads only the new rows', async ({ open, page }) => {
  const spy = `if (n === 4) list.children[1].querySelectorAll = () => ((window.reread = true), []);`;
  const { collect, lists } = await open(growing('beforeend', spy), { id: 'text' });
  expect((await collect({ pattern, next })).incomplete).toBeUndefined();
  expect(lists().join()).toBe('r1,r2,r3,r4,r5');
  expect(await page.evaluate('window.reread')).toBeUndefined();
});

test('"Load more" takes each row once when new ones come on top and ages move on', async ({ open }) => {
  const age = `list.querySelectorAll('i').forEach((each) => (each.textContent = n + ' min ago'));`;
  const { collect, lists } = await open(growing('afterbegin', age), { id: 'text' });
  await collect({ pattern, next, limit: 3 });
  expect(lists().join()).toBe('r1,r2,r3');
});

test('waits for a page whose request is under way, and takes no "Loading" row for data', async ({ open, page }) => {
  // Settling does not see a worker's request. It is answered only once the step has made all its usual pauses.
  const { collect, lists } = await open({
    '/': `${table(['Id'], ['a'])}<button>More</button><script>const cell = document.querySelector('td');
      const worker = new Worker(URL.createObjectURL(new Blob(['onmessage = async ({ data }) => postMessage(await (await fetch(data)).text())'])));
      worker.onmessage = ({ data }) => (cell.textContent = data);
      document.querySelector('button').onclick = ({ target }) => {
        target.disabled = true; cell.textContent = 'Loading…'; worker.postMessage(origin + '/rows');
        const all = document.querySelectorAll.bind(document); window.looks = 0;
        document.querySelectorAll = (css) => ((looks += css === 'tr:has(td)'), all(css)); };</script>`,
    '/rows': () => page.waitForFunction(() => window.looks >= 5).then(() => 'b'),
  });
  expect((await collect({ pattern: { rows: 'tr:has(td)', fields: { id: 'td' } }, next })).incomplete).toBeUndefined();
  expect(lists().join()).toBe('a,b');
});

test('is incomplete when the request that scrolling sets off fails', async ({ open }) => {
  const { collect } = await open({
    '/': `<!doctype html><ul><li style="height:900px">a<li style="height:900px">b</ul><script>onscroll = () => ((onscroll = null), fetch('/rows'))</script>`,
    '/rows': (_request, response) => ((response.statusCode = 500), 'Oops'),
  });
  expect((await collect({ like: { id: 'a' }, scroll: true })).incomplete).toContain('a request failed');
});
