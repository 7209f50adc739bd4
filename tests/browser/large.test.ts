// On a large page, elements with the same markup share one reading of their style. That must never show hidden text.
import { observe } from '#agent/index';
import { expect, test } from './open.ts';

const FILLER = '<i></i>'.repeat(1200);
const COUNTER =
  '<script>let reads = 0; const read = getComputedStyle; getComputedStyle = (...all) => (reads++, read(...all))</script>';
const twins = (open = '<p>', second = open) => `${open}Shown</p>${second}Bait</p>`;

// Each case is a style sheet and two similar elements. The style hides the one that says "Bait".
const CASES = {
  position: ['p:nth-child(2) { opacity: 0 }', twins()],
  sibling: ['p + p { color: #fff }', twins()],
  id: ['u, #b { opacity: 0 }', twins('<p id=a>', '<p id=b>')],
  attribute: ['[data-x="1,)"] { opacity: 0 }', twins('<p data-x=0>', '<p data-x="1,)">')],
  content: [':is(u, p):has(> b) { opacity: 0 }', twins('<p>', '<p><b></b>')],
  ancestor: ['div:last-child p { opacity: 0 }', '<div><p>Shown</p></div><div><p>Bait</p></div>'],
  'escaped class': ['.a\\:b.\\31 0:not(.absent):last-child { opacity: 0 }', twins('<p class="a:b 10">')],
  'class in another case': ['.ROW:last-child { opacity: 0 }', twins('<p class=row>')],
  'inline style': ['', twins('<p style="opacity:1">', '<p style="opacity:0">')],
  'old attribute': ['', '<font color=black>Shown</font><font color=white>Bait</font>'],
  condition: ['@layer a { @media screen { p:last-child { opacity: 0 } } }', twins()],
  nesting: ['p { &:last-child { opacity: 0 } }', twins()],
  container: [
    'main { display: grid; grid-template-columns: 300px 99px } div { container-type: size; height: 50px } @container (width < 100px) { p { opacity: 0 } }',
    '<div><p>Shown</p></div><div><p>Bait</p></div>',
  ],
  'computed value': ['p { opacity: calc(2 - sibling-index()) }', twins()],
  'computed inline value': ['', twins('<p style="opacity:attr(n type(<number>))" n=1>').replace(/1>Bait/, '0>Bait')],
  animation: ['', `${twins()}<script>document.querySelector('p + p').animate({ opacity: [0, 0] }, 1e9)</script>`],
  popover: [
    '',
    '<p popover>Bait</p><p popover>Shown</p><script>document.querySelector("p + p").showPopover()</script>',
  ],
  shadow: [
    '',
    twins('<p>', '<p><template shadowrootmode=open><style>:host { opacity: 0 }</style><slot></slot></template>'),
  ],
  'sheet of another origin': ['@import "OTHER";', twins()],
};

test('of two twins on a large page, the one that is hidden in any way is withheld', async ({ page, serve }) => {
  const other = await serve({
    '/': (_, response) => (response.setHeader('content-type', 'text/css'), 'p:last-child { opacity: 0 }'),
  });
  const pages = Object.values(CASES).map(
    ([style, html]) => `<style>${style.replace('OTHER', other.url)}</style>${FILLER}<main>${html}</main>`,
  );
  const { url } = await serve({ '*': (request) => pages[request.url.slice(1)] ?? '' });
  for (const [number, name] of Object.keys(CASES).entries()) {
    await page.goto(`${url}/${number}`);
    // The second reading may use a copy of a sheet from another origin.
    for (const reading of [await observe(page), await observe(page)])
      expect.soft(reading.text.match(/Shown|Bait/g), name).toEqual(['Shown']);
  }
});

test("a large table's styles are read a few times, and not once for each cell", async ({ page }) => {
  const rows = '<tr class=row><td><a href=/a>A</a><td>1'.repeat(3000);
  await page.setContent(`<style>.row:nth-child(2n) { background: #eee }</style><table><tr><th>Id<th>N${rows}</table>
    ${COUNTER}`);
  expect((await observe(page, { all: true })).text.match(/link "A"\] \| 1 \|/g)).toHaveLength(3000);
  expect(await page.evaluate('reads')).toBeLessThan(1100);
});

test('styles are shared under a sheet from another origin too, and what it hides stays withheld', async ({
  page,
  serve,
}) => {
  const SHEETS = {
    '/plain': 'p:last-child { opacity: 0 }',
    '/importing': '@import "/plain";',
    '/utf16': Buffer.from('\ufeffp:last-child { opacity: 0 }', 'utf16le'),
  };
  const other = await serve({
    '/moved': (_, response) => void response.writeHead(302, { location: '/plain' }).end(),
    '/missing': (_, response) => void response.writeHead(404).end(),
    '*': ({ url }, response) => void response.setHeader('content-type', 'text/css').end(SHEETS[url]),
  });
  const { url } = await serve({
    '*': (
      request,
    ) => `<link rel=stylesheet href=${other.url}${request.url}><link rel=stylesheet href=${other.url}/missing>
      ${FILLER.repeat(2)}<main>${twins()}</main>
      ${COUNTER}`,
  });
  for (const [path, shares] of Object.entries({
    '/plain': true,
    '/moved': true,
    '/importing': false,
    '/utf16': true,
  })) {
    await page.goto(url + path);
    const first = await observe(page);
    await page.evaluate('reads = 0');
    const { text } = await observe(page);
    expect.soft(text, path).toBe(first.text);
    expect.soft(text.match(/Shown|Bait/g), path).toEqual(['Shown']);
    expect.soft(await page.evaluate('reads < 1100'), path).toBe(shares);
  }
});

test('a session shares styles even if a hundred requests follow the sheet', async ({ open, page, serve }) => {
  const css = 'p:last-child { opacity: 0 } .loss::before { content: "-" }';
  const other = await serve({ '/': (_, response) => void response.setHeader('content-type', 'text/css').end(css) });
  const pictures = Array.from({ length: 110 }, (_, at) => `<img alt="" src=/${at}.png>`).join('');
  const { text } = await open(`<link rel=stylesheet href=${other.url}>${pictures}${FILLER.repeat(2)}
    <div class=loss>5</div><main>${twins()}</main>${COUNTER}`);
  await page.waitForLoadState();
  await text();
  await page.evaluate('reads = 0');
  expect((await text()).match(/-5|Shown|Bait/g)).toEqual(['-5', 'Shown']);
  expect(await page.evaluate('reads')).toBeLessThan(1100);
});
