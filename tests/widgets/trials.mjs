// One Playwright test for each generated trial. A test only records its verdict, because Playwright would start
// another browser after each failure. The reporter decides whether the run passes.
import { mkdirSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { test } from 'proofrun';
import { stringify } from 'yaml';
import { BUNDLES } from './install.mjs';
import { judge } from './judge.mjs';
import { folderOf, readPlan } from './plan.mjs';
import { pageOf } from './site.mjs';

const { trials, controls, isRerun } = readPlan();

function writeFiles(trial, dir) {
  const playbook = join(dir, 'widget.playbook.yaml');
  const steps = [...trial.steps, { action: 'finish', status: 'success' }];
  mkdirSync(dir, { recursive: true });
  writeFileSync(join(dir, 'page.html'), pageOf(trial, pathToFileURL(BUNDLES)));
  writeFileSync(playbook, stringify({ version: 2, source: 'scripted', steps }));
  return playbook;
}

for (const trial of [...controls, ...trials]) {
  test(trial.id, async ({ agent, page }, { annotations }) => {
    const { id, columns } = trial;
    const dir = folderOf(id);
    const goal = columns ? 'List every order.' : 'Fill in the form.';
    const task = { goal, url: `/${id}`, ...(columns && { columns }), limits: { seconds: 90 } };
    const result = await agent.run(task, { playbook: writeFiles(trial, dir) });
    // This throws if the page did not draw, so a broken page is an error and never a right refusal.
    const state = await page.evaluate(() => window.readState());
    const { verdict, message } = judge(trial, result, state);
    annotations.push({ type: 'verdict', description: JSON.stringify({ verdict, message, record: result.dir }) });
    if (verdict === 'right' && !isRerun) rmSync(dir, { recursive: true });
  });
}
