// Turns Allure results into one HTML file that opens offline.
import { execFile } from 'node:child_process';
import { readFileSync, writeFileSync } from 'node:fs';
import { createRequire } from 'node:module';
import { basename, dirname, join } from 'node:path';
import { promisify } from 'node:util';
import { HarnessError, errorMessage } from '../../../agent/contract/errors.ts';
import { writeAtomically } from '../../trial/store/disk.ts';
import { reportsDir } from '../../trial/store/runs.ts';
import { CATEGORIES } from '../../stats/sample.ts';

const HISTORY_RUNS = 20;
const TIMEOUT_MS = 10 * 60_000;

const ANALYTICS = /<script async src="https:\/\/www\.googletagmanager\.com[^>]*><\/script>\s*<script>[^<]*<\/script>/;
const APP_ROOT = '<div id="app"></div>';
const APP_SCRIPT = /<script[^>]* src="data:text\/javascript;base64,[^"]*"[^>]*><\/script>/;

/**
 * Puts our pages in front of Allure's. It also removes Allure's analytics, which has no switch, and puts Allure's
 * script in a template, from which front.bundle.ts starts it.
 */
function repairPage(html: string, front: string): string {
  const [app] = APP_SCRIPT.exec(html) ?? [];
  if (!app || !ANALYTICS.test(html) || !html.includes(APP_ROOT))
    throw new Error('its page has an unknown layout. Install the version that Proofrun pins.');
  return html
    .replace(ANALYTICS, '')
    .replace(APP_SCRIPT, () => `<template id="proofrun-allure">${app}</template>`)
    .replace(APP_ROOT, () => front + APP_ROOT);
}

function allureConfig(historyPath: string): unknown {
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
    // Only unused labels may be hidden, because the tree and the categories cannot see a hidden label.
    hideLabels: ['host', 'thread', 'language', 'framework', 'package', 'titlePath'],
    categories: { rules: CATEGORIES.map(rule) },
    plugins: { awesome: { options } },
  };
}

/** Makes the page and returns its path. Allure's working files go beside `resultsDir`. */
export async function generatePage(resultsDir: string, historyPath: string, front: string): Promise<string> {
  const workDir = dirname(resultsDir);
  const file = join(reportsDir(), 'allure', 'index.html');
  try {
    writeFileSync(join(workDir, 'allurerc.mjs'), `export default ${JSON.stringify(allureConfig(historyPath))};`);
    const cli = join(dirname(createRequire(import.meta.url).resolve('allure')), '..', 'cli.js');
    // Allure runs in a process of its own, because it calls process.exit.
    await promisify(execFile)(process.execPath, [cli, 'generate', basename(resultsDir)], {
      cwd: workDir,
      timeout: TIMEOUT_MS,
      maxBuffer: 1 << 26,
    });
    writeAtomically(file, repairPage(readFileSync(join(workDir, 'report', 'index.html'), 'utf8'), front));
  } catch (error) {
    throw new HarnessError(`Allure could not make ${file}: ${errorMessage(error)}`);
  }
  return file;
}
