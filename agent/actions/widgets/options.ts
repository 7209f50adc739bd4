// Matches the text that was written for an option against a dropdown's options.
import { ActionError } from '../../browser/deadline.ts';
import type { Option } from '../../browser/in-page/widgets/native-select.ts';
import type { Found, PageContext } from '../../browser/locate.ts';
import { matchesWildcard } from '../../values/wildcard.ts';
import type { Revealed } from './keyboard.ts';

export interface Wanted extends Revealed {
  /** The option as the action has it, with no secret filled in. Messages use this. */
  written: string;
  /** The option's label, if `written` fitted it only loosely. */
  exact?: string;
}

export const tidy = (text: string): string => text.replace(/\s+/g, ' ').trim().normalize();

export function wholeMatches<T extends Option>(options: T[], { text }: Wanted): T[] {
  const byLabel = options.filter(({ label }) => tidy(label) === tidy(text));
  return byLabel.length > 0 ? byLabel : options.filter(({ aliases }) => aliases.map(tidy).includes(tidy(text)));
}

/** Finds the options for a text that names none whole: by its wildcard, or else loosely, if that is allowed. */
export function otherMatches<T extends Option>({ session }: PageContext, options: T[], wanted: Wanted): T[] {
  if (wanted.secret) return [];
  const text = tidy(wanted.text);
  const byWildcard = options.filter(({ label }) => matchesWildcard(text, tidy(label)));
  if (byWildcard.length > 0 || session.exactMatching) return byWildcard;
  const inAnyCase = options.filter(({ label }) => matchesWildcard(text.toLowerCase(), tidy(label).toLowerCase()));
  const loose = inAnyCase.length > 0 ? inAnyCase : options.filter(({ value }) => value === text);
  if (loose.length === 1) {
    const [option] = loose as [T];
    const isShared = options.some((each) => each !== option && each.label === option.label);
    wanted.exact = session.guards.redact(isShared ? (option.aliases.at(-1) ?? option.label) : option.label);
  }
  return loose;
}

export function listed({ session }: PageContext, texts: string[]): string {
  // Each text is redacted before it is quoted or cut, so that a secret is still found whole.
  return session.quote(texts.map((text) => `"${session.guards.redact(text)}"`).join(', '), 400) || 'nothing';
}

/** Returns the one match, or refuses. `offered` is all that the dropdown was seen to offer. */
export function onlyMatch<T extends Option>(
  context: PageContext,
  dropdown: Found,
  wanted: Wanted,
  matches: T[],
  offered: T[],
): T {
  const refuse = (why: string): Error => new ActionError('target', `The ${dropdown.description} ${why}.`);
  const [option] = matches;
  if (!option) {
    const labels = [...new Set(offered.map(({ label }) => label))];
    const near = labels.filter((label) => label.toLowerCase().includes(tidy(wanted.written).toLowerCase()));
    throw refuse(`has no option "${wanted.written}". It has ${listed(context, near.length > 0 ? near : labels)}`);
  }
  // A list may repeat its most used options at the top.
  const isRepeated = option.value !== undefined && matches.every(({ value }) => value === option.value);
  if (matches.length > 1 && !isRepeated) {
    const areLabelsAlike = matches.every(({ label }) => label === option.label);
    const names = [...new Set(matches.map(({ label, aliases }) => (areLabelsAlike && aliases.at(-1)) || label))];
    const remedy =
      names.length > 1 ? `Write one of ${listed(context, names)}` : 'Click it, and then click the option, with nth';
    throw refuse(`has ${matches.length} options "${wanted.written}". ${remedy}`);
  }
  if (option.disabled) throw refuse(`has the option "${wanted.written}" disabled`);
  return option;
}
