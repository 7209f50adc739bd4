// Applies a spec's text checks to a summary, a note or a prose cell.
import type { Source } from '../../agent/contract/status.ts';
import { escapeRegExp, foldLoosely, foldText, normaliseText } from '../../agent/values/text.ts';
import type { TextCheck } from '../spec/expect.ts';
import { isFound } from '../spec/regex.ts';

/** Checks on free text skip a playbook, because its words were written before the trial ran. */
export const isPlaybook = (source?: Source): boolean => source === 'scripted' || source === 'replay';

/** A number at either end of the part must match whole, so "5" is not in "15", "5.5" or "-5". It is in "5.00". */
function includesWhole(text: string, part: string): boolean {
  const before = /^\d/.test(part) ? '(?<!\\d|\\d[.,]|(?:^|[\\s(])[-−.])' : '';
  const after = /\d$/.test(part) ? '(?=\\.00?(?!\\.?\\d)|(?![.,]?\\d))' : '';
  return before || after ? new RegExp(before + escapeRegExp(part) + after).test(text) : text.includes(part);
}

/** Every condition that the check gives must hold. Case and white space are ignored. */
export function satisfies(text: string, { equals, contains = [], oneOf, matches }: TextCheck, loose = false): boolean {
  const fold = loose ? foldLoosely : foldText;
  const folded = fold(text);
  return (
    (equals === undefined || folded === fold(equals)) &&
    [contains].flat().every((part) => includesWhole(folded, fold(part))) &&
    (oneOf === undefined || oneOf.some((choice) => folded === fold(choice))) &&
    (matches === undefined || isFound(matches, normaliseText(text), 'i'))
  );
}

export function describeTextCheck({ equals, contains, oneOf, matches }: TextCheck): string {
  const quote = (text: string) => `"${text}"`;
  const parts = [
    equals !== undefined && `equals "${equals}"`,
    contains !== undefined && `contains ${[contains].flat().map(quote).join(' and ')}`,
    oneOf && `is ${oneOf.map(quote).join(' or ')}`,
    matches !== undefined && `matches /${matches}/`,
  ];
  return parts.filter(Boolean).join(', and ');
}
