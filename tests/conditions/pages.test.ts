import { expect, test } from '../stage/staging.ts';

const table = (id, headers, row, more = '') =>
  `<table id="${id}"><tr>${headers.map((name) => `<th>${name}`).join('')}<tr>${row}${more}</table>`;
const strict = (html) => (_, response) => {
  response.setHeader('content-security-policy', "default-src 'none'; require-trusted-types-for 'script'");
  return html;
};

async function open(stage, condition, url, task) {
  const opened = await stage({ url, ...task }, { under: { condition, seed: '1' } });
  await opened.startCondition();
  await opened.page.goto(url);
  return opened;
}

test('restyle reorders a plain table and its later rows, and no table whose meaning rests on order', async ({
  serve,
  stage,
}) => {
  const [names, cells] = [['Item', 'Price'], '<td>Tea<td>3'];
  const site = await serve({
    '/': `<style>#styled td:nth-child(2)::before { content: '$' }</style>
      ${table('plain', names, cells)} ${table('styled', names, cells)} ${table('scripted', names, cells)}
      ${table('years', ['2025', '2026'], cells)} ${table('spanned', names, cells, '<tr><td colspan=2>More')}
      ${table('fields', names, '<td>Tea<td><input>')}
      <button onclick="plain.tBodies[0].insertAdjacentHTML('beforeend', '<tr><td>Cake<td>4');
        scripted.rows[1].cells[1].textContent = 5">Update</button>`,
  });
  const { page } = await open(stage, 'restyle', site.url);
  await expect(page.locator('#scripted td')).toHaveText(['3', 'Tea']);
  await page.getByRole('button').click();
  await expect(page.locator('#plain :is(th, td)')).toHaveText(['Price', 'Item', '3', 'Tea', '4', 'Cake']);
  await expect(page.locator('#scripted :is(th, td)')).toHaveText(['Item', 'Price', 'Tea', '5']);
  for (const id of ['styled', 'years', 'spanned', 'fields'])
    await expect(page.locator(`#${id} td`).first()).toHaveText('Tea');
  expect(page.viewportSize().width).toBeGreaterThan(1280);
});

test('a popup stays until it is closed, under a strict policy, and a later route brings the other', async ({
  serve,
  stage,
}) => {
  const site = await serve({ '*': strict('<h1>Shop</h1>') });
  const { page, of } = await open(stage, 'popup', site.url);
  const dialog = page.locator('dialog:modal');
  await page.evaluate(() => document.body.replaceChildren('Drawn anew'));
  await dialog.getByRole('button').first().click();
  await expect(dialog).toHaveCount(0);
  await page.evaluate(() => ['a', 'b', 'c'].forEach((path) => history.pushState(null, '', path)));
  await dialog.getByRole('button').last().click();
  await page.reload();
  await expect(dialog).toHaveCount(0);
  expect(new Set(of('condition').map(({ added }) => added[1]))).toEqual(
    new Set(['We value your privacy', 'Join our newsletter']),
  );
});

test('a guard holds a request before a condition can answer it', async ({ serve, stage }) => {
  const site = await serve({ '/': 'Home' });
  const rule = { name: 'down', requests: 'POST /save', status: 500 };
  const { page, of } = await open(stage, rule, site.url, { readOnly: true });
  await expect(page.evaluate(() => fetch('/save', { method: 'POST' }))).rejects.toThrow();
  expect([of('guard').length, of('condition')]).toEqual([1, []]);
});
