// Decides whether a field that holds other text than was typed has only changed its form.

const SEPARATOR = /[\s()./:,_-]/;
const WORD = /[\p{L}\p{N}]/u;
/** A number may have a currency sign on either side, and a short unit after a space. */
const NUMBER = /^([-−]?)\s*(?:\p{Sc}\s*)?([-−]?)(\d[\d.,'’\s]*?)\s*(?:\p{Sc}|%|\s\p{L}{1,3})?$/u;
const NOTATIONS = [
  /^(\d+|\d{1,3}(?:[,'’\s]\d{2,3})*[,'’\s]\d{3})(?:\.(\d*))?$/,
  /^(\d+|\d{1,3}(?:[.'’\s]\d{3})+)(?:,(\d*))?$/,
];

/** What the text means as a number with a decimal point, and with a decimal comma. Leading zeros are kept. */
function readings(text: string): string[] {
  const [, before, after, digits = ''] = NUMBER.exec(text) ?? [];
  return NOTATIONS.flatMap((notation) => {
    const [, whole, fraction = ''] = notation.exec(digits) ?? [];
    return whole ? `${before || after ? '-' : ''}${whole.replace(/\D/g, '')}.${fraction.replace(/0+$/, '')}` : [];
  });
}

const numbersIn = (text: string): number[] => (text.match(/\d+/g) ?? []).map(Number);

function isSameDate(typed: string, held: string): boolean {
  const isParts = (text: string): boolean => /^\d{1,4}([./:-]\d{1,4}){2}$|^\d{1,2}[/:]\d{1,4}$/.test(text);
  if (!isParts(typed)) return false;
  const [wanted, found] = [numbersIn(typed), numbersIn(held)];
  if (isParts(held) && wanted.join() === found.join()) return true;
  // Only a date that starts with its year says which part is which, so only that may come back in another order.
  if (!/^\d{4}-\d\d-\d\d$/.test(typed)) return false;
  const [year, month, day] = wanted;
  if (isParts(held)) return [`${day},${month},${year}`, `${month},${day},${year}`].includes(found.join());
  return /\p{L}{3}/u.test(held) && Date.parse(`${held} UTC`) === Date.parse(typed);
}

/** True if `held` has the typed characters in order, adds no letter or digit, and joins nothing that was apart. */
function keepsCharacters(typed: string, held: string): boolean {
  const rest = Array.from(held);
  let at = 0;
  for (const { 0: piece, 1: gap = '', 2: character, index } of typed.matchAll(/([\s()./:,_-]*)([^\s()./:,_-]|$)/gu)) {
    const from = at;
    while (at < rest.length && rest[at] !== character && !WORD.test(rest[at]!)) at++;
    const skipped = rest.slice(from, at).join('');
    const isInNumber = /\d/.test(`${typed[index - 1] ?? ''}${character}`);
    const isAtEdge = index === 0 || !character;
    const mayGo = !piece || gap === '' || (isInNumber && /^[\s()]*$/.test(gap));
    const isKept = isInNumber && !isAtEdge ? SEPARATOR.test(skipped) : skipped.includes(gap.trim()) && skipped !== '';
    if (!mayGo && !isKept) return false;
    if (!character) break;
    if (rest[at++] !== character) return false;
  }
  return at >= rest.length;
}

export function isReformatted(typedText: string, heldText: string): boolean {
  const [typed, held] = [typedText, heldText].map((text) => text.trim().normalize().toLowerCase()) as [string, string];
  if (typed === held) return true;
  const [number] = readings(typed);
  const hasUnit = /[\p{L}\p{Sc}%]/u.test(typed);
  if (number && readings(held).length > 0) {
    const unit = (text: string): string => text.replace(/[^\p{L}\p{Sc}%]/gu, '');
    return readings(held).includes(number) && (!hasUnit || unit(typed) === unit(held));
  }
  if (isSameDate(typed, held) || keepsCharacters(typed, held)) return true;
  // A telephone field may put the country's code in front.
  return /^[\d\s()-]{7,}$/.test(typed) && keepsCharacters(typed, held.replace(/^\+\d{1,3}[\s(]/, ''));
}
