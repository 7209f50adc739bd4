import { demoPassword } from '#sandbox/password';
import { expect, test } from './support.ts';

const tokenOn = async (response) => /name="csrf" value="([^"]+)"/.exec(await response.text())[1];

async function signIn(request, start, change = {}) {
  const csrf = await tokenOn(await request.get(start));
  const form = { csrf, email: 'finance@example.test', password: demoPassword(), ...change };
  return request.post(new URL('/portal/login', start).href, { form });
}

test('the portal shows no invoices without the password and the form’s token', async ({ request, sandbox }) => {
  const start = `${sandbox.url}/portal`;
  expect((await signIn(request, start, { password: 'wrong' })).status()).toBe(401);
  expect((await signIn(request, start, { csrf: 'wrong' })).status()).toBe(403);
  expect((await request.get(`${start}/invoices`)).url()).toBe(start);
  expect((await signIn(request, start)).url()).toBe(`${start}/invoices`);
});

test('`outage` fails one page once, and `shuffle` changes only the order', async ({ request, sandbox }) => {
  const pages = () => Promise.all([1, 2, 3].map((page) => request.get(`${sandbox.url}/portal/invoices?page=${page}`)));
  const rows = async () =>
    (await Promise.all((await pages()).map((each) => each.text()))).join().match(/<td.*?<\/tr>/gs);
  await signIn(request, `${sandbox.url}/portal?outage=2`);
  expect((await pages()).map((each) => each.status())).toEqual([200, 503, 200]);
  const plain = await rows();
  expect(plain).toHaveLength(14);

  await signIn(request, `${sandbox.url}/portal?shuffle=1`);
  const shuffled = await rows();
  expect(shuffled).not.toEqual(plain);
  expect(new Set(shuffled)).toEqual(new Set(plain));
});

test('an order belongs to one account, and ground truth cannot be browsed to', async ({ request, sandbox }) => {
  const shop = `${sandbox.url}/shop`;
  await request.get(`${shop}?account=first`);
  const csrf = await tokenOn(await request.get(`${shop}/products/NB-A5-R`));
  const form = {
    csrf,
    sku: 'NB-A5-R',
    colour: 'Ochre',
    quantity: 2,
    recipient: 'A',
    address: 'B',
    delivery: 'Express',
  };
  expect((await request.post(`${shop}/orders`, { form: { ...form, quantity: 0 } })).status()).toBe(422);
  await request.post(`${shop}/orders`, { form });

  const ask = (account, headers) => request.get(`${shop}/back-office/orders?account=${account}`, { headers });
  expect(await (await ask('first', { 'x-back-office': '1' })).json()).toMatchObject([{ quantity: '2' }]);
  expect(await (await ask('second', { 'x-back-office': '1' })).json()).toEqual([]);
  expect((await ask('first')).status()).toBe(404);
});

test('both origins serve the same sites', async ({ request, sandbox: { url, other } }) => {
  expect(other).not.toBe(url);
  expect(await (await request.get(`${other}/origins`)).json()).toEqual({ url, other });
});
