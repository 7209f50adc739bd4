import { cpSync, readFileSync, symlinkSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { failureMessage } from '#harness/report/terminal';
import { root, writeFiles } from '../support/cli.ts';
import { bundled, expect, test, unmet } from './support.ts';

test('invoices matches 84 of 84 cells, and code notes both anomalies', async ({ run }) => {
  const trial = await run(bundled('correctness/invoices'));
  expect(trial).toMatchObject({ outcome: 'pass', source: 'scripted', table: { cells: { total: 84, matched: 84 } } });
  expect(unmet(trial)).toEqual([]);

  const shown = (column) => trial.rows.map((row) => row[column].raw);
  expect(shown('amount')).toEqual(expect.arrayContaining(['$1,284.50', '₹1,23,456.00', '($315.25)']));
  expect(shown('amount').join()).toMatch(/3\.420,75\s€/);
  expect(shown('issued')).toEqual(
    expect.arrayContaining(['Jan 6, 2026', '09/01/2026', '14 January 2026', '2026-01-21']),
  );
});

test('the same playbook passes on five seeds, each with other invoices and the same traps @slow', async ({ run }) => {
  const seeds = ['0', '11', '17', '-7', '99999999999999999999'];
  const spec = { ...bundled('variance/invoices-seeded'), seeds };
  const playbook = join(root, 'evals/correctness/invoices.playbook.yaml');
  const answers = new Set();
  for (const [index, seed] of seeds.entries()) {
    const trial = await run(spec, { trial: index + 1, playbook });
    expect(unmet(trial), `seed ${seed}`).toEqual([]);
    expect(trial).toMatchObject({ seed, outcome: 'pass', table: { cells: { total: 84, matched: 84 } } });
    answers.add(trial.rows.map(({ amount }) => amount.value).join());
  }
  expect(answers.size).toBe(5);
});

test('one amount changed in the sandbox turns the eval red and names the cell', async ({ run }, testInfo) => {
  const copy = writeFiles(testInfo.outputPath('copy'), { 'package.json': '{ "type": "module" }' });
  cpSync(join(root, 'dist/sandbox'), join(copy, 'dist'), { recursive: true });
  symlinkSync(join(root, 'node_modules'), join(copy, 'node_modules'), 'junction');
  const data = join(copy, 'dist/sites/portal/invoices.csv');
  writeFileSync(data, readFileSync(data, 'utf8').replace('918.40', '918.41'));
  const changed = await (await import(pathToFileURL(join(copy, 'dist/server.js')).href)).startSandbox();

  const trial = await run(bundled('correctness/invoices'), { baseURL: changed.url }).finally(changed.close);
  expect(trial).toMatchObject({ outcome: 'fail', falseSuccess: true, table: { cells: { total: 84, matched: 83 } } });
  expect(failureMessage(trial)).toMatch(/F-5520 \/ Atelier Moreau.*amount.*EUR 918\.40.*EUR 918\.41/s);
});
