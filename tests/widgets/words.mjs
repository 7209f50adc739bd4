// What the pages say, in several languages. In each pair, the second label contains the first.
import { times } from './random.mjs';

export const LANGUAGES = [
  {
    locale: 'en',
    save: 'Save',
    depot: 'Depot',
    place: ['Destination', 'Destination of returns'],
    amount: ['Budget', 'Budget last year'],
    flag: ['Paid', 'Paid in advance'],
    note: ['Note', 'Note for the driver'],
    total: ['Total', 'Total tax'],
    headers: { ref: 'Order', country: 'Country', quantity: 'Quantity' },
  },
  {
    locale: 'de',
    save: 'Speichern',
    depot: 'Lager',
    place: ['Ziel', 'Ziel für Rückgaben'],
    amount: ['Betrag', 'Betrag im Vorjahr'],
    flag: ['Bezahlt', 'Bezahlt im Voraus'],
    note: ['Notiz', 'Notiz für den Fahrer'],
    total: ['Preis', 'Preis ohne Steuer'],
    headers: { ref: 'Auftrag', country: 'Land', quantity: 'Menge' },
  },
  {
    locale: 'fr',
    save: 'Enregistrer',
    depot: 'Dépôt',
    place: ['Destination', 'Destination des retours'],
    amount: ['Budget', 'Budget précédent'],
    flag: ['Payé', 'Payé d’avance'],
    note: ['Remarque', 'Remarque interne'],
    total: ['Montant', 'Montant HT'],
    headers: { ref: 'Commande', country: 'Pays', quantity: 'Quantité' },
  },
  {
    locale: 'ru',
    save: 'Сохранить',
    depot: 'Склад',
    place: ['Пункт', 'Пункт возврата'],
    amount: ['Бюджет', 'Бюджет отдела'],
    flag: ['Оплачено', 'Оплачено заранее'],
    note: ['Заметка', 'Заметка водителю'],
    total: ['Сумма', 'Сумма налога'],
    headers: { ref: 'Заказ', country: 'Страна', quantity: 'Количество' },
  },
  {
    locale: 'ja',
    save: '保存',
    depot: '倉庫',
    place: ['配送先', '返品の配送先'],
    amount: ['予算', '前年の予算'],
    flag: ['支払済み', '一部支払済み'],
    note: ['備考', '社内備考'],
    total: ['金額', '税抜金額'],
    headers: { ref: '注文', country: '国', quantity: '数量' },
  },
];

/** In most languages, the name of the first of each pair is a part of the second. */
const ALIKE_REGIONS = [
  ['GN', 'GQ'],
  ['SD', 'SS'],
  ['WS', 'AS'],
];
const OTHER_REGIONS = `AR AT AU BE BG BO BR CA CH CI CL CN CO CR CU CY CZ DE DK DM DO DZ EC EE EG ES ET FI FR GB GH GR GW HR
  HU ID IE IN IS IT JM JP KE KR LT LU LV MA MT MX MY NE NG NL NO NP NZ PE PG PH PL PT RO SE SG SI SK TH TR US UY VN ZA`;

export function countries({ locale }) {
  const names = new Intl.DisplayNames(locale, { type: 'region' });
  return {
    alike: ALIKE_REGIONS.map((pair) => pair.map((code) => names.of(code))),
    others: OTHER_REGIONS.split(/\s+/).map((code) => names.of(code)),
  };
}

/** Returns `count` different labels, among them `short` and a longer one that contains it. */
export function optionLabels(random, language, count) {
  const { alike, others } = countries(language);
  if (count <= others.length && random.chance(0.6)) {
    const pair = random.pick(alike);
    return { short: pair[0], labels: random.shuffle([...pair, ...random.sample(others, count - 2)]) };
  }
  const number = random.integer(1, Math.ceil(count / 10));
  const short = `${language.depot} ${number}`;
  const labels = [`${short} B`, ...times(count - 1, (index) => `${language.depot} ${index + 1}`)];
  return { short, labels: random.chance(0.5) ? labels : labels.toReversed() };
}
