// Reads one value from the page: by its label, its row and column, the words around it, or its role.
import type { Fact } from '../../../../contract/collect.ts';
import type { BodyRow } from '../../../../extract/grid/body.ts';
import { headerLayouts, headerText, type GridColumn } from '../../../../extract/grid/header.ts';
import { filledCells } from '../../../../extract/grid/model.ts';
import {
  asPattern,
  collapseSpaces,
  findBestMatches,
  listSome,
  patternSource,
  quote,
  WHOLE,
  withBoundaries,
} from '../../../../extract/match.ts';
import { cellText, expandFact, type FactQuery, type FactValue } from '../../../../extract/messages.ts';
import type { OtherNames, PageReply } from '../../../../extract/messages.ts';
import { nameOf, roleOf } from '../../names.ts';
import { fieldValue, isReadable, queryAllRoots, shownText, withLinkAndTime } from '../content.ts';
import { matching } from '../matching.ts';
import { describeTable, lacksColumns, tableName, tablesNamed } from '../table/by-headers.ts';
import { bodyRows, findTables, valueIn, type Table } from '../table/table.ts';
import { pageText, type TextMap } from '../text-map.ts';
import { shownAt, valuesForLabel } from './labels.ts';

const phraseSource = (text: string): string =>
  withBoundaries(patternSource(collapseSpaces(text).replace(/^\*\s*|\s*(?<!\\)\*$/g, '')), collapseSpaces(text));

/** Returns the part of `text` between `after` and `before`. Without one, the part runs to that end of the text. */
function cutBetween(text: string, { after, before }: FactQuery): string | undefined {
  const start = after ? `${phraseSource(after)}[\\s:：]*` : '^';
  const end = before ? `\\s*${phraseSource(before)}` : '$';
  return new RegExp(`${start}(.+?)${end}`, 'i').exec(text)?.[1]?.trim();
}

function findBetweenWords({ after, before }: FactQuery, map: TextMap): FactValue[] {
  const place = [after && `after ${quote(after)}`, before && `before ${quote(before)}`].filter(Boolean).join(' and ');
  const ending = before && new RegExp(phraseSource(before), 'i');
  const hits = map
    .find(phraseSource(after || before || ''))
    .slice(0, 2000)
    .flatMap((hit) => {
      if (!after) return map.lineBefore(hit.from);
      const line = map.lineAfter(hit.to);
      if (!ending) return line;
      const rest = map.text.slice(line.from + 1, line.to + 300);
      const to = line.from + 1 + rest.search(ending);
      return to > line.from && !map.text.slice(line.to, to).trim()
        ? { from: line.from, to: line.from + map.text.slice(line.from, to).trimEnd().length }
        : [];
    });
  return hits.filter((hit) => map.slice(hit)).map((hit) => ({ shown: shownAt(map, hit), place }));
}

type NamedRow = { row: BodyRow<Element>; labels: string[] };
/** `whole` has the texts that name a table's cell whole. Those that were written whole stay as they were written. */
type Candidate = FactValue & { whole?: Pick<FactQuery, 'row' | 'column'> & { table?: string } };

/** Finds the rows whose first cell matches `name`, unless a later cell of some row matches it better. */
function rowsNamed(name: string, body: BodyRow<Element>[], exact: boolean): { best: NamedRow[]; rank: number } {
  const find = (rows: NamedRow[]) => findBestMatches(name, rows, ({ labels }) => labels, exact);
  const byFirstCell = find(
    body.map((row) => ({ row, labels: [row.section, filledCells(row)[0]?.text ?? ''].filter(Boolean) })),
  );
  if (byFirstCell.rank === 0) return byFirstCell;
  // A row number or a checkbox may come before the cell that names the row.
  const { best, rank } = find(
    body.flatMap((row) =>
      filledCells(row)
        .slice(1)
        .map(({ text }) => ({ row, labels: [text] })),
    ),
  );
  return rank < byFirstCell.rank ? { best, rank: rank + 0.5 } : byFirstCell;
}

function readInTable(table: Table, { row, column = '' }: FactQuery, exact: boolean): (Candidate & { rank: number })[] {
  for (const layout of headerLayouts(table.top)) {
    const { best: columns, rank: columnRank } = findBestMatches(
      column,
      layout.columns,
      ({ labels }) => labels,
      exact || lacksColumns(table),
    );
    if (columns.length === 0) continue;
    const name = tableName(table);
    const wholeColumn = (under: GridColumn): string => (columnRank > WHOLE ? asPattern(headerText(under)) : column);
    const header = { place: `${name}, a header`, rank: columnRank };
    // The header is the value here, so it must not be written into the fact.
    if (row === undefined)
      return columns.map(({ labels }) => ({
        ...header,
        shown: labels.at(-1) ?? '',
        whole: { column: columnRank > WHOLE ? `*${column}*` : column },
      }));
    const body = bodyRows(table, layout).filter(({ kind }) => kind === 'data' || kind === 'footer');
    // A row that is not drawn may have the very name that is wanted, so a part of another name will not do.
    const rows = rowsNamed(row, body, exact || Number(table.element.ariaRowCount) > table.rows.length);
    const rank = rows.rank * 10 + (columnRank > WHOLE ? 1 : 0);
    return rows.best.flatMap(({ row: each, labels }) =>
      columns.map((under) => {
        const place = `${name}, row ${quote(filledCells(each)[0]?.text ?? '')}, column ${quote(headerText(under))}`;
        const whole = {
          row: Math.floor(rows.rank) > WHOLE ? asPattern(labels.join(' ')) : row,
          column: wholeColumn(under),
        };
        return { shown: valueIn(each, under, layout), place, rank, whole };
      }),
    );
  }
  return [];
}

function findInTables(query: FactQuery, title: string | undefined, exact: boolean): Candidate[] {
  const candidates = findTables().map((table) => ({ table }));
  const found = tablesNamed(candidates, title).flatMap(({ table, exactTitle }) =>
    readInTable(table, query, exact).map((each) => ({ ...each, whole: { ...each.whole, table: exactTitle } })),
  );
  const best = found.reduce((least, { rank }) => Math.min(least, rank), Infinity);
  return found.filter(({ rank }) => rank === best);
}

/** Rewrites a fact that matched loosely, so that it reads the same cell under whole matching. */
function exactForm(query: FactQuery, title: string | undefined, { whole, place }: Candidate): FactValue['exact'] {
  if (!whole) return undefined;
  const { table, ...names } = whole;
  if (names.row === query.row && names.column === query.column)
    return table === title ? undefined : { fact: query, table };
  const { nth, ...rest } = query;
  if (nth === undefined) return { fact: { ...rest, ...names }, table };
  // With `nth` the step asks for a position, such as the latest year, so the names stay open if that reads the same.
  const open = (key: 'row' | 'column') => (names[key] === query[key] ? query[key] : `*${query[key]}*`);
  const byPosition = { ...query, row: open('row'), column: open('column') };
  const byName = { ...rest, ...names };
  const indexIn = (fact: FactQuery): number =>
    findInTables(fact, title, true).findIndex((each) => each.place === place);
  const isSame = findInTables(byPosition, title, true).at(nth > 0 ? nth - 1 : nth)?.place === place;
  return { fact: isSame ? byPosition : { ...byName, nth: indexIn(byName) + 1 }, table };
}

function findByRole({ role = '', nth, after, before }: FactQuery): FactValue[] {
  let elements = queryAllRoots('*').filter((element) => roleOf(element) === role.toLowerCase() && isReadable(element));
  if (role === 'heading' && nth === undefined && !after && !before) {
    const level = (element: Element): number => Number(element.ariaLevel ?? element.localName.slice(1)) || 2;
    const top = elements.reduce((least, element) => Math.min(least, level(element)), 9);
    elements = elements.filter((element) => level(element) === top);
  }
  return elements
    .map((element) => ({ element, text: fieldValue(element) ?? (shownText(element) || nameOf(element)) }))
    .filter(({ text }) => text)
    .map(({ element, text }) => ({ shown: withLinkAndTime([element], text), place: `the ${role}` }));
}

function findFactValues(query: FactQuery, title: string | undefined): Candidate[] {
  const { row, column, role, page, after, before } = query;
  let found: Candidate[];
  if (page)
    found = [{ shown: page === 'url' ? location.href : collapseSpaces(document.title), place: `the page's ${page}` }];
  else if (role) found = findByRole(query);
  else if (column !== undefined) found = findInTables(query, title, matching.exact);
  else if (row) found = valuesForLabel(row, pageText()).map((shown) => ({ shown, place: `beside ${quote(row)}` }));
  else return findBetweenWords(query, pageText());
  if (!after && !before) return found;
  return found.flatMap<Candidate>(({ shown, place, whole }) => {
    const text = cutBetween(cellText(shown), query);
    if (!text) return [];
    return { shown: typeof shown === 'string' ? text : [text, shown[1], '', { lang: shown[3]?.lang }], place, whole };
  });
}

function describeAlternatives({ row, column, role }: FactQuery): string {
  if (column !== undefined) {
    const all = findTables();
    const described = all.slice(0, 5).map((table) => {
      const [layout] = headerLayouts(table.top);
      const labels = table.top.slice(layout?.depth).flatMap((each) => filledCells(each).slice(0, 1));
      const examples = labels.slice(0, 8).map(({ text }) => quote(text, 30));
      return `${describeTable(table)}, and rows such as ${examples.join(', ')}`;
    });
    return all.length > 0 ? ` Found: ${listSome(described, 5, all.length, '; ')}.` : ' There is no table.';
  }
  if (!row || role) return '';
  const labels = new Set(queryAllRoots('dt, th, label').slice(0, 200).map(shownText).filter(Boolean));
  const quoted = [...labels].map((label) => quote(label, 30));
  return labels.size > 0 ? ` Labels found: ${listSome(quoted, 15)}.` : '';
}

/** A label is a short line of the page, or the start of a line up to its colon. */
function otherNames({ row, column, role }: FactQuery): OtherNames[] {
  const others: OtherNames[] = [];
  if (column) {
    const columns = findTables().flatMap((table) => headerLayouts(table.top)[0]?.columns ?? []);
    others.push({ written: column, part: 'column', texts: columns.map((each) => asPattern(headerText(each))) });
  }
  if (row && !role) {
    const starts = pageText()
      .text.split('\n', 2000)
      .map((line) => line.split(/[:：]/)[0]!.trim());
    const texts = starts.filter((text) => text.length <= 80 && /\p{L}/u.test(text)).map(asPattern);
    others.push({ written: row, part: 'row', texts });
  }
  return others;
}

export function readFact(fact: Fact, title: string | undefined): PageReply<FactValue> {
  const query = expandFact(fact);
  const name = JSON.stringify(fact);
  const found = findFactValues(query, title);
  if (found.length === 0)
    return {
      kind: 'missing',
      problem: `Nothing on the page fits ${name}.${describeAlternatives(query)}`,
      others: otherNames(query),
    };

  const examples = found.slice(0, 6).map(({ shown, place }) => `${quote(cellText(shown))} (${place})`);
  const listed = listSome(examples, 6, found.length);
  const { nth = 1 } = query;
  const chosen = found.at(nth > 0 ? nth - 1 : nth);
  if (!chosen) return { kind: 'missing', problem: `${name} has only ${found.length} to pick from: ${listed}.` };
  if (query.nth === undefined && found.some(({ shown }) => cellText(shown) !== cellText(chosen.shown))) {
    const problem = `${name} fits several values. Be more exact, or pick with \`nth\`: ${listed}.`;
    return { kind: 'ambiguous', problem };
  }
  return { found: { shown: chosen.shown, place: chosen.place, exact: exactForm(query, title, chosen) }, rank: 0 };
}
