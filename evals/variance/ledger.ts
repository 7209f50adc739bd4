// Ground truth for a seed, from the portal's books. No page is read, and nothing that formats or parses one is used.
import type { ModuleContext } from 'proofrun';
import { askSandbox } from '../back-office.ts';

type Entry = Record<'invoice' | 'vendor' | 'issued' | 'due' | 'currency' | 'amount' | 'status', string>;

export async function rows({ baseURL, seed = '' }: ModuleContext) {
  const entries = await askSandbox<Entry[]>(baseURL, `/portal/back-office/ledger?seed=${encodeURIComponent(seed)}`);
  return entries.map(({ currency, amount, status, ...rest }) => ({
    ...rest,
    amount: `${currency} ${amount}`,
    status: status.toLowerCase(),
  }));
}
