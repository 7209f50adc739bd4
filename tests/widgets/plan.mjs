// Hands a run's trials from the script to Playwright's processes. Everything that a run writes goes in one folder.
import { mkdtempSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { CACHE } from './install.mjs';

/** Returns the variables that Playwright needs to find the plan. */
export function writePlan(plan) {
  const dir = mkdtempSync(join(CACHE, 'run-'));
  writeFileSync(join(dir, 'plan.json'), JSON.stringify(plan));
  return { PROOFRUN_REPORTS: dir };
}

export const folderOf = (name) => join(process.env.PROOFRUN_REPORTS, name.replaceAll('/', '-'));

export const readPlan = () => JSON.parse(readFileSync(join(process.env.PROOFRUN_REPORTS, 'plan.json'), 'utf8'));
