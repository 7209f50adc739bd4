// Decides the outcome and message that reports show for each test, and writes them as JUnit XML.
import type { Outcome } from '../../agent/contract/events.ts';
import { truncate } from '../../agent/contract/format.ts';
import { sum } from '../stats/estimate.ts';
import { groupBy } from '../stats/group.ts';
import { failureCategory } from '../stats/sample.ts';
import { allErrors, isSkipped, type Summary } from '../stats/summary.ts';
import type { TrialIdentity, TrialRecord } from '../trial/store/record.ts';
import { h, Markup } from './html.ts';
import type { SavedTest } from './manifest.ts';
import { failureMessage } from './terminal.ts';

export const MAX_MESSAGE = 4000;

export interface TestCaseResult {
  suite: string;
  name: string;
  outcome: Outcome;
  ms: number;
  message: string;
  category?: string;
  actor?: Pick<TrialIdentity, 'agent' | 'source' | 'model' | 'endpoint'>;
}

/** An eval's test takes its outcome from its trial. An ordinary test keeps the outcome that Playwright gave it. */
export function testCase(test: SavedTest, trial: TrialRecord | undefined): TestCaseResult {
  const { suite, name, outcome, ms, errors } = test;
  const result: TestCaseResult = { suite, name, outcome, ms, message: errors };
  if (!trial) return result;
  const { agent, source, model, endpoint } = trial;
  result.actor = { agent, source, model, endpoint };
  result.category = failureCategory(trial);
  if (!test.isEval) return result;
  if (test.problem) return { ...result, outcome: 'error' };
  const message = trial.outcome === 'pass' ? '' : truncate(failureMessage(trial), MAX_MESSAGE);
  return { ...result, outcome: trial.outcome, message };
}

/** Makes a failing case for each run error and inconclusive gate, so that JUnit is red even if no test failed. */
export function runCases({ evals }: Summary, errors: string[]): TestCaseResult[] {
  const cases: TestCaseResult[] = [];
  for (const [index, message] of errors.entries())
    cases.push({ suite: 'run', name: `problem ${index + 1}`, outcome: 'error', ms: 0, message });
  for (const each of evals) {
    if (each.verdict !== 'inconclusive' || allErrors(each) > 0 || isSkipped(each)) continue;
    const actor = { agent: each.agent, source: each.source };
    const message = `inconclusive: ${each.why}`;
    cases.push({ suite: 'run', name: `${each.id} › gate`, outcome: 'fail', ms: 0, message, actor });
  }
  return cases;
}

const NEW_LINE = new Markup('\n');

function caseXml({ suite, name, outcome, ms, message, category, actor }: TestCaseResult): Markup {
  const [headline] = message.split('\n', 1);
  const properties = Object.entries(actor ?? {}).map(
    ([key, value]) => value && h`<property name="${key}" value="${value}"/>`,
  );
  const tag = outcome === 'fail' ? 'failure' : 'error';
  return h`<testcase classname="${suite}" name="${name}" time="${(ms / 1000).toFixed(3)}">
    ${actor && h`<properties>${properties}</properties>`}
    ${outcome === 'skipped' && h`<skipped message="${headline}"/>`}
    ${(outcome === 'fail' || outcome === 'error') && h`<${tag} message="${headline}" type="${category ?? tag}">${message}</${tag}>`}
    </testcase>${NEW_LINE}`;
}

function totals(cases: TestCaseResult[]): Markup {
  const count = (wanted: Outcome): number => cases.filter(({ outcome }) => outcome === wanted).length;
  const seconds = (sum(cases.map(({ ms }) => ms)) / 1000).toFixed(3);
  return h`tests="${cases.length}" failures="${count('fail')}" errors="${count('error')}" skipped="${count('skipped')}" time="${seconds}"`;
}

function withSource(result: TestCaseResult): TestCaseResult {
  const { name, actor } = result;
  if (!actor) return result;
  return { ...result, name: `${name} [${actor.source}${actor.endpoint ? ` at ${actor.endpoint}` : ''}]` };
}

/** CI servers merge tests that share a name. So a shared name gains its suite, and then a number if it needs one. */
function withUniqueNames(cases: TestCaseResult[]): TestCaseResult[] {
  return groupBy(cases.map(withSource), ({ name }) => name).flatMap((sameName) => {
    const suites = groupBy(sameName, ({ suite }) => suite);
    return suites.flatMap((sameSuite) =>
      sameSuite.map((result, index) => {
        const name = suites.length > 1 ? `${result.suite} › ${result.name}` : result.name;
        return { ...result, name: index > 0 ? `${name} (${index + 1})` : name };
      }),
    );
  });
}

export function junitXml(cases: TestCaseResult[]): string {
  const suites = groupBy(withUniqueNames(cases), ({ suite }) => suite).map(
    (same) =>
      h`<testsuite name="${same[0].suite}" ${totals(same)}>${NEW_LINE}${same.map(caseXml)}</testsuite>${NEW_LINE}`,
  );
  return h`<?xml version="1.0" encoding="UTF-8"?>${NEW_LINE}<testsuites name="Proofrun" ${totals(cases)}>${NEW_LINE}${suites}</testsuites>${NEW_LINE}`
    .text;
}
