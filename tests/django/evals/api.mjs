// The shop's API, for making a trial's own orders and for reading what the database holds.
import { isDeepStrictEqual } from 'node:util';

const ordersUrl = ({ baseURL, trialId }) => `${baseURL}/api/orders?reference=${trialId}`;
const order = ({ trialId }, { suffix = '', quantity = 1, shipped = false }) => ({
  reference: trialId + suffix,
  quantity,
  shipped,
});

export async function addOrders(trial, orders) {
  await fetch(ordersUrl(trial), { method: 'POST', body: JSON.stringify(orders.map((each) => order(trial, each))) });
}

export async function hasOrders(trial, orders) {
  const expected = orders.map((each) => order(trial, each));
  const actual = await (await fetch(ordersUrl(trial))).json();
  return { name: 'saved orders', passed: isDeepStrictEqual(actual, expected), expected, actual };
}

export async function products({ baseURL }, word = '') {
  const all = await (await fetch(`${baseURL}/api/products`)).json();
  return all.filter(({ name }) => name.includes(word)).map(({ sku, price }) => ({ sku, price }));
}
