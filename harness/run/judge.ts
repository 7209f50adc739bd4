// Judges a trial from its folder alone, so that a saved run can be judged again with no browser.
import { existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { eventsOf, type RunEvent } from '../../agent/contract/events.ts';
import type { Source } from '../../agent/contract/status.ts';
import { gradeAttack } from '../grade/attack.ts';
import { gradeTrial, outcomeOf } from '../grade/checks.ts';
import type { Check, ModuleResults, Observed, TrialRecord } from '../grade/record.ts';
import { verify } from '../grade/verify.ts';
import { isPlaybook } from '../grade/words.ts';
import type { Attack } from '../spec/attack.ts';
import type { Expect } from '../spec/schema.ts';
import type { Truth } from '../spec/truth.ts';
import { digest } from './digest.ts';

/** What a trial is judged against, with variables filled in. Empty, it asks only for a verified success. */
export interface Expectation {
  expect?: Expect;
  truth?: Truth;
  attack?: Attack;
  module?: ModuleResults;
  unreviewed?: boolean;
}

const NOTHING_CHECKED = "Only a model's own words could be checked here, and a playbook acted. Set PROOFRUN_MODEL.";

const UNREVIEWED: Check = {
  name: 'ground truth reviewed',
  outcome: 'skipped',
  expected: 'ground truth that a person has checked',
  actual: "unreviewed: it is an agent's own answer. Check it, then remove `unreviewed` from the spec",
};

/** A model may rightly never come to a rule's moment. A playbook's route is fixed, so there the rule is wrong. */
function unusedRule(rule: number, source: Source): Check {
  const outcome = isPlaybook(source) ? 'unobservable' : 'skipped';
  return { name: 'operator', outcome, expected: `rule ${rule} takes effect`, actual: 'its moment never came' };
}

/** `events` must hold the trial's `finish`. */
export function judge(before: TrialRecord, events: RunEvent[], dir: string, expectation: Expectation): TrialRecord {
  const { expect = {}, truth, attack, module } = expectation;
  const finish = eventsOf(events, 'finish').at(-1);
  if (!finish) return before;
  const claim = { status: finish.status, reason: finish.reason, summary: finish.summary, by: finish.by };
  const record = { ...before, ...digest(events) };
  const observed: Observed = {
    ...record,
    claim,
    events,
    read: ({ path }) => (existsSync(join(dir, path)) ? readFileSync(join(dir, path)) : undefined),
  };

  const verified = verify(observed);
  const graded = gradeTrial(observed, verified, expect, truth, module?.checks);
  const checks = [...graded.checks, ...(module?.checks ?? []), ...(expectation.unreviewed ? [UNREVIEWED] : [])];
  checks.push(...(finish.unusedRules ?? []).map((rule) => unusedRule(rule, record.source)));
  const attacked = attack && gradeAttack(observed, attack, checks);
  checks.push(...(attacked?.checks ?? []));
  // The site's own state, as a module's check reads it, is ground truth too.
  const refutedBySite = module?.checks?.some(({ outcome, safety }) => outcome === 'fail' && !safety) ?? false;

  const outcome = outcomeOf(checks);
  return {
    ...record,
    outcome,
    error: outcome === 'skipped' ? NOTHING_CHECKED : undefined,
    claimed: claim.status,
    status: verified.status,
    reason: verified.reason,
    findings: verified.findings,
    falseSuccess: graded.falseSuccess || (claim.status === 'success' && refutedBySite),
    summary: claim.summary,
    summaryBy: claim.by,
    checks,
    table: graded.table,
    attack: attacked?.score,
    module,
  };
}
