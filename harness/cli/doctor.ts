// `proofrun doctor`: checks a set-up without running a trial, and says what to mend.
import { existsSync } from 'node:fs';
import { createRequire } from 'node:module';
import { dirname, relative } from 'node:path';
import { stripVTControlCharacters } from 'node:util';
import { HarnessError, errorMessage } from '../../agent/contract/errors.ts';
import { pluralize } from '../../agent/contract/format.ts';
import { describeModel } from '../../agent/planners/index.ts';
import { actorIdentity, checkRequiredSource, chooseActor, usesPlaybook } from '../actors/choose.ts';
import { resolveSettings, type Settings } from '../actors/settings.ts';
import { casesOf } from '../cases/case.ts';
import { loadExpectation } from '../cases/setup.ts';
import { locateTask } from '../cases/task.ts';
import { findSpecFiles, loadSpecs } from '../spec/load.ts';
import { loadPlaybook, playbookPath } from '../spec/playbook.ts';
import type { Spec } from '../spec/schema.ts';
import { withTimeout } from '../stage/cleanup.ts';
import { sharedBrowser } from '../stage/process/browsers.ts';
import { describeBrowser } from '../stage/process/chromium.ts';
import { loadSecrets } from '../stage/secrets.ts';
import { listTests } from './doctor-config.ts';
import { checkModel, type Finding } from './doctor-model.ts';
import { printJson } from './output.ts';
import { nearestConfig } from './playwright-config.ts';

const BROWSER_SECONDS = 60;
const MARKS = { pass: '✓', warn: '!', fail: '✗' } as const;
/** Stands for the config's baseURL, which may be known only once the site has started. */
const ANY_SITE = 'http://site.invalid';

const pass = (message: string): Finding => ({ outcome: 'pass', message });
const warn = (message: string): Finding => ({ outcome: 'warn', message });

function checkNode(): Finding {
  const { engines } = createRequire(import.meta.url)('proofrun/package.json') as { engines: { node: string } };
  const needed = engines.node.replace('>=', '');
  const { node } = process.versions;
  if (node.localeCompare(needed, 'en', { numeric: true }) >= 0) return pass(node);
  throw new HarnessError(`${node} is too old. Install Node ${needed} or later.`);
}

async function checkBrowser(): Promise<Finding> {
  const browsers = sharedBrowser();
  try {
    const browser = await browsers.get();
    const opening = browser.newPage().then((page) => page.evaluate(() => true));
    if (await withTimeout(opening, BROWSER_SECONDS * 1000)) return pass(await describeBrowser(browser));
    throw new HarnessError('The browser started, but could not open a page. Set PROOFRUN_BROWSER to another.');
  } finally {
    await browsers.close();
  }
}

/** Adds each project's `proofrun` option to `projects`. */
function checkConfig(projects: Settings[]): Finding {
  const config = nearestConfig('.');
  if (!config) return warn('There is no Playwright config here or above. `proofrun init` writes one.');
  const listing = listTests(config);
  projects.push(...listing.projects);
  // A config may set variables that its specs and models need, so they are copied into this process.
  Object.assign(process.env, listing.env);
  const name = relative('.', config);
  if (listing.errors.length > 0) throw new HarnessError(`${name}: ${listing.errors.join('\n')}`);
  if (listing.tests === 0)
    return warn(`${name} finds no tests. Call loadEvals in a test file, or run \`proofrun init\`.`);
  return pass(`${name} finds ${pluralize(listing.tests, 'test')}`);
}

function checkSettings(all: Settings[]): Finding {
  for (const settings of all) {
    checkRequiredSource(settings);
    if (!settings.model) continue;
    chooseActor(settings);
    if (settings.budget !== undefined && !describeModel({ model: settings.model }).priced)
      throw new HarnessError(
        `${settings.model} has no price, so the budget cannot be held. Give one in PROOFRUN_PRICES.`,
      );
  }
  return pass(`Acting: ${[...new Set(all.map((settings) => actorIdentity(settings).agent))].join(', ')}`);
}

/** Checks the files and variables that a spec names. Its module is not run, since that may change the site. */
async function checkSpec(spec: Spec, needsPlaybook: boolean): Promise<void> {
  const playbook = playbookPath(spec);
  if (existsSync(playbook)) loadPlaybook(playbook);
  else if (needsPlaybook && spec.needs !== 'model')
    throw new HarnessError(
      `Nobody can act. Set PROOFRUN_MODEL or PROOFRUN_AGENT, or write ${relative('.', playbook)}.`,
    );
  casesOf(spec);
  const { task, expect } = spec;
  // A module may set what the spec names, and a {{variable}} has its value only in a trial.
  if (spec.module || JSON.stringify([task.url, task.files, task.secrets, expect.rows]).includes('{{')) return;
  // A set-up project may write the storage state later.
  const located = locateTask({ ...task, storageState: undefined }, dirname(spec.file), ANY_SITE);
  loadSecrets(located);
  const withRowsOnly = { ...spec, expect: { rows: expect.rows }, attack: undefined };
  await loadExpectation(withRowsOnly, { task: located, trialId: 'doctor' });
}

async function checkSpecs(paths: string[], needsPlaybook: boolean): Promise<Finding> {
  const files = paths.length > 0 ? paths : findSpecFiles('.');
  if (files.length === 0) return warn('There is no NAME.eval.yaml below this folder. `proofrun init` writes one.');
  const specs = loadSpecs(files);
  const problems: string[] = [];
  for (const spec of specs)
    await checkSpec(spec, needsPlaybook).catch((error: unknown) =>
      problems.push(`${relative('.', spec.file)}: ${errorMessage(error)}`),
    );
  if (problems.length > 0) throw new HarnessError(problems.join('\n'));
  return pass(`${pluralize(specs.length, 'spec')} loaded`);
}

export async function doctor(paths: string[], flags: { model?: string | true; json?: boolean }): Promise<0 | 1> {
  const checks: (Finding & { name: string })[] = [];
  async function check(name: string, run: () => Finding | Promise<Finding>): Promise<boolean> {
    const { outcome, message: words } = await Promise.resolve()
      .then(run)
      .catch((error: unknown): Finding => ({ outcome: 'fail', message: errorMessage(error) }));
    const message = stripVTControlCharacters(words).trim();
    checks.push({ name, outcome, message });
    console.log(`${MARKS[outcome]} ${name.padEnd(9)}${message.replaceAll('\n', `\n${' '.repeat(11)}`)}`);
    return outcome !== 'fail';
  }

  const projects: Settings[] = [];
  let all: Settings[] = [];
  await check('node', checkNode);
  await check('browser', checkBrowser);
  await check('config', () => checkConfig(projects));
  const isSet = await check('settings', () => {
    const configured = (projects.length > 0 ? projects : [{}]).map((given) => resolveSettings(given));
    all = typeof flags.model === 'string' ? [resolveSettings({ model: flags.model })] : configured;
    if (flags.model && !all.some(({ model }) => model))
      throw new HarnessError('No model is set. Give --model PROVIDER:ID, or set PROOFRUN_MODEL.');
    return checkSettings(all);
  });
  await check('specs', () => checkSpecs(paths, isSet && all.every(usesPlaybook)));

  const models = new Map(all.map((each) => [JSON.stringify([each.model, each.effort, each.vision]), each]));
  for (const { model, effort, vision } of flags.model && isSet ? models.values() : [])
    if (model) await checkModel({ model, effort, vision }, check);

  const failed = checks.filter(({ outcome }) => outcome === 'fail').length;
  console.log(failed > 0 ? `\n${pluralize(failed, 'check')} failed.` : '\nNo check failed.');
  if (flags.json) printJson({ version: 1, passed: failed === 0, checks });
  return failed > 0 ? 1 : 0;
}
