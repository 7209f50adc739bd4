// Writes seeded values with Intl in many locales, and counts how the reader reads them back.
import Big from 'big.js';
import fc from 'fast-check';
import { readValue } from '#agent/values/index';

export const LOCALES = `en-US en-GB en-IN en-CA en-AU de-DE de-CH de-AT fr-FR fr-CA es-ES es-MX it-IT pt-BR pt-PT nl-NL
  sv-SE da-DK nb-NO fi-FI pl-PL cs-CZ hu-HU ro-RO hr-HR lt-LT ru-RU uk-UA el-GR tr-TR he-IL ar-EG ar-MA fa-IR hi-IN bn-BD
  mr-IN ta-IN th-TH th-TH-u-nu-thai my-MM vi-VN id-ID ms-MY sw-KE ja-JP ko-KR zh-CN zh-TW zh-CN-u-nu-fullwide`.split(
  /\s+/,
);

const pick = (...choices) => fc.constantFrom(...choices);
/** Magnitudes are spread evenly, so that small numbers are as common as large ones. */
const amount = fc
  .tuple(fc.integer({ min: -999_999, max: 999_999 }), fc.integer({ min: -6, max: 7 }))
  .map(([digits, power]) => Number(`${digits}e${power}`));
const instant = fc.integer({ min: 0, max: 36_000_000 }).map((minutes) => new Date(minutes * 60_000));

/** Returns the text, and the number that it shows after rounding, which comes from Intl's parts and not the reader. */
function written(lang, value, options) {
  const parts = new Intl.NumberFormat(lang, { ...options, numberingSystem: 'latn' }).formatToParts(value);
  const digits = (kind) => parts.flatMap(({ type, value: text }) => (type === kind ? text : [])).join('');
  const shown = new Big(`${digits('integer') || 1}.${digits('fraction') || 0}`);
  const power = options.notation && !shown.eq(0) ? Math.round(Math.log10(Math.abs(value) / shown.toNumber())) : 0;
  return { text: value.toLocaleString(lang, options), number: shown.times(`${value < 0 ? '-' : ''}1e${power}`) };
}

const numeric = (type, options, values = amount) =>
  fc.tuple(values, fc.record(options), fc.boolean()).map(([value, style, declares]) => (lang) => {
    const { text, number } = written(lang, value, style);
    const mark = (0.5).toLocaleString(lang, {
      ...style,
      numberingSystem: 'latn',
      minimumFractionDigits: 1,
      maximumFractionDigits: 1,
    });
    const decimal = /\d([.,])\d/.exec(mark)?.[1];
    const isRight = (read) => number.eq(read.split(' ').at(-1)) && read.startsWith(style.currency ?? '');
    return { text, column: declares ? { type, decimal, currency: style.currency } : { type }, isRight };
  });

const dated = (type, options, length) =>
  fc.tuple(instant, fc.record(options)).map(([date, style]) => (lang) => ({
    text: new Intl.DateTimeFormat(lang, { ...style, timeZone: 'UTC' }).format(date),
    column: { type },
    isRight: (read) => read === date.toISOString().slice(0, length),
  }));

const SECONDS = { day: 86_400, hour: 3600, minute: 60, second: 1 };
const duration = fc
  .tuple(fc.integer({ min: 1, max: 500 }), pick(...Object.keys(SECONDS)), pick('long', 'short', 'narrow'))
  .map(([count, unit, unitDisplay]) => (lang) => ({
    text: count.toLocaleString(lang, { style: 'unit', unit, unitDisplay }),
    column: { type: 'duration' },
    isRight(read) {
      const [hours, minutes, seconds] = [/(\d+)h/, /(\d+)min/, /(\d+)s/].map((term) =>
        Number(term.exec(read)?.[1] ?? 0),
      );
      return hours * 3600 + minutes * 60 + seconds === count * SECONDS[unit];
    },
  }));

const money = {
  style: pick('currency'),
  currency: pick(...'USD EUR GBP JPY CNY INR BRL CAD AUD MXN CHF SEK PLN IDR KRW KWD'.split(' ')),
  currencyDisplay: pick('symbol', 'code'),
};
const compact = { notation: pick('compact'), compactDisplay: pick('short', 'long') };
const share = fc.integer({ min: -99_999, max: 99_999 }).map((digits) => digits / 10_000);

export const KINDS = {
  standard: numeric('number', { maximumFractionDigits: pick(0, 2, 3), signDisplay: pick('auto', 'always') }),
  compact: numeric('number', compact),
  percent: numeric('percent', { style: pick('percent'), maximumFractionDigits: pick(0, 2) }, share),
  currency: numeric('money', money),
  accounting: numeric('money', { ...money, currencySign: pick('accounting') }),
  'compact currency': numeric('money', { ...money, ...compact }),
  date: dated('date', { dateStyle: pick('short', 'medium', 'long', 'full') }, 10),
  month: dated('month', { year: pick('numeric'), month: pick('long', 'short', 'numeric') }, 7),
  datetime: dated(
    'datetime',
    { dateStyle: pick('medium', 'long'), timeStyle: pick('short'), hour12: pick(true, false) },
    19,
  ),
  duration,
};

/** Reads `count` values of one kind as a page in their language would give them. `wrong` describes each misreading. */
export function readBack(kind, count, seed) {
  const result = { right: 0, refused: 0, wrong: [] };
  for (const [index, write] of fc.sample(KINDS[kind], { seed, numRuns: count, unbiased: true }).entries()) {
    const lang = LOCALES[index % LOCALES.length];
    const { text, column, isRight } = write(lang);
    const { value, invalid } = readValue(text, column, { lang });
    if (invalid) result.refused++;
    else if (value !== null && isRight(value)) result.right++;
    else result.wrong.push(`${lang} ${JSON.stringify(column)}: "${text}" was read as ${value}`);
  }
  return result;
}
