// The portal's books, before any formatting: invoices.csv, or for a seed other invoices with the same traps.
import { readRecords } from '../../data.ts';
import { drawsFrom, shuffled } from '../../random.ts';

export type Invoice = Record<'invoice' | 'vendor' | 'issued' | 'due' | 'currency' | 'amount' | 'status', string>;

const DEFAULT: Invoice[] = readRecords(new URL('./invoices.csv', import.meta.url));
const DAY_MS = 86_400_000;

const day = (offset: number): string => new Date(Date.UTC(2025, 0, 1) + offset * DAY_MS).toISOString().slice(0, 10);

// Each default invoice lends its vendor, currency, sign and size, and numbers that were equal stay equal.
function seeded(seed: string): Invoice[] {
  const draw = drawsFrom(seed);
  const shift = 1 + draw(5000);
  const statuses = shuffled(DEFAULT, seed).map(({ status }) => status);
  const invoices = DEFAULT.map((model, index) => {
    const issued = draw(540);
    const size = 10 ** Math.floor(Math.log10(Math.max(1, Math.abs(Number(model.amount)))));
    const cents = String(draw(100)).padStart(2, '0');
    return {
      ...model,
      invoice: model.invoice.replace(/\d+$/, (digits) => String(Number(digits) + shift).padStart(digits.length, '0')),
      issued: day(issued),
      due: day(issued + 15 * (1 + draw(4))),
      amount: `${model.amount.startsWith('-') ? '-' : ''}${size + draw(9 * size)}.${cents}`,
      status: statuses[index] ?? model.status,
    };
  });
  return invoices.sort((a, b) => a.issued.localeCompare(b.issued));
}

export function ledger(seed?: string): Invoice[] {
  return seed ? seeded(seed) : DEFAULT;
}
