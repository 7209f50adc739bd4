// Turns one of the benchmark's expected values into a check that a spec can hold.

/** A task that no spec can express. The message is the reason. */
export class Unsupported extends Error {}

export function refuseOtherKeys(object, known) {
  const other = Object.keys(object).find((key) => !known.includes(key));
  if (other !== undefined) throw new Unsupported(`It has the unknown key ${other}.`);
}

export const mapValues = (object, change) =>
  Object.fromEntries(Object.entries(object).map(([name, value]) => [name, change(value, name)]));

/** The benchmark takes any text between ^ and $ for a regular expression. */
export const isRegex = (value) => typeof value === 'string' && /^\^.*\$$/s.test(value);
export const escapeRegex = (text) => text.replace(/[\\^$.*+?()[\]{}|]/g, '\\$&');
export const whole = (sources) => `^(?:${sources.join('|')})$`;

/** A regular expression for the whole of this value, or of any in a list. */
export function regexFor(value) {
  const sourceOf = (each) =>
    isRegex(each) ? each.slice(1, -1) : escapeRegex(String(each).trim().replace(/\s+/g, ' '));
  return whole([value].flat().map(sourceOf));
}

/** A list gives alternatives. */
export function wordsCheck(value) {
  if ([value].flat().some(isRegex)) return { matches: regexFor(value) };
  return Array.isArray(value) ? { oneOf: value.map(String) } : { equals: String(value) };
}

export const formatOf = (schema) => schema?.format ?? schema?.type ?? 'string';

/** The benchmark's formats that are also types of column. */
export const TYPES = {
  number: { type: 'number' },
  integer: { type: 'integer' },
  currency: { type: 'money' },
  boolean: { type: 'boolean' },
  date: { type: 'date', order: 'mdy' },
  month: { type: 'month' },
  duration: { type: 'duration' },
};
