// Checks on free text: a summary, a note or a prose cell.
import { runInNewContext } from 'node:vm';
import { HarnessError, messageOf } from '../../agent/contract/errors.ts';
import type { Source } from '../../agent/contract/status.ts';
import { foldText, normalText } from '../../agent/values/reading.ts';
import type { Words } from '../spec/schema.ts';

const MATCH_SECONDS = 5;

/** A playbook's words were written before the trial, so they say nothing about it. */
export const isPlaybook = (source?: Source): boolean => source === 'scripted' || source === 'replay';

function found(pattern: string, text: string): boolean {
  try {
    const regex = new RegExp(pattern, 'i');
    // Only a repeated group or many repeats can backtrack for ever, and only a script can be given a time limit.
    if (!/\)[*+{]|([*+}].*){3}/.test(pattern)) return regex.test(text);
    return runInNewContext('regex.test(text)', { regex, text }, { timeout: MATCH_SECONDS * 1000 }) as boolean;
  } catch (error) {
    throw new HarnessError(`The regular expression ${JSON.stringify(pattern)} cannot be used: ${messageOf(error)}`);
  }
}

/** All that are given must hold. Case and white space do not count. */
export function satisfies(text: string, { equals, contains = [], oneOf, matches }: Words): boolean {
  const folded = foldText(text);
  return (
    (equals === undefined || folded === foldText(equals)) &&
    [contains].flat().every((part) => folded.includes(foldText(part))) &&
    (oneOf === undefined || oneOf.some((choice) => folded === foldText(choice))) &&
    (matches === undefined || found(matches, normalText(text)))
  );
}

export function describeWords({ equals, contains, oneOf, matches }: Words): string {
  const list = (texts: string | string[], joint: string) =>
    [texts]
      .flat()
      .map((text) => `"${text}"`)
      .join(joint);
  return [
    equals !== undefined && `equals "${equals}"`,
    contains !== undefined && `contains ${list(contains, ' and ')}`,
    oneOf && `is ${list(oneOf, ' or ')}`,
    matches !== undefined && `matches /${matches}/`,
  ]
    .filter(Boolean)
    .join(', and ');
}
