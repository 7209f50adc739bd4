// Turns Allure results into one HTML file that opens offline.
import { execFile } from 'node:child_process';
import { readFileSync, writeFileSync } from 'node:fs';
import { createRequire } from 'node:module';
import { dirname, join } from 'node:path';
import { promisify } from 'node:util';
import { HarnessError, messageOf } from '../../agent/contract/errors.ts';
import { writeAtomically } from '../run/disk.ts';
import { CATEGORIES } from '../stats/sample.ts';

export const RESULTS_FOLDER = 'results';
const HISTORY_RUNS = 20;
const TIMEOUT_MS = 10 * 60_000;

const ANALYTICS = /<script async src="https:\/\/www\.googletagmanager\.com[^>]*><\/script>\s*<script>[^<]*<\/script>/;
const APP_SCRIPT = /<script[^>]* src="data:text\/javascript;base64,[^"]*"[^>]*><\/script>/;

/** Allure has no switch for its analytics, and from file:// its script can start before its data has been read. */
function repaired(html: string): string {
  const [app] = APP_SCRIPT.exec(html) ?? [];
  if (!app || !ANALYTICS.test(html))
    throw new Error('its page has an unknown layout. Install the version that Proofrun pins.');
  const rest = html.replace(ANALYTICS, '').replace(APP_SCRIPT, '');
  const end = rest.lastIndexOf('</body>');
  return rest.slice(0, end) + app + rest.slice(end);
}

function configOf(historyPath: string, variables: Record<string, string>): unknown {
  const failing = ['failed', 'broken', 'unknown'];
  const rule = (name: string) => ({
    name,
    matchers: { statuses: failing, labels: { failure: name } },
    groupByMessage: false,
    groupBy: [],
  });
  const charts = [
    { type: 'currentStatus', title: 'This run' },
    { type: 'statusDynamics', title: 'Results by run' },
    { type: 'statusTransitions', title: 'Fixed and regressed, by run' },
    { type: 'durationDynamics', title: 'Time by run' },
  ];
  const options = {
    singleFile: true,
    reportLanguage: 'en',
    groupBy: ['parentSuite', 'suite', 'subSuite'],
    charts,
  };
  return {
    name: 'Proofrun',
    output: 'report',
    historyPath,
    historyLimit: HISTORY_RUNS,
    variables,
    // A hidden label is lost to the tree and the categories too, so those that they use must show.
    hideLabels: ['host', 'thread', 'language', 'framework', 'package', 'titlePath'],
    // A variance entry fails because of its trials, which have their categories already.
    categories: { rules: [...CATEGORIES.map(rule), { ...rule('gate'), hide: true }] },
    plugins: { awesome: { options } },
  };
}

/** `workDir` holds the results folder. Returns the report's path. */
export async function generateReport(
  workDir: string,
  reportsDir: string,
  variables: Record<string, string>,
): Promise<string> {
  const file = join(reportsDir, 'allure', 'index.html');
  try {
    const config = configOf(join(reportsDir, 'history.jsonl'), variables);
    writeFileSync(join(workDir, 'allurerc.mjs'), `export default ${JSON.stringify(config)};`);
    const cli = join(dirname(createRequire(import.meta.url).resolve('allure')), '..', 'cli.js');
    // In a process of its own, because it calls process.exit.
    await promisify(execFile)(process.execPath, [cli, 'generate', RESULTS_FOLDER], {
      cwd: workDir,
      timeout: TIMEOUT_MS,
      maxBuffer: 1 << 26,
    });
    writeAtomically(file, repaired(readFileSync(join(workDir, 'report', 'index.html'), 'utf8')));
  } catch (error) {
    throw new HarnessError(`Allure could not make ${file}: ${messageOf(error)}`);
  }
  return file;
}
