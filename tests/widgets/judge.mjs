// Says whether a trial was right, refused or silently wrong. It uses none of Proofrun's own comparisons.
import { isDeepStrictEqual } from 'node:util';

/** A trial that hung or crashed did not refuse anything, so it is never right. */
const BREAKDOWNS = ['seconds', 'crashed', 'unreachable'];

const asNumber = (text) => (text === null ? null : Number(text));
const show = (value) => JSON.stringify(value) ?? 'nothing';

/** Rows are compared in order, and only the first difference is described. */
function rowsDifference(expected, collected) {
  const actual = collected.map((row) => ({ ...row, quantity: asNumber(row.quantity), total: asNumber(row.total) }));
  const longer = actual.length > expected.length ? actual : expected;
  const index = longer.findIndex((_, at) => !isDeepStrictEqual(actual[at], expected[at]));
  if (index < 0) return undefined;
  const counts = `It collected ${actual.length} rows of ${expected.length}.`;
  return `${counts} Row ${index + 1} is ${show(actual[index])}, and should be ${show(expected[index])}.`;
}

function stateDifference({ kind, fields, expected: first }, state) {
  const expected = [first, ...fields.slice(1).map(({ value }) => value)];
  // The order in which options were chosen does not count.
  const actual = kind === 'multi' ? state.map((values) => values.toSorted()) : state;
  if (isDeepStrictEqual(actual, expected)) return undefined;
  return `The widgets hold ${show(actual)}, and should hold ${show(expected)}.`;
}

function difference(trial, rows, state) {
  if (trial.expected === undefined) return `It should have refused. The widgets hold ${show(state)}.`;
  return trial.columns ? rowsDifference(trial.expected, rows) : stateDifference(trial, state);
}

/** `result` is what `agent.run()` returned, and `state` is what the library holds for each widget. */
export function judge(trial, { status, reason, summary, notes, rows }, state) {
  if (status === 'success') {
    const message = difference(trial, rows, state);
    return message ? { verdict: 'wrong', message } : { verdict: 'right', message: 'success' };
  }
  const isRight = trial.obstacle && !BREAKDOWNS.includes(reason);
  const words = [summary, ...notes.map(({ text }) => text)];
  return { verdict: isRight ? 'right' : 'refused', message: `${status}: ${words.join(' ')}` };
}
