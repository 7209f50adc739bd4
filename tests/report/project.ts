// A small shop and its evals, for tests that run the reporter under the real Playwright CLI.
import { readFileSync } from 'node:fs';
import { join } from 'node:path';

export const shopPage = (note, price) =>
  `<h1>Prices</h1><table><tr><th>Item</th><th>Note</th><th>Price</th></tr><tr><td>Tea</td><td>${note}</td><td>${price}</td></tr><tr><td>Jam</td><td>sweet</td><td>$4.00</td></tr></table>`;

export const COLLECT = { headers: { item: 'Item', note: 'Note', price: 'Price' } };

export function shopEval(id, url, more = {}) {
  const rows = [
    { item: 'Tea', note: 'green', price: '$12.50' },
    { item: 'Jam', note: 'sweet', price: '$4.00' },
  ];
  const task = { goal: `List the prices for ${id}.`, url, columns: { item: 'text', note: 'text', price: 'money' } };
  const steps = [
    { action: 'collect', why: 'The prices are in the table.', ...COLLECT },
    { action: 'finish', status: 'success' },
  ];
  return {
    [`evals/${id}.eval.yaml`]: JSON.stringify({ task, expect: { rows }, ...more }),
    [`evals/${id}.playbook.yaml`]: JSON.stringify({ version: 1, source: 'scripted', steps }),
  };
}

export const config = (more = {}) =>
  `export default ${JSON.stringify({ workers: 1, fullyParallel: true, timeout: 300_000, reporter: 'proofrun/reporter', build: { external: ['**/dist/**'] }, ...more })};`;

export const readText = (...path) => readFileSync(join(...path), 'utf8');
export const readSummary = (...reports) => JSON.parse(readText(...reports, 'summary.json'));
export const lastLine = (text) => text.trimEnd().split('\n').at(-1);
