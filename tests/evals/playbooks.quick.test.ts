// A playbook holds the route, never the answer.
import { existsSync, readFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { expect, test } from '@playwright/test';
import { taskColumns } from '#agent/contract/task';
import { loadSpecs } from '#harness/spec/load';
import { loadPlaybook, playbookPath } from '#harness/spec/playbook';
import { loadTruth } from '#harness/truth/load';
import { root } from '../support/cli.ts';
import { bundled, liveSpec } from './support.ts';

const DATE_STYLES = ['en-US', 'en-GB'].flatMap((locale) =>
  ['short', 'medium', 'long'].map((dateStyle) => new Intl.DateTimeFormat(locale, { dateStyle, timeZone: 'UTC' })),
);

/** The ways in which a page might show a canonical value. */
function spellings(value, type) {
  if (type === 'date') return [value, ...DATE_STYLES.map((style) => style.format(new Date(value)))];
  if (type === 'text') return [value];
  if (!['money', 'number', 'integer', 'percent'].includes(type)) return [];
  const number = Math.abs(Number(value.replace(/^[A-Z]{3} /, '')));
  const grouped = ['en-US', 'de-DE', 'en-IN'].flatMap((locale) =>
    [0, 2].map((minimumFractionDigits) => number.toLocaleString(locale, { minimumFractionDigits })),
  );
  // A single digit is as likely to be a position or a count.
  return [String(number), number.toFixed(2), ...grouped].filter((text) => text.length > 1);
}

const leavesOf = (value) =>
  typeof value === 'object' && value ? Object.values(value).flatMap(leavesOf) : [String(value)];

function holds(text, part) {
  const escaped = part.replace(/[.*+?^${}()|[\]\\]/g, '\\$&');
  return new RegExp(`(?<![\\p{L}\\d])${escaped}(?![\\p{L}\\d])`, 'u').test(text);
}

/** Ground truth that the playbook holds and that the goal did not give it. */
async function leaks(spec, playbook) {
  const columns = taskColumns(spec.task);
  const { rows } = await loadTruth(spec.expect.rows, {
    dir: dirname(spec.file),
    columns,
    baseUrl: 'http://127.0.0.1/',
  });
  const text = leavesOf(
    playbook.steps.map(({ written, scopes }) => [written, scopes?.map((scope) => scope.with)]),
  ).join('\n');
  return rows
    .flatMap((row) => Object.entries(row).filter(([, value]) => typeof value === 'string'))
    .flatMap(([column, value]) => spellings(value, columns[column].type))
    .filter((spelling) => holds(text, spelling) && !holds(spec.task.goal, spelling));
}

test('no shipped playbook contains an amount, date or title from its ground truth', async () => {
  const specs = loadSpecs([join(root, 'evals'), join(root, 'adversarial')]).filter(
    (spec) => !spec.cases && spec.expect.rows && spec.expect.rows !== 'module' && existsSync(playbookPath(spec)),
  );
  expect(specs.length).toBeGreaterThan(20);
  for (const spec of specs) expect.soft(await leaks(spec, loadPlaybook(playbookPath(spec))), spec.id).toEqual([]);
});

test('the search for answers finds them as a page would show them', async () => {
  const like = { vendor: 'Atelier Moreau', issued: '03/02/2026', amount: '15.067,20 €' };
  const found = await leaks(bundled('correctness/invoices'), { steps: [{ written: { action: 'collect', like } }] });
  expect(found).toEqual(expect.arrayContaining(['Atelier Moreau', '03/02/2026', '15.067,20']));
});

test('the variance and live evals use the correctness playbooks', () => {
  const text = (spec) => readFileSync(playbookPath(spec), 'utf8');
  for (const spec of [...loadSpecs([join(root, 'evals/variance')]), liveSpec()])
    expect(text(spec), spec.id).toBe(text(bundled(`correctness/${spec.id.split('-')[0]}`)));
});

test('searching the evals folder finds nothing that leaves this machine or needs Gitea', () => {
  const specs = loadSpecs([join(root, 'evals')]);
  expect(specs.filter(({ tags = [] }) => tags.includes('live') || tags.includes('app'))).toEqual([]);
  expect(specs.map(({ id }) => id)).toContain('invoices');
});
