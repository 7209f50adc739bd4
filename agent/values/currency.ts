// Tells which currency a sign or a code stands for.
import { cached } from './locale.ts';

const DOLLARS = 'USD CAD AUD NZD SGD HKD TWD MXN ARS CLP COP UYU BRL DOP JMD TTD BSD BBD BZD FJD NAD XCD';

/** A sign means its first currency, unless the column names another in its list. With `?`, the column must name one. */
const SIGNS = new Map(
  Object.entries({
    $: DOLLARS,
    '€': 'EUR',
    '£': 'GBP EGP GIP',
    '¥': 'JPY CNY',
    '￥': 'JPY CNY',
    円: 'JPY',
    元: 'CNY TWD',
    RMB: 'CNY',
    'CN¥': 'CNY',
    'JP¥': 'JPY',
    '₹': 'INR',
    Rs: 'INR PKR LKR NPR',
    '₩': 'KRW',
    '₽': 'RUB',
    '₺': 'TRY',
    '₪': 'ILS',
    '₫': 'VND',
    '₴': 'UAH',
    '₦': 'NGN',
    '₱': 'PHP',
    '฿': 'THB',
    '₿': 'BTC',
    BTC: 'BTC',
    US$: 'USD',
    $US: 'USD',
    C$: 'CAD',
    CA$: 'CAD',
    A$: 'AUD',
    AU$: 'AUD',
    NZ$: 'NZD',
    S$: 'SGD',
    HK$: 'HKD',
    NT$: 'TWD',
    MX$: 'MXN',
    R$: 'BRL',
    R: 'ZAR',
    RM: 'MYR',
    Rp: 'IDR',
    zł: 'PLN',
    Kč: 'CZK',
    Ft: 'HUF',
    Fr: 'CHF',
    kr: '? SEK NOK DKK ISK',
    dollar: DOLLARS,
    dollars: DOLLARS,
    euro: 'EUR',
    euros: 'EUR',
    pounds: 'GBP',
    yen: 'JPY',
    rupees: 'INR PKR LKR NPR',
  }).map(([sign, codes]) => [sign.toLowerCase(), codes.split(' ')]),
);

const CODES = new Set(Intl.supportedValuesOf('currency'));
// Only these codes count in lower case, because many others are also words: all, try, top, cup.
const LOWER_CASE_CODES = /^(usd|eur|gbp|inr|jpy|chf|aud|cny)$/i;

/** Lists every currency that this word can stand for. The list is empty if the word is not a currency. */
export function possibleCurrencies(word: string): string[] {
  if (CODES.has(word) || LOWER_CASE_CODES.test(word)) return [word.toUpperCase()];
  return SIGNS.get(word.toLowerCase()) ?? [];
}

const signsIn = cached((lang) =>
  cached((currency) => {
    const parts = new Intl.NumberFormat(lang, { style: 'currency', currency }).formatToParts(1);
    return parts
      .find(({ type }) => type === 'currency')
      ?.value.normalize('NFKC')
      .replace('.', '');
  }),
);

/** True if the language uses this sign for another currency than its usual one, as Canadian English uses $. */
export function hasLocalMeaning(sign: string, lang: string): boolean {
  const [, ...others] = possibleCurrencies(sign);
  return others.some((currency) => signsIn(lang)(currency) === sign.normalize('NFKC'));
}

/** Finds the currency that all of an amount's signs and codes agree on, as in "$5 CAD". Returns `?` if none fits. */
export function resolveCurrency(words: string[], declared?: string): string | undefined {
  if (words.length === 0) return declared;
  if (words.length === 1 && declared === undefined) return possibleCurrencies(words[0] ?? '')[0];
  const possible = words
    .map((word) => (possibleCurrencies(word).length > 0 ? possibleCurrencies(word) : [word]))
    .reduce((a, b) => a.filter((code) => b.includes(code)));
  return declared !== undefined && possible.includes(declared) ? declared : (possible[0] ?? '?');
}
