// Patterns for addresses and requests as a spec writes them, and the slips that would keep one from ever fitting.
import { METHODS } from 'node:http';
import type { RequestPattern } from '../../agent/contract/task.ts';
import { didYouMean } from '../../agent/contract/validate.ts';

const KNOWN = [...METHODS, 'WS'];

export function partsOfPattern(pattern: RequestPattern): Exclude<RequestPattern, string> {
  if (typeof pattern !== 'string') return pattern;
  const [, method, url = pattern.trim()] = /^([a-z][a-z,|]*)\s+(\S.*)$/i.exec(pattern.trim()) ?? [];
  return { method, url };
}

/** Reads on from the pattern's place. */
export function flawInPattern(pattern: RequestPattern): string | undefined {
  const { method, url } = partsOfPattern(pattern);
  if (method !== undefined && !method.includes('{{') && !KNOWN.includes(method.toUpperCase()))
    return `has "${method}", which is not one HTTP method.${didYouMean(method, KNOWN)}`;
  if (KNOWN.includes(url)) return `has a method and no address. For any address, write "${url} *".`;
  const [, placeholder] = /\/(:[a-z]\w*|\{\w+\})(?=[/?]|$)/i.exec(url) ?? [];
  return placeholder && `has "${placeholder}", which would be taken literally. Write * for any text.`;
}
