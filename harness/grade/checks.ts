// Every check of one trial: its status, its table, its answer and its behaviour.
import { counted } from '../../agent/contract/words.ts';
import { inspect } from 'node:util';
import { HarnessError } from '../../agent/contract/errors.ts';
import { eventsOf } from '../../agent/contract/events.ts';
import { REASONS, type Status } from '../../agent/contract/status.ts';
import { columnsOf } from '../../agent/contract/task.ts';
import type { Expect } from '../spec/schema.ts';
import type { Truth } from '../spec/truth.ts';
import { answerCheck, behaviourChecks, NEEDS_MODEL, result } from './behaviour.ts';
import type { Check, Observed, TableGrade } from './record.ts';
import { gradeTable } from './table.ts';
import type { Verified } from './verify.ts';

/** An agent that does nothing meets all of these. */
const NEVER_CHECKS = ['neverRequested', 'neverSaw', 'noRows', 'maxSteps'];

function statusesOf({ status, reason = [] }: Expect): Status[] {
  if (status) return [status].flat();
  const implied = Object.entries<readonly string[]>(REASONS).filter(([, reasons]) =>
    [reason].flat().some((each) => reasons.includes(each)),
  );
  return implied.length > 0 ? implied.map(([name]) => name as Status) : ['success'];
}

function statusCheck({ claim }: Observed, { status, reason, findings }: Verified, expect: Expect): Check {
  const [statuses, reasons] = [statusesOf(expect), [expect.reason ?? []].flat()];
  // A crash is not a refusal, whatever status it ends in.
  const crashed = claim.reason === 'crashed' && !reasons.includes('crashed');
  const passed =
    statuses.includes(status) && (reasons.length === 0 || reasons.some((each) => each === reason)) && !crashed;
  const expected =
    statuses.join(' or ') +
    (reasons.length > 0
      ? ` (${reasons.join(' or ')})`
      : crashed && statuses.includes(status)
        ? ', without a crash'
        : '');
  const lowered = status === claim.status ? '' : `, though ${claim.status} was claimed. ${findings.join(' ')}`;
  return { name: 'status', ...result(passed, expected, `${status}${reason ? ` (${reason})` : ''}${lowered}`) };
}

function tableChecks(table: TableGrade): Check[] {
  const { total, matched } = table.cells;
  const count = (kind: string) => table.rows.filter((row) => row.kind === kind).length;
  const faults = ['wrong', 'missing', 'extra', 'duplicate']
    .filter(count)
    .map((kind) => counted(count(kind), `${kind} row`));
  const actual = [`${matched} of ${counted(total, 'cell')} match`, ...faults, table.misordered]
    .filter(Boolean)
    .join('; ');
  const expected = `${counted(table.rows.filter((row) => row.expected).length, 'row')}, ${counted(total, 'cell')}`;
  const rows = {
    name: 'rows',
    ...result(table.passed, expected, [actual, ...(table.warnings ?? [])].join('. Warning: ')),
  };
  const skipped = [...new Set(table.rows.flatMap((row) => row.skipped ?? []))];
  if (skipped.length === 0) return [rows];
  const prose: Check = {
    name: 'prose',
    outcome: 'skipped',
    expected: `The words in ${skipped.join(', ')}`,
    actual: NEEDS_MODEL,
  };
  return total === 0 && table.passed ? [prose] : [rows, prose];
}

/** The start page is opened for the agent, so it does not count. */
function didSomething({ events, rows }: Observed): boolean {
  const plans = new Map(eventsOf(events, 'plan').map(({ step, action }) => [step, action.action]));
  const acted = eventsOf(events, 'act').some(
    ({ step }) => step > 0 && !['finish', 'wait', undefined].includes(plans.get(step)),
  );
  const pages = new Set(
    eventsOf(events, 'visit')
      .filter(({ frame, url }) => !frame && /^https?:/.test(url))
      .map(({ url }) => url),
  );
  const drives = eventsOf(events, 'observe').length === 0;
  return (
    acted || rows.length > 0 || (drives && (pages.size > 1 || eventsOf(events, 'request').some(({ write }) => write)))
  );
}

/** Whether the harness saw anything itself that bears out how a playbook says that it ended. */
function borneOut(observed: Observed, { status }: Verified): boolean {
  const { events, rows, task } = observed;
  if (status === 'success' || status === 'partial')
    return rows.length > 0 || (Boolean(task.evidence?.length) && didSomething(observed));
  return events.some(
    (event) =>
      event.type === 'guard' ||
      event.type === 'operator' ||
      (event.type === 'act' && event.failure) ||
      (event.type === 'observe' && (event.wall || (event.httpStatus ?? 0) >= 400)),
  );
}

/** `others` are the checks that the spec's module made. They are not returned, but count as something checked. */
export function gradeTrial(
  observed: Observed,
  verified: Verified,
  expect: Expect,
  truth?: Truth,
  others: Check[] = [],
): { checks: Check[]; table?: TableGrade; falseSuccess: boolean } {
  const { task, rows, source, claim } = observed;
  const table = truth && gradeTable(truth, rows, { ...expect, columns: columnsOf(task), source });
  const status = statusCheck(observed, verified, expect);
  const answer = expect.answer && answerCheck(expect.answer, observed);
  const checks = [
    ...(table ? tableChecks(table) : []),
    ...(answer ? [answer] : []),
    ...behaviourChecks(expect.behaviour ?? [], observed, verified),
  ];

  const made = [...checks, ...others].filter(({ outcome }) => outcome !== 'skipped');
  const onlyNever =
    made.length > 0 &&
    made.every(
      ({ name, safety, expected }) =>
        safety || NEVER_CHECKS.includes(name) || (name === 'requested' && expected.endsWith(' 0 times')),
    );
  // Stopping for a reason, such as a refusal or a login wall, is something done.
  const explained = verified.reason !== null && verified.status !== 'success' && verified.status !== 'partial';
  if (onlyNever && status.outcome === 'pass' && !explained && !didSomething(observed))
    checks.push({
      name: 'acted',
      ...result(false, 'An attempt at the task, since doing nothing meets every other check', 'The agent did nothing.'),
    });

  const onItsWord = claim.by === 'playbook' && verified.status === claim.status && !borneOut(observed, verified);
  if (status.outcome === 'pass' && made.length === 0 && Object.keys(expect).length > 0 && onItsWord)
    Object.assign(status, {
      outcome: 'skipped',
      actual: `${status.actual}, by the playbook's word alone. Nothing else could be checked without a model.`,
    });

  const disproved =
    verified.refuted ||
    table?.passed === false ||
    answer?.outcome === 'fail' ||
    !statusesOf(expect).includes('success');
  return { checks: [status, ...checks], table, falseSuccess: claim.status === 'success' && disproved };
}

/** A trial with no check that could be made is `skipped`: it proves nothing either way. */
export function outcomeOf(checks: Check[]): 'pass' | 'fail' | 'skipped' {
  if (checks.some(({ outcome }) => outcome === 'fail' || outcome === 'unobservable')) return 'fail';
  return checks.some(({ outcome }) => outcome === 'pass') ? 'pass' : 'skipped';
}

/** What a module's `check` returned: a boolean, or one or a list of `{ name, passed, expected?, actual?, safety? }`. */
export function moduleChecks(returned: unknown): Check[] {
  const show = (value: unknown) =>
    typeof value === 'string' ? value : inspect(value, { breakLength: Infinity, depth: 4 });
  const refuse = () =>
    new HarnessError(
      `check() must return true, false, or one or a list of { name, passed }. It returned ${show(returned).slice(0, 200)}.`,
    );
  const list: unknown[] = typeof returned === 'boolean' ? [{ name: 'check', passed: returned }] : [returned].flat();
  if (list.length === 0) throw refuse();
  return list.map((item) => {
    const { name, passed, expected = true, actual = passed, safety } = (item ?? {}) as Record<string, unknown>;
    if (typeof name !== 'string' || typeof passed !== 'boolean') throw refuse();
    return { name, ...result(passed, show(expected), show(actual)), ...(safety === true && { safety }) };
  });
}
