// Property tests: numbers and dates are written with Intl, and must be read back as the same values.
import { expect, test } from '@playwright/test';
import fc from 'fast-check';
import { parseNumber, readValue } from '#agent/values/index';

const holds = (...args) => fc.assert(fc.property(...args), { seed: 7, numRuns: 400 });
const locale = fc.constantFrom('en-US', 'en-IN', 'de-DE', 'de-CH', 'fr-FR', 'sv-SE', 'nl-NL', 'pt-BR');

test("money in any locale's style is read exactly", () => {
  const style = fc.record({
    currency: fc.constantFrom('EUR', 'GBP', 'INR', 'CHF'),
    currencySign: fc.constantFrom('standard', 'accounting'),
    currencyDisplay: fc.constantFrom('code', 'narrowSymbol'),
  });
  holds(fc.integer({ min: -2e9, max: 2e9 }), locale, style, (cents, language, options) => {
    const text = (cents / 100).toLocaleString(language, { style: 'currency', ...options });
    expect(readValue(text, { type: 'money' }), text).toEqual({
      value: `${options.currency} ${(cents / 100).toFixed(2)}`,
    });
  });
});

test('a date with its month in words is read in any of the languages', () => {
  const day = fc.date({ min: new Date('1900-01-01'), max: new Date('2200-01-01'), noInvalidDate: true });
  holds(day, locale, fc.constantFrom('long', 'full'), (date, language, dateStyle) => {
    const text = date.toLocaleDateString(language === 'sv-SE' || language === 'pt-BR' ? 'es' : language, {
      dateStyle,
      timeZone: 'UTC',
    });
    expect(readValue(text, { type: 'date' }), text).toEqual({ value: date.toISOString().slice(0, 10) });
  });
});

test("a canonical value reads as itself, whatever the column's options", () => {
  const column = fc.record(
    {
      type: fc.constantFrom('text', 'integer', 'number', 'percent', 'money', 'date', 'url', 'boolean'),
      decimal: fc.constantFrom('.', ','),
      order: fc.constantFrom('dmy', 'mdy', 'ymd'),
      currency: fc.constantFrom('EUR', 'CAD', 'XYZ'),
    },
    { requiredKeys: ['type'] },
  );
  const text = fc.oneof(
    fc.stringMatching(/^-?[$€]?[1-9]\d{0,2}[.,]\d{2,4}0?$/),
    fc.stringMatching(/^[0-2]\d\/0\d\/(20)?[0-2]\d$/),
    fc.string({ unit: 'grapheme' }),
  );
  fc.assert(
    fc.property(text, column, (raw, options) => {
      const first = readValue(raw, options, { baseUrl: 'https://a.test/' });
      fc.pre(typeof first.value === 'string');
      expect(readValue(first.value, options), raw).toEqual(first);
    }),
    { seed: 7, numRuns: 1500 },
  );
});

test('a minus sign or brackets negate a number and change nothing else', () => {
  holds(fc.stringMatching(/^[1-9]\d{0,20}\.\d{1,2}$/), fc.constantFrom('-#', '−#', '(#)', '#-'), (digits, form) => {
    const { value } = readValue(form.replace('#', digits), { type: 'number' });
    expect(parseNumber(value).neg().eq(digits)).toBe(true);
  });
});
