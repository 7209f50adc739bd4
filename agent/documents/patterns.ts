// The patterns in a target's name and row. `*` stands for any text, and `\*` for a star, as in a required field's label.
import { matchesWildcard } from '../values/wildcard.ts';

export const escapeStars = (text: string): string => text.replaceAll('*', '\\*');
export const unescapeStars = (pattern: string): string => pattern.replaceAll('\\*', '*');

export function fitsPattern(pattern: string, text: string): boolean {
  return matchesWildcard(pattern.replaceAll('\\*', '\0'), text.replaceAll('*', '\0'));
}
