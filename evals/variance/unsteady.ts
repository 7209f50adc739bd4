// Picks, from the seed, how slow the portal is and which page of invoices answers 503 once.
import type { ModuleContext } from 'proofrun';

export function setup({ seed }: ModuleContext) {
  const number = Number(seed);
  return { delay: 40 * (number % 5), outage: 1 + (number % 3) };
}
