// Writes tasks in WebArena-Verified's format, and converts them as a user would.
import { spawnSync } from 'node:child_process';
import { join } from 'node:path';
import { test } from '@playwright/test';
import { root } from '../support/cli.ts';
import { saved } from '../spec/support.ts';

export const response = (type, more = {}, items?) => ({
  evaluator: 'AgentResponseEvaluator',
  results_schema: items ? { type: 'array', items } : { type: 'null' },
  expected: { task_type: type, status: 'SUCCESS', retrieved_data: null, ...more },
});
export const event = (expected, more?) => ({ evaluator: 'NetworkEventEvaluator', expected, ...more });
export const task = (id, evaluators, more?) => ({
  task_id: id,
  sites: ['shop'],
  start_urls: ['__SHOP__'],
  intent: 'Do it.',
  eval: evaluators,
  ...more,
});

/** `tasks` is a list or a file. */
export function convert(tasks, sites) {
  const file = Array.isArray(tasks) ? saved('tasks.json', `\uFEFF${JSON.stringify(tasks)}`) : tasks;
  const folder = test.info().outputPath('specs');
  const flags = Object.entries(sites).flatMap(([name, url]) => ['--site', `${name}=${String(url)}`]);
  const script = join(root, 'examples/webarena-verified/convert.mjs');
  const { status, stdout, stderr } = spawnSync(process.execPath, [script, file, folder, ...flags], {
    encoding: 'utf8',
  });
  return { status, stdout, stderr, folder, specOf: (id) => join(folder, `${id}.eval.yaml`) };
}
