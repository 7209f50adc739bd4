// Writes the shell command that runs one trial again.
import { relative } from 'node:path';
import type { FullConfig, TestCase } from '@playwright/test/reporter';
import { escapeRegExp } from '../../agent/values/text.ts';
import type { TrialRecord } from '../trial/store/record.ts';

/** These variables decide who acts and what the tests are called. */
const VARIABLES = ['MODEL', 'AGENT', 'JUDGE', 'VISION', 'TRIALS', 'CONDITIONS'].map((name) => `PROOFRUN_${name}`);

const quote = (text: string): string => (/^[\w./:,=@-]+$/.test(text) ? text : `'${text.replaceAll("'", `'\\''`)}'`);

/** A test that passed gets none. The trial gets a reports folder of its own, so that the report with this command stays. */
export function testCommand(test: TestCase, { configFile }: FullConfig, trials: TrialRecord[]): string | undefined {
  const { agent } = trials.find(({ outcome }) => outcome === 'fail' || outcome === 'error') ?? {};
  if (agent === undefined) return undefined;
  const [, project, ...titles] = test.titlePath();
  const config = configFile && relative('.', configFile).replace(/^playwright\.config\.ts$/, '');
  const variables = VARIABLES.flatMap((name) => {
    const value = process.env[name];
    if (!value) return [];
    // A command may hold a secret, so it is repeated only if the record shows it as it is.
    return `${name}=${quote(name === 'PROOFRUN_AGENT' && value !== agent ? 'YOUR_COMMAND' : value)}`;
  });
  // Playwright searches the titles and their tags, joined by spaces. The slashes make it heed case.
  const pattern = `/(^| )${titles.map(escapeRegExp).join('( @\\S+)* ')}( @\\S+)*$/`;
  const flags = [config && `-c ${quote(config)}`, project && `--project=${quote(project)}`, `-g ${quote(pattern)}`];
  return [...variables, 'PROOFRUN_REPORTS=reports/again npx playwright test', ...flags].filter(Boolean).join(' ');
}

/** For a trial whose test is not known, as in a merged run. Only a test can run a paraphrase, so that gets none. */
export function runCommand(trial: TrialRecord): string | undefined {
  const { spec, seed, condition, model, source, paraphrase } = trial;
  if (!spec || paraphrase !== undefined) return undefined;
  const agent = source === 'external' ? 'YOUR_COMMAND' : undefined;
  const values = { case: trial.case, seed, condition: condition === 'baseline' ? undefined : condition, model, agent };
  const flags = Object.entries(values).flatMap(([name, value]) => (value ? `--${name}=${quote(value)}` : []));
  return ['npx proofrun run', quote(spec.file), ...flags].join(' ');
}
