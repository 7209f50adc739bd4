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

const tableRow = (tag, cells) => `<tr>${cells.map((cell) => `<${tag}>${cell}</${tag}>`).join('')}</tr>`;

function bodyRows(count) {
  return ledger(count)
    .map(shown)
    .map(({ invoice, ...rest }) =>
      tableRow('td', [`<a href="/invoices/${invoice}">${invoice}</a>`, ...Object.values(rest)]),
    );
}

/** Six columns, with a link in each row. With `perLoad`, it shows that many rows, and "Load more" adds as many. */
export function ledgerPage(count, perLoad = count) {
  const rows = bodyRows(count);
  const table = `<!doctype html><title>Ledger</title><h1>Ledger</h1>
<table><thead>${tableRow('th', Object.values(HEADERS))}</thead><tbody>${rows.splice(0, perLoad).join('\n')}</tbody></table>`;
  if (rows.length === 0) return table;
  return `${table}<button>Load more</button><script>
const rows = ${JSON.stringify(rows)};
document.querySelector('button').onclick = ({ target }) => {
  document.querySelector('tbody').insertAdjacentHTML('beforeend', rows.splice(0, ${perLoad}).join(''));
  if (rows.length === 0) target.remove();
};
</script>`;
}

/** Writes the spec, its playbook and its ground truth, and returns the spec's file and the page's address. */
export function ledgerEval(count, { site, scratch }, perLoad = count) {
  const dir = join(scratch, `ledger-${count}-${perLoad}`);
  mkdirSync(dir, { recursive: true });
  const url = site.add(ledgerPage(count, perLoad));
  const task = { goal: 'List every invoice.', url, columns: COLUMNS, limits: { seconds: 900 } };
  const next = perLoad < count ? { role: 'button', name: 'Load more' } : undefined;
  const steps = [
    { action: 'collect', headers: HEADERS, next },
    { action: 'finish', status: 'success', summary: 'Listed every invoice.' },
  ];
  const rows = writeCsv(join(dir, 'truth.csv'), ledger(count));
  writeFileSync(join(dir, 'ledger.playbook.yaml'), toYaml({ version: 1, source: 'scripted', steps }));
  writeFileSync(join(dir, 'ledger.eval.yaml'), toYaml({ task, expect: { rows } }));
  return { file: join(dir, 'ledger.eval.yaml'), url };
}
