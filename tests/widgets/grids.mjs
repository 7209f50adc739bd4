// Generates grids to collect. The page is given each cell's text, and the oracle keeps the values behind it.
import { times } from './random.mjs';
import { countries } from './words.mjs';

const ROW_COUNTS = { whole: [1, 15], paged: [11, 60], scrolled: [40, 200], grouped: [6, 40] };

function orders(random, language, count) {
  const names = random.sample(countries(language).others, 4);
  return times(count, (index) => ({
    ref: `SO-${index + 1}`,
    country: random.pick(names),
    quantity: random.integer(0, 999),
    total: random.integer(-20_000, 2_000_000) / 100,
    lookAlike: random.integer(0, 90_000) / 100,
  }));
}

function withEqualRows(random, rows) {
  const start = random.integer(0, rows.length - 1);
  const end = start + random.pick([1, 3, 25]);
  return rows.map((row, index) => (index > start && index <= end ? rows[start] : row));
}

/** A wide grid has a column for each month, which pushes the total out of view. */
function columnsOf({ locale, headers, total }, isWide) {
  const month = new Intl.DateTimeFormat(locale, { month: 'long', timeZone: 'UTC' });
  const months = times(isWide ? 12 : 0, (index) => [`month${index}`, month.format(Date.UTC(2025, index))]);
  const titles = [...Object.entries(headers), ['lookAlike', total[1]], ...months, ['total', total[0]]];
  return titles.map(([key, title]) => ({ key, title }));
}

function cellTexts(row, columns, money) {
  const textOf = (key, index) => {
    if (key === 'total' || key === 'lookAlike') return money.format(row[key]);
    return String(row[key] ?? row.quantity + index);
  };
  return Object.fromEntries(columns.map(({ key }, index) => [key, textOf(key, index)]));
}

export function grid(random, language, { layouts, next }) {
  const layout = random.pick(layouts);
  const traits = { wide: random.chance(0.3), pinned: random.chance(0.3), 'equal rows': random.chance(0.2) };
  let rows = orders(random, language, random.integer(...ROW_COUNTS[layout]));
  if (traits['equal rows']) rows = withEqualRows(random, rows);
  if (layout === 'grouped') rows = rows.toSorted((a, b) => a.country.localeCompare(b.country, language.locale));

  const money = new Intl.NumberFormat(language.locale, { minimumFractionDigits: 2 });
  const decimal = money.formatToParts(1).find(({ type }) => type === 'decimal').value;
  const lacksTotal = random.chance(0.05);
  const columns = columnsOf(language, traits.wide).filter(({ key }) => !(lacksTotal && key === 'total'));
  const pageSize = random.pick([10, 10, 20, 25]);
  const field = { label: language.depot, layout, columns, pageSize, pinned: traits.pinned };
  const forgetsPager = layout === 'paged' && rows.length > pageSize && random.chance(0.15);
  const headers = { ...language.headers, total: language.total[0] };
  const named = Object.keys(traits).filter((name) => traits[name]);
  const task = {
    fields: [{ ...field, rows: rows.map((row) => cellTexts(row, columns, money)) }],
    columns: { ref: 'text', country: 'text', quantity: 'integer', total: { type: 'number', decimal } },
    steps: [{ action: 'collect', headers, ...(layout === 'paged' && !forgetsPager && { next }) }],
    about: [`${rows.length} rows`, layout, ...named].join(', '),
  };
  if (lacksTotal) return { ...task, obstacle: 'the column is gone, and one with a longer name remains' };
  const expected = rows.map(({ ref, country, quantity, total }) => ({ ref, country, quantity, total }));
  return { ...task, expected, ...(forgetsPager && { obstacle: 'the playbook does not follow the pager' }) };
}
