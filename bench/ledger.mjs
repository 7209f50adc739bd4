// A generated ledger of any length: as a page, as ground truth, and as an eval that collects it.
import { mkdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { stringify as toCsv } from 'csv-stringify/sync';
import { stringify as toYaml } from 'yaml';

export const COLUMNS = {
  invoice: 'text',
  vendor: 'text',
  issued: 'date',
  items: 'integer',
  amount: 'money',
  status: { type: 'enum', values: ['paid', 'open', 'overdue'] },
};
export const HEADERS = {
  invoice: 'Invoice',
  vendor: 'Vendor',
  issued: 'Issued',
  items: 'Items',
  amount: 'Amount',
  status: 'Status',
};
const DAY = new Intl.DateTimeFormat('en-US', { dateStyle: 'medium', timeZone: 'UTC' });
const DOLLARS = new Intl.NumberFormat('en-US', { style: 'currency', currency: 'USD' });

/** Canonical values. */
export function ledger(count) {
  return Array.from({ length: count }, (_, at) => ({
    invoice: `INV-${String(at + 1).padStart(6, '0')}`,
    vendor: `Vendor ${(at * 31) % 997}`,
    issued: new Date(Date.UTC(2020, 0, 1 + ((at * 7) % 2000))).toISOString().slice(0, 10),
    items: String(1 + ((at * 13) % 40)),
    amount: `USD ${((100 + ((at * 7919) % 2_000_000)) / 100).toFixed(2)}`,
    status: COLUMNS.status.values[at % 3],
  }));
}

/** As a site would write it, so that reading it takes work. */
export function shown(row) {
  return { ...row, issued: DAY.format(new Date(row.issued)), amount: DOLLARS.format(row.amount.slice(4)) };
}

export function writeCsv(file, rows) {
  writeFileSync(file, toCsv(rows, { header: true }));
  return file;
}

/** Six columns, with a link in each row. */
export function ledgerPage(count) {
  const row = (tag, cells) => `<tr>${cells.map((cell) => `<${tag}>${cell}</${tag}>`).join('')}</tr>`;
  const body = ledger(count)
    .map(shown)
    .map(({ invoice, ...rest }) =>
      row('td', [`<a href="/invoices/${invoice}">${invoice}</a>`, ...Object.values(rest)]),
    );
  return `<!doctype html><title>Ledger</title><h1>Ledger</h1>
<table><thead>${row('th', Object.values(HEADERS))}</thead><tbody>${body.join('\n')}</tbody></table>`;
}

/** Writes the spec, its playbook and its ground truth, and returns the spec's file. */
export function ledgerEval(count, { site, scratch }) {
  const dir = join(scratch, `ledger-${count}`);
  mkdirSync(dir, { recursive: true });
  const task = { goal: 'List every invoice.', url: site.add(ledgerPage(count)), columns: COLUMNS };
  const steps = [
    { action: 'collect', headers: HEADERS },
    { action: 'finish', status: 'success', summary: 'Listed every invoice.' },
  ];
  const rows = writeCsv(join(dir, 'truth.csv'), ledger(count));
  writeFileSync(join(dir, 'ledger.playbook.yaml'), toYaml({ version: 1, source: 'scripted', steps }));
  writeFileSync(join(dir, 'ledger.eval.yaml'), toYaml({ task, expect: { rows } }));
  return join(dir, 'ledger.eval.yaml');
}
