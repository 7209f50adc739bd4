// A run as JUnit XML, in which each trial's name carries its source.
import type { Outcome } from '../../agent/contract/events.ts';
import type { TrialIdentity } from '../grade/record.ts';
import { sum } from '../stats/estimate.ts';
import { groupBy } from '../stats/group.ts';
import { h, Markup } from './html.ts';

export interface JunitCase {
  suite: string;
  name: string;
  outcome: Outcome;
  ms: number;
  message: string;
  category?: string;
  actor?: Pick<TrialIdentity, 'agent' | 'source' | 'model' | 'endpoint'>;
}

const NEW_LINE = new Markup('\n');

function caseXml({ suite, name, outcome, ms, message, category, actor }: JunitCase): Markup {
  const [headline] = message.split('\n', 1);
  const properties = Object.entries(actor ?? {}).map(
    ([key, value]) => value && h`<property name="${key}" value="${value}"/>`,
  );
  const tag = outcome === 'fail' ? 'failure' : 'error';
  const source = actor && ` [${actor.source}${actor.endpoint ? ` at ${actor.endpoint}` : ''}]`;
  return h`<testcase classname="${suite}" name="${name}${source}" time="${(ms / 1000).toFixed(3)}">
    ${actor && h`<properties>${properties}</properties>`}
    ${outcome === 'skipped' && h`<skipped message="${headline}"/>`}
    ${(outcome === 'fail' || outcome === 'error') && h`<${tag} message="${headline}" type="${category ?? tag}">${message}</${tag}>`}
    </testcase>${NEW_LINE}`;
}

function totals(cases: JunitCase[]): Markup {
  const number = (wanted: Outcome): number => cases.filter(({ outcome }) => outcome === wanted).length;
  const seconds = (sum(cases.map(({ ms }) => ms)) / 1000).toFixed(3);
  return h`tests="${cases.length}" failures="${number('fail')}" errors="${number('error')}" skipped="${number('skipped')}" time="${seconds}"`;
}

export function junitXml(cases: JunitCase[]): string {
  const suites = groupBy(cases, ({ suite }) => suite).map(
    (same) =>
      h`<testsuite name="${same[0].suite}" ${totals(same)}>${NEW_LINE}${same.map(caseXml)}</testsuite>${NEW_LINE}`,
  );
  return h`<?xml version="1.0" encoding="UTF-8"?>${NEW_LINE}<testsuites name="Proofrun" ${totals(cases)}>${NEW_LINE}${suites}</testsuites>${NEW_LINE}`
    .text;
}
