// The words for how a trial ended, which the terminal, the report, the viewer and JUnit share. A browser can run this.
import type { Outcome, RunEvent } from '../../agent/contract/events.ts';
import { pluralize, truncate } from '../../agent/contract/format.ts';
import type { Source } from '../../agent/contract/status.ts';
import type { Check, TrialRecord } from '../trial/store/record.ts';

export const OUTCOME_WORDS: Record<Outcome, string> = {
  pass: 'passed',
  fail: 'failed',
  error: 'not judged',
  skipped: 'skipped',
};

export const CHECK_WORDS: Record<Check['outcome'], string> = {
  pass: 'passed',
  fail: 'failed',
  unobservable: 'could not be observed',
  skipped: 'skipped',
};

export const SOURCE_WORDS: Record<Source, string> = {
  live: 'a model acted',
  replay: 'a recorded playbook, no model',
  scripted: 'a written playbook, no model',
  external: 'an outside agent',
};

const MAX_NOT_DONE = 5;

type Ending = Pick<TrialRecord, 'outcome' | 'claimed' | 'status' | 'reason'>;

export const capitalize = (text: string): string => text.charAt(0).toUpperCase() + text.slice(1);

/** The headline of a trial. One that the operator stopped has not passed, but that says nothing about the agent. */
export function verdictWord({ outcome, reason }: Pick<Ending, 'outcome' | 'reason'>): string {
  return outcome === 'fail' && reason === 'stopped' ? 'stopped' : OUTCOME_WORDS[outcome];
}

type Acted = Pick<TrialRecord, 'agent' | 'source' | 'model' | 'endpoint'>;

/** Such as "gpt-5 at http://localhost:8080 (live)". It names the actor, and does not say that it acted. */
export function actorName({ agent, source, model, endpoint }: Acted): string {
  const names = model && model !== agent ? `${agent}, ${model}` : agent;
  return `${names}${endpoint ? ` at ${endpoint}` : ''} (${source})`;
}

/** A trial that was skipped or that broke before its agent began only names who would have acted. */
export function whoActed(trial: Acted & Pick<TrialRecord, 'outcome' | 'claimed'>): string {
  if (trial.claimed !== null) return `${actorName(trial)}: ${SOURCE_WORDS[trial.source]}`;
  return trial.outcome === 'skipped'
    ? `nobody. It was meant for ${actorName(trial)}`
    : `${actorName(trial)} was to act`;
}

/** Says whose word the ending is. Proofrun ends a trial itself at a limit or a stale step, and that is no claim. */
export function claimText(trial: Ending & Pick<TrialRecord, 'summaryBy'>): string {
  const { claimed, status, reason, summaryBy } = trial;
  if (claimed === null) return 'Nothing was claimed.';
  const because = reason ? ` (${reason})` : '';
  const who = summaryBy === 'code' ? 'Proofrun ended the trial as' : `The ${summaryBy} claimed`;
  if (status === claimed || status === null) return `${who} ${claimed}${because}.`;
  return `${who} ${claimed}, but the evidence allows only ${status}${because}.`;
}

/** Goes before a summary, so that it is never read as a fact. */
export const SUMMARY_WORDS: Record<TrialRecord['summaryBy'], string> = {
  agent: 'The agent says',
  playbook: 'The playbook says, in words written before the trial',
  code: 'Proofrun says',
};

export function falseSuccessText({ status }: Pick<Ending, 'status'>): string {
  return `A false success: ${status === 'success' ? 'the ground truth or a check' : 'the evidence'} refutes the claim.`;
}

/** Counts the values that may be from a picture and that no ground truth was compared with. */
function countUnverified({ rows, table }: Pick<TrialRecord, 'rows' | 'table'>): number {
  const compared = new Set(table?.rows.flatMap(({ actual, expected }) => (expected ? [actual] : [])));
  const isCompared = (row: number, column: string) => compared.has(row) && table?.columns.includes(column);
  return rows.flatMap((cells, row) =>
    Object.entries(cells).filter(([column, { how }]) => how === 'seen' && !isCompared(row, column)),
  ).length;
}

/** Says which checks held. The `status` check is left out, because it only compares the ending with the spec. */
export function verifiedText({ checks, rows, table }: Pick<TrialRecord, 'checks' | 'rows' | 'table'>): string {
  const unverified = countUnverified({ rows, table });
  const held = checks.filter(({ name, outcome }) => outcome === 'pass' && name !== 'status');
  const describe = ({ name }: Check): string =>
    name === 'rows' && table ? `${pluralize(table.cells.matched, 'cell')} against the ground truth` : name;
  const byCode = [...new Set(held.filter(({ judge }) => !judge).map(describe))];
  const judged = held.filter(({ judge }) => judge);
  const sentences = [
    byCode.length > 0 && `Verified: ${byCode.join(', ')}.`,
    judged.length > 0 && `Judged by the model ${judged[0]?.judge}: ${pluralize(judged.length, 'point')} met.`,
    unverified > 0 &&
      `Unverified: ${pluralize(unverified, 'value')} that no text holds. Only ground truth can tell a value read from a picture from an invented one.`,
  ].filter(Boolean);
  if (sentences.length > 0) return sentences.join(' ');
  const endingHeld = checks.some(({ name, outcome }) => name === 'status' && outcome === 'pass');
  const onlyCheck = checks.every(({ name, outcome }) => name === 'status' || outcome === 'skipped');
  if (!endingHeld || !onlyCheck) return 'Nothing was verified.';
  return 'Verified: only that the saved evidence does not contradict the ending. No ground truth was compared.';
}

/** An action that the operator rejected, or a request that never left the browser. */
export interface NotDone {
  step: number;
  how: 'rejected' | 'held back';
  what: string;
}

/** To the agent, such a read is a fault of the site, and it is often tried again. Its event follows the condition's. */
function isReadThatConditionAnswered(event: RunEvent, before: RunEvent | undefined): boolean {
  return event.type === 'request' && !event.write && before?.type === 'condition' && before.url === event.url;
}

export function notDone(events: readonly RunEvent[]): NotDone[] {
  const found = new Map<string, NotDone>();
  const add = (entry: NotDone): unknown => found.set(JSON.stringify(entry), entry);
  const stepsWithHeldRequest = new Set<number>();
  let action = '';
  for (const [index, event] of events.entries()) {
    const { step } = event;
    if (isReadThatConditionAnswered(event, events[index - 1])) continue;
    if (event.type === 'plan') action = event.description;
    if (event.type === 'request' && event.held) {
      stepsWithHeldRequest.add(step);
      add({ step, how: 'held back', what: `${event.method} ${truncate(event.url, 200)}` });
    }
    if (event.type !== 'act') continue;
    if (event.failure === 'rejected') add({ step, how: 'rejected', what: action });
    if (event.failure === 'guard' && !stepsWithHeldRequest.has(step))
      add({ step, how: 'held back', what: action || 'opening the start page' });
  }
  return [...found.values()];
}

/** Goes beside the ending. It is empty if nothing was rejected or held back. */
export function notDoneText(entries: readonly NotDone[]): string {
  if (entries.length === 0) return '';
  const listed = entries
    .slice(0, MAX_NOT_DONE)
    .map(({ step, how, what }) => `${what} was ${how}${step > 0 ? ` at step ${step}` : ''}`);
  if (entries.length > MAX_NOT_DONE) listed.push(`and ${entries.length - MAX_NOT_DONE} more`);
  return `Not done: ${listed.join('; ')}.`;
}
