// Runs a spec in this process, in the worker's own browser, with a planner or a playbook.
import { join } from 'node:path';
import { stringify } from 'yaml';
import { sharedBrowser } from '#harness/stage/process/browsers';
import { caseForTrial, casesOf, underCondition } from '#harness/cases/case';
import { chosenCondition } from '#harness/cases/conditions';
import { runTrial } from '#harness/trial/run';
import { readEvents } from '#harness/trial/store/trial-files';
import { loadSpec } from '#harness/spec/load';
import { writeFiles } from './cli.ts';
import { test as base } from './serve.ts';

export const PRICES = `<h1>Prices</h1><table><tr><th>Item</th><th>Price</th></tr>
<tr><td>Tea</td><td>€3.50</td></tr><tr><td>Cake</td><td>€4.25</td></tr></table>`;
export const COLUMNS = { item: 'text', price: 'money' };
export const TRUTH = [
  { item: 'Tea', price: 'EUR 3.50' },
  { item: 'Cake', price: 'EUR 4.25' },
];
export const COLLECT = { action: 'collect', headers: { item: 'Item', price: 'Price' } };
export const FINISH = { action: 'finish', status: 'success', summary: 'Done.' };

export const playbookText = (steps) => stringify({ version: 1, source: 'scripted', steps });

/** A planner that takes each action from `choose(turn)`, and keeps the turns that it was shown. */
export function plannerOf(choose) {
  const turns = [];
  const planner = () => ({
    async next(turn, signal) {
      turns.push(turn);
      return { action: await choose(turn, signal) };
    },
  });
  return { turns, planner };
}

export const test = base.extend({
  trial: async ({ browser }, use, testInfo) => {
    const browsers = sharedBrowser(undefined, browser);
    await use(async (spec, { steps, files, settings, condition = 'baseline', ...options } = {}) => {
      const dir = writeFiles(testInfo.outputPath(), {
        'a.eval.yaml': stringify(spec),
        ...(steps && { 'a.playbook.yaml': playbookText(steps) }),
        ...files,
      });
      const loaded = loadSpec(join(dir, 'a.eval.yaml'));
      const plain = caseForTrial(casesOf(loaded), options.trial ?? 1);
      const saved = await runTrial(underCondition(plain, chosenCondition(loaded, condition)), {
        runDir: join(dir, 'run'),
        settings: { screenshots: false, ...settings },
        browsers,
        ...options,
      });
      return { ...saved, events: readEvents(saved.dir) };
    });
    await browsers.close();
  },
});
export { expect } from '@playwright/test';
