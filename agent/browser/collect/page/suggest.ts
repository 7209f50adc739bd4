// Finds facts that would read a stated value from the page again, for a playbook to hold instead of the value.
import type { Fact } from '../../../contract/collect.ts';
import { textOf, type Reading } from '../messages.ts';
import { bounded, fold, labelKey, literal } from '../words.ts';
import { headerOf } from './by-headers.ts';
import { readFact } from './facts.ts';
import { filledCells, layoutsOf } from './grid.ts';
import { bodyOf, findTables } from './table.ts';
import type { Hit, TextMap } from './text-map.ts';

const MAX_PLACES = 20;
const CURRENCY_BEFORE = /[-−]?(?:\b[A-Z]{1,2})?\p{Sc} ?[-−]?$/u;

type Where = Exclude<Fact, string>;

/** One place where the value stands, and the facts that may read it there. */
interface Place {
  cells: Where[];
  labels: string[];
  /** By the words around the value. */
  phrases: Where[];
  /** The words on the value's own line, which may be its name. */
  beside: { name: string; fact: Where }[];
  /** What leads up to the value. Places that agree in this show the same fact. */
  caption: string;
  heading: boolean;
}

function inTable(element: Element): Where[] {
  const table = findTables().findLast((each) => each.element.contains(element));
  const [layout] = table ? layoutsOf(table.top) : [];
  if (!table || !layout) return [];
  const row = bodyOf(table, layout).find((each) => each.element.contains(element));
  const slot = row?.slots.findLastIndex((cell) => cell?.element.contains(element)) ?? -1;
  const column = layout.columns.findLast(({ from }) => from <= slot);
  const label = row && filledCells(row)[0]?.text;
  if (!column || !label) return [];
  return [label, `${row.section} ${label}`.trim()].map((name) => ({ row: name, column: headerOf(column) }));
}

function placeOf(hit: Hit, map: TextMap): Place {
  const line = map.lineBefore(hit.from);
  const own = map.slice(line).replace(CURRENCY_BEFORE, '').trim();
  const lead = own || map.slice(map.lineBefore(line.from));
  const following = map.lineAfter(hit.to);
  const next = map.slice(following);
  // Figures nearby are likely to be values too, so only words are kept.
  const after = /(?:[^\d\s]+ ?){1,3}$/.exec(lead.slice(-80))?.[0].trim();
  const before = /^(?: ?[^\d\s]+){1,2}/.exec(next.slice(0, 80))?.[0].trim();
  const phrases: Where[] = [];
  if (after) phrases.push({ after });
  if (before) phrases.push({ before });
  if (after && before) phrases.push({ after, before });

  const joined = (from: number, to: number): boolean => !map.text.slice(from, to).includes('\n');
  const leading = own && joined(line.to, hit.from) ? after : undefined;
  const trailing = joined(hit.to, following.from) ? before : undefined;
  const beside = phrases.flatMap((fact) =>
    [fact.after && leading, fact.before && !/[:：]/.test(fact.before) && trailing].flatMap((name) =>
      name ? { name, fact } : [],
    ),
  );
  const element = map.elementOf(hit);
  const cells = inTable(element);
  return {
    cells,
    labels: [lead, next].filter((text) => /^\D{2,60}$/.test(text)).map((text) => text.replace(/ ?:$/, '')),
    phrases,
    beside,
    caption: cells.length > 0 ? JSON.stringify(cells) : /\p{L}/u.test(lead) ? nameKey(`${lead} ${trailing ?? ''}`) : '',
    heading: element.closest('h1, h2, [role=heading]') !== null,
  };
}

/** `due_date`, `dueDate` and "Due date (UTC):" are one name. */
function nameKey(name: string): string {
  return name.toLowerCase().replace(/\(.*?\)|[^\p{L}\p{N}]/gu, '');
}

/** The facts that bear the column's name, the surest kind first, as far as they agree on one place. */
function namedAs(column: string, places: Place[]): Fact[] {
  const fits = (name = ''): boolean => nameKey(name) === nameKey(column);
  const kinds: ((place: Place) => Fact[])[] = [
    ({ cells }) => cells.filter((cell) => fits(`${cell.row} ${cell.column}`)),
    ({ cells }) => cells.filter((cell) => fits(cell.row)),
    ({ labels }) => labels.filter(fits),
    ({ cells }) => cells.filter((cell) => fits(cell.column)),
    ({ beside }) => beside.filter(({ name }) => fits(name)).map(({ fact }) => fact),
  ];
  const facts: Fact[] = [];
  for (const kind of kinds) {
    const found = places.map(kind).filter((each) => each.length > 0);
    if (new Set(found.map((each) => JSON.stringify(each[0]))).size > 1) break;
    facts.push(...(found[0] ?? []));
  }
  return facts;
}

/** The hits that are this very figure, and not one with other decimals, a piece of a date, or a count beside a price. */
function sameFigure(hits: Hit[], fraction: string, money: boolean, map: TextMap): Hit[] {
  const narrowed = (all: Hit[], keep: (hit: Hit) => boolean): Hit[] => (all.some(keep) ? all.filter(keep) : all);
  const digitsOf = ({ from, to }: Hit): string => map.text.slice(from, to);
  const lead = ({ from }: Hit): string => map.text.slice(Math.max(0, from - 4), from);
  const tail = ({ to }: Hit): string => map.text.slice(to, to + 4);
  const decimals = new RegExp(
    Number(fraction) ? `[.,]${fraction.slice(1).replace(/0+$/, '')}0*$` : '(^\\d+|\\d{3}|[.,]0+)$',
  );
  const equal = narrowed(hits, (hit) => decimals.test(digitsOf(hit)));
  const whole = narrowed(equal, (hit) => !/\d[-/:]$/.test(lead(hit)) && !/^[-/:]\d/.test(tail(hit)));
  const isCount = (hit: Hit): boolean =>
    /^\d+$/.test(digitsOf(hit)) && !/\p{Sc}|[A-Z]{3}/u.test(lead(hit)) && /^ \p{Ll}{3}/u.test(tail(hit));
  return money ? narrowed(whole, (hit) => !isCount(hit)) : whole;
}

/** A value may stand in several places by chance, as a subtotal and a total do. Then no fact is better than a guess. */
function factsFor(column: string, places: Place[], reads: (fact: Fact) => boolean): Fact[] {
  const [first] = places;
  const heading = places.some((place) => place.heading) ? [{ role: 'heading' }] : [];
  const oneFact = places.length < 2 || places.every(({ caption }) => caption && caption === first?.caption);
  if (oneFact)
    return [
      ...(first?.cells ?? []),
      ...heading,
      ...(first?.labels ?? []),
      ...(first?.phrases ?? []),
      { page: 'title' },
    ];
  // Running text that repeats the heading speaks of the same thing.
  const mentions = places.every(
    (place) => place.heading || (place.beside.length > 0 && ![...place.cells, ...place.labels].some(reads)),
  );
  return [...namedAs(column, places), ...(mentions ? heading : [])];
}

export function suggest(column: string, stated: string, map: () => TextMap): (Reading & { fact: Fact })[] {
  const value = fold(stated);
  if (!value) return [];
  const [, currency, whole, fraction = ''] = /^([A-Z]{3} |\p{Sc})?-?(\d[\d,]*)(\.\d+)?$/u.exec(value) ?? [];
  const digits = whole?.replaceAll(',', '').split('').join('[,. ]?');
  const source = digits ? bounded(`${digits}(?:[.,]\\d+)?`, '0') : bounded(literal(value), value);
  const found = map().find(source);
  const hits = digits ? sameFigure(found, fraction, currency !== undefined, map()) : found;

  const holdsValue = new RegExp(source, 'i');
  const read = (fact: Fact): (Reading & { fact: Fact })[] => {
    if ((typeof fact === 'string' ? [fact] : Object.values(fact)).some((part) => holdsValue.test(String(part))))
      return [];
    const answer = readFact(fact, undefined, map);
    return 'found' in answer ? [{ fact, ...answer.found }] : [];
  };
  const reads = (fact: Fact): boolean => read(fact).some(({ shown }) => labelKey(textOf(shown)) === labelKey(value));
  const facts =
    hits.length > MAX_PLACES
      ? []
      : factsFor(
          column,
          hits.map((hit) => placeOf(hit, map())),
          reads,
        );
  return [{ page: 'url' }, ...facts].flatMap(read);
}
