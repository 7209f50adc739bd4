// Finds facts that would read a stated value from the page again, for a playbook to hold instead of the value.
import type { Fact } from '../../../../contract/collect.ts';
import { headerLayouts, headerText } from '../../../../extract/grid/header.ts';
import { filledCells } from '../../../../extract/grid/model.ts';
import { asPattern, collapseSpaces, labelKey, literalSource, withBoundaries } from '../../../../extract/match.ts';
import { cellText, expandFact, type FactQuery, type FactValue } from '../../../../extract/messages.ts';
import { bodyRows, findTables } from '../table/table.ts';
import { pageText, type TextMap, type TextRange } from '../text-map.ts';
import { readFact } from './facts.ts';

const MAX_OCCURRENCES = 20;
const CURRENCY_BEFORE = /[-−]?(?:\b[A-Z]{1,2})?\p{Sc} ?[-−]?$/u;

/** One place where the value appears on the page, and the facts that may read it there. */
interface Occurrence {
  cells: FactQuery[];
  labels: string[];
  /** Facts that find the value by the words before or after it. */
  phrases: FactQuery[];
  /** The words on the value's own line, which may be its name, each with the fact that uses them. */
  beside: { name: string; fact: FactQuery }[];
  /** The text that introduces the value. Occurrences with the same caption are taken to show the same fact. */
  caption: string;
  heading: boolean;
}

function tableFacts(element: Element): FactQuery[] {
  const table = findTables().findLast((each) => each.element.contains(element));
  const [layout] = table ? headerLayouts(table.top) : [];
  if (!table || !layout) return [];
  const row = bodyRows(table, layout).find((each) => each.source.contains(element));
  const slot = row?.slots.findLastIndex((cell) => cell?.source.contains(element)) ?? -1;
  const column = layout.columns.findLast(({ from }) => from <= slot);
  const label = row && filledCells(row)[0]?.text;
  if (!column || !label) return [];
  return [label, `${row.section} ${label}`.trim()].map((name) => ({
    row: asPattern(name),
    column: asPattern(headerText(column)),
  }));
}

function describeOccurrence(hit: TextRange, map: TextMap): Occurrence {
  const line = map.lineBefore(hit.from);
  const own = map.slice(line).replace(CURRENCY_BEFORE, '').trim();
  const lead = own || map.slice(map.lineBefore(line.from));
  const following = map.lineAfter(hit.to);
  const next = map.slice(following);
  // A fact must not contain other values, so only the words nearby are used and the figures are left out.
  const after = /(?:[^\d\s]+ ?){1,3}$/.exec(lead.slice(-80))?.[0].trim();
  const before = /^(?: ?[^\d\s]+){1,2}/.exec(next.slice(0, 80))?.[0].trim();
  const phrases: FactQuery[] = [];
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
  const element = map.elementAround(hit);
  const cells = tableFacts(element);
  const wordsAround = /\p{L}/u.test(lead) ? nameKey(`${lead} ${trailing ?? ''}`) : '';
  return {
    cells,
    labels: [lead, next].filter((text) => /^\D{2,60}$/.test(text)).map((text) => text.replace(/ ?:$/, '')),
    phrases,
    beside,
    caption: cells.length > 0 ? JSON.stringify(cells) : wordsAround,
    heading: element.closest('h1, h2, [role=heading]') !== null,
  };
}

/** Reduces a name so that `due_date`, `dueDate` and "Due date (UTC):" compare as equal. */
function nameKey(name: string): string {
  return name.toLowerCase().replace(/\(.*?\)|[^\p{L}\p{N}]/gu, '');
}

/** Lists the facts named like the column, the most reliable kind first. It stops at a kind that fits several places. */
function factsNamedLike(column: string, occurrences: Occurrence[]): Fact[] {
  const fits = (name = ''): boolean => nameKey(name) === nameKey(column);
  const kinds: ((occurrence: Occurrence) => Fact[])[] = [
    ({ cells }) => cells.filter((cell) => fits(`${cell.row} ${cell.column}`)),
    ({ cells }) => cells.filter((cell) => fits(cell.row)),
    ({ labels }) => labels.filter(fits),
    ({ cells }) => cells.filter((cell) => fits(cell.column)),
    ({ beside }) => beside.filter(({ name }) => fits(name)).map(({ fact }) => fact),
  ];
  const facts: Fact[] = [];
  for (const kind of kinds) {
    const found = occurrences.map(kind).filter((each) => each.length > 0);
    if (new Set(found.map((each) => JSON.stringify(each[0]))).size > 1) break;
    facts.push(...(found[0] ?? []));
  }
  return facts;
}

/** Prefers the hits that are this exact figure over one with other decimals, part of a date, or a count of items. */
function preferExactFigure(hits: TextRange[], fraction: string, money: boolean, map: TextMap): TextRange[] {
  const narrowed = (all: TextRange[], keep: (hit: TextRange) => boolean): TextRange[] =>
    all.some(keep) ? all.filter(keep) : all;
  const digitsOf = ({ from, to }: TextRange): string => map.text.slice(from, to);
  const lead = ({ from }: TextRange): string => map.text.slice(Math.max(0, from - 4), from);
  const tail = ({ to }: TextRange): string => map.text.slice(to, to + 4);
  const decimals = new RegExp(
    Number(fraction) ? `[.,]${fraction.slice(1).replace(/0+$/, '')}0*$` : '(^\\d+|\\d{3}|[.,]0+)$',
  );
  const equal = narrowed(hits, (hit) => decimals.test(digitsOf(hit)));
  const whole = narrowed(equal, (hit) => !/\d[-/:]$/.test(lead(hit)) && !/^[-/:]\d/.test(tail(hit)));
  const isCount = (hit: TextRange): boolean =>
    /^\d+$/.test(digitsOf(hit)) && !/\p{Sc}|[A-Z]{3}/u.test(lead(hit)) && /^ \p{Ll}{3}/u.test(tail(hit));
  return money ? narrowed(whole, (hit) => !isCount(hit)) : whole;
}

/** If the value appears in unrelated places, such as a subtotal and a total, the column's name must decide. */
function chooseFacts(column: string, occurrences: Occurrence[], reads: (fact: Fact) => boolean): Fact[] {
  const [first] = occurrences;
  const heading = occurrences.some((occurrence) => occurrence.heading) ? [{ role: 'heading' }] : [];
  const isOneFact = occurrences.length < 2 || occurrences.every(({ caption }) => caption && caption === first?.caption);
  const { cells = [], labels = [], phrases = [] } = first ?? {};
  if (isOneFact) return [...cells, ...heading, ...labels, ...phrases, { page: 'title' }];
  // If the other places are only mentions in running text, the heading is still a safe source for the value.
  const mentions = occurrences.every(
    (occurrence) =>
      occurrence.heading || (occurrence.beside.length > 0 && ![...occurrence.cells, ...occurrence.labels].some(reads)),
  );
  return [...factsNamedLike(column, occurrences), ...(mentions ? heading : [])];
}

export function suggestFacts(column: string, stated: string): (FactValue & { fact: Fact })[] {
  const value = collapseSpaces(stated);
  if (!value) return [];
  const [, currency, whole, fraction = ''] = /^([A-Z]{3} |\p{Sc})?-?(\d[\d,]*)(\.\d+)?$/u.exec(value) ?? [];
  const digits = whole?.replaceAll(',', '').split('').join('[,. ]?');
  const source = digits ? withBoundaries(`${digits}(?:[.,]\\d+)?`, '0') : withBoundaries(literalSource(value), value);
  const found = pageText().find(source);
  const hits = digits ? preferExactFigure(found, fraction, currency !== undefined, pageText()) : found;

  const holdsValue = new RegExp(source, 'i');
  const read = (fact: Fact): (FactValue & { fact: Fact })[] => {
    if (Object.values(expandFact(fact)).some((part) => holdsValue.test(String(part)))) return [];
    const reply = readFact(fact, undefined);
    return 'found' in reply ? [{ ...reply.found, fact: reply.found.exact?.fact ?? fact }] : [];
  };
  const reads = (fact: Fact): boolean => read(fact).some(({ shown }) => labelKey(cellText(shown)) === labelKey(value));
  if (hits.length > MAX_OCCURRENCES) return read({ page: 'url' });
  const occurrences = hits.map((hit) => describeOccurrence(hit, pageText()));
  const facts = chooseFacts(column, occurrences, reads);
  return [{ page: 'url' }, ...facts].flatMap(read);
}
