// Which currency a sign or a code stands for.

const DOLLARS = 'USD CAD AUD NZD SGD HKD TWD MXN ARS CLP COP UYU BRL DOP JMD TTD BSD BBD BZD FJD NAD XCD';

/** The first is meant unless the column names another of them. `?` means that only the column can say. */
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
// In lower case, most codes are also words: all, try, top, cup.
const LOWER_CASE_CODES = /^(usd|eur|gbp|inr|jpy|chf|aud|cny)$/i;

/** Every currency that this word can stand for; none if it is not a currency. */
export function currenciesOf(word: string): string[] {
  if (CODES.has(word) || LOWER_CASE_CODES.test(word)) return [word.toUpperCase()];
  return SIGNS.get(word.toLowerCase()) ?? [];
}

/** The currency that all of an amount's signs and codes agree on, as in "$5 CAD". `?` if there is no one such. */
export function currencyOf(words: string[], declared?: string): string | undefined {
  if (words.length === 0) return declared;
  if (words.length === 1 && declared === undefined) return currenciesOf(words[0] ?? '')[0];
  const possible = words
    .map((word) => (currenciesOf(word).length > 0 ? currenciesOf(word) : [word]))
    .reduce((a, b) => a.filter((code) => b.includes(code)));
  return declared !== undefined && possible.includes(declared) ? declared : (possible[0] ?? '?');
}
