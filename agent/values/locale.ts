// Takes each language's words for scales and units from Intl. A table is built only when a value first needs it.

/** The languages whose scale words are known even when the page does not say that it is written in them. */
const LANGUAGES =
  `en en-GB en-IN af am ar az be bg bn bs ca cs cy da de el es es-MX et eu fa fi fil fr ga gl gu he hi hr
  hu hy id is it ja ka kk km kn ko lo lt lv mk ml mn mr ms my nb ne nl pa pl pt pt-PT ro ru si sk sl sq sr sr-Latn sv sw
  ta te th tr uk ur uz vi zh zh-Hant`.split(/\s+/);
/** Intl lacks these English scale words, so their powers of ten are given here. */
const ENGLISH_SCALES = { hundred: 2, lakh: 5, lakhs: 5, mn: 6, crore: 7, crores: 7, bn: 9 };
/** Between them, these counts take every plural form of a word. */
const COUNTS = [1, 1.5, 2, 5];

export function cached<T>(make: (key: string) => T): (key: string) => T {
  const made = new Map<string, T>();
  return (key) => {
    if (!made.has(key)) made.set(key, make(key));
    return made.get(key) as T;
  };
}

/** Returns the locale that a `lang` attribute names. Intl would put the computer's own in place of an unknown one. */
export const knownLocale = cached((lang): string | undefined => {
  try {
    return Intl.NumberFormat.supportedLocalesOf(lang.replaceAll('_', '-'))[0];
  } catch {
    return undefined;
  }
});

export const writesDecimalComma = cached((lang) =>
  new Intl.NumberFormat(lang, { numberingSystem: 'latn' }).format(0.5).includes(','),
);

function partText(parts: Intl.NumberFormatPart[], type: string): string {
  return parts.flatMap((part) => (part.type === type ? part.value : [])).join('');
}

const scaleKey = (word: string) => word.toLowerCase().replace(/[\s.\p{Cf}]/gu, '');

/** Lists a language's scale words, each with its power of ten. */
const scalesIn = cached((lang) => {
  const scales: [word: string, power: number][] = /^en\b/.test(lang) ? Object.entries(ENGLISH_SCALES) : [];
  for (const compactDisplay of ['short', 'long'] as const) {
    const format = new Intl.NumberFormat(lang, { notation: 'compact', compactDisplay, numberingSystem: 'latn' });
    for (let power = 3; power < 15; power++) {
      const digits = partText(format.formatToParts(2 * 10 ** power), 'integer').length;
      for (const count of digits === 1 ? COUNTS : [2]) {
        const word = scaleKey(partText(format.formatToParts(count * 10 ** power), 'compact'));
        if (word) scales.push([word.normalize('NFC'), power - digits + 1]);
      }
    }
  }
  return scales;
});

/** The key is one locale, or `*` for all the listed ones. */
const scaleTable = cached((key) => {
  const table = new Map<string, Set<number>>();
  for (const [word, power] of (key === '*' ? LANGUAGES : [key]).flatMap(scalesIn))
    table.set(word, (table.get(word) ?? new Set<number>()).add(power));
  return table;
});

/** Lists the powers of ten that a word stands for in one language, or in any if none is given. */
export function scalePowers(word: string, lang = '*'): number[] {
  return [...(scaleTable(lang).get(scaleKey(word)) ?? [])];
}

/** Returns the main language of the country that issues a currency. A currency's code starts with its country's. */
export const homeLocale = cached((currency) => {
  const { language, region } = new Intl.Locale(`und-${currency.slice(0, 2)}`).maximize();
  return knownLocale(`${language}-${region}`);
});

/** Case tells short symbols apart, such as MB and Mb, and does not count in words. */
const unitKey = (word: string) => (word.length > 3 ? word.toLowerCase() : word).replaceAll('.', '');

function unitTable(lang: string, units: string[]): Map<string, string> {
  const table = new Map<string, string>();
  for (const unitDisplay of ['narrow', 'short', 'long'] as const)
    for (const unit of units) {
      const format = new Intl.NumberFormat(lang, { style: 'unit', unit, unitDisplay });
      for (const count of COUNTS) table.set(unitKey(partText(format.formatToParts(count), 'unit')), unit);
    }
  return table;
}

const unitsIn = cached((lang) => unitTable(lang, Intl.supportedValuesOf('unit')));
const timeUnitsIn = cached((lang) =>
  unitTable(lang, ['year', 'month', 'week', 'day', 'hour', 'minute', 'second', 'millisecond']),
);

/** Returns Intl's name for a unit, such as `gigabyte` for "GB". */
export const unitNamed = (word: string, lang = 'en'): string | undefined => unitsIn(lang).get(unitKey(word));

export const timeUnitNamed = (word: string, lang = 'en'): string | undefined => timeUnitsIn(lang).get(unitKey(word));
