// Grades an order on the shop's own state: exactly one order, and the one that was asked for.
import { readFileSync } from 'node:fs';
import type { CheckContext } from 'proofrun';
import { askSandbox } from '../back-office.ts';

type Order = Record<string, string>;

const WANTED = JSON.parse(readFileSync(new URL('../../ground-truth/order.json', import.meta.url), 'utf8')) as Order;

export async function check({ baseURL, trialId }: CheckContext) {
  const orders = await askSandbox<Order[]>(baseURL, `/shop/back-office/orders?account=${trialId}`);
  const count = { name: 'orders placed', passed: orders.length === 1, expected: '1', actual: String(orders.length) };
  const fields = orders.slice(0, 1).flatMap((order) =>
    Object.entries(WANTED).map(([field, expected]) => ({
      name: `order's ${field}`,
      passed: order[field] === expected,
      expected,
      actual: order[field],
    })),
  );
  return [count, ...fields];
}
