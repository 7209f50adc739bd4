// Turns one example row into headers or a pattern that reads all rows like it and holds none of its values.
import { headerLayouts, headerText } from '../../../../extract/grid/header.ts';
import {
  asPattern,
  collapseSpaces,
  labelKey,
  listSome,
  literalSource,
  quote,
  withBoundaries,
} from '../../../../extract/match.ts';
import { cellText, type Example, type PageReply, type Problem, type RowSource } from '../../../../extract/messages.ts';
import {
  absoluteUrl,
  documentRoots,
  fieldValue,
  isReadable,
  queryAllRoots,
  selfAndAncestors,
  textIn,
  withLinkAndTime,
} from '../content.ts';
import { headersReader } from '../table/by-headers.ts';
import { layOut } from '../table/grid.ts';
import { findTables, tableTitles } from '../table/table.ts';
import { pageText } from '../text-map.ts';
import { inferPath } from './infer-path.ts';
import { pathReader, printPath, sampleRows } from './path.ts';
import { buildRowSelector, candidateRows, type RowSet } from './peers.ts';

const ROW = 'tr, [role=row]';
const TEXT_ATTRIBUTES = ['datetime', 'alt', 'title', 'aria-label'];
const MAX_ANCHORS = 12;

/** A place on the page that shows one value of the example. */
export interface ValueMatch {
  element: Element;
  attribute?: string;
  /** The matched text, if it is only a part of the element's text. */
  part?: string;
}

function findValue(value: string, isUrl: boolean, isMoney: boolean, within: ParentNode[]): ValueMatch[] {
  const map = pageText();
  const withAttribute = (attribute: string, fits: (content: string) => boolean): ValueMatch[] =>
    queryAllRoots(`[${attribute}]`, within)
      .filter((element) => fits(element.getAttribute(attribute) ?? '') && isReadable(element))
      .map((element) => ({ element, attribute }));

  if (isUrl || /^(https?:|mailto:|\.{0,2}\/)|^[\w/.-]*\?\w+=/.test(value)) {
    const address = absoluteUrl(value);
    const links = ['href', 'src'].flatMap((name) => withAttribute(name, (content) => absoluteUrl(content) === address));
    if (links.length > 0) return links;
  }
  const key = labelKey(value);
  const exact = withBoundaries(literalSource(value).replaceAll('\\s+', '\\s*'), value);
  // If the example gives an amount without its currency sign, the match still includes the sign on the page.
  const matches = map.find(isMoney ? `(?:[$€£¥₹] ?)?${exact}(?: ?[$€£¥₹](?! ?\\d))?` : exact).map((hit): ValueMatch => {
    const element = map.elementAround(hit);
    const link = isUrl && selfAndAncestors(element).find((each) => each.matches('a[href]'));
    if (link) return { element: link, attribute: 'href' };
    return { element, part: map.slice(hit) };
  });
  for (const element of queryAllRoots('input, select, textarea', within))
    if (labelKey(fieldValue(element) ?? '') === key && isReadable(element)) matches.push({ element });
  return [
    ...matches,
    ...TEXT_ATTRIBUTES.flatMap((name) => withAttribute(name, (content) => labelKey(content) === key)),
  ];
}

/** Measures the distance from `anchor` in levels up to the common ancestor, plus siblings apart at that level. */
function distanceFrom(anchor: Element, positions: Map<Element, number>): (element: Element) => number {
  const chain = selfAndAncestors(anchor);
  const levels = new Map(chain.map((element, level) => [element, level]));
  const position = (element: Element): number => {
    if (!positions.has(element))
      for (const [index, child] of [...(element.parentNode?.children ?? [])].entries()) positions.set(child, index);
    return positions.get(element) ?? 0;
  };
  return (element) => {
    const own = selfAndAncestors(element);
    const meeting = own.findIndex((each) => levels.has(each));
    const level = levels.get(own[meeting] ?? anchor) ?? 0;
    const mine = own[meeting - 1];
    const theirs = chain[level - 1];
    const across = mine && theirs ? position(mine) - position(theirs) : 0;
    // Of two equally near elements the later one wins, because a row's other fields usually follow its first.
    return level * 10 + Math.abs(across) * 3 + (across < 0 ? 1 : 0);
  };
}

/** Drops `part` if it is the element's whole text. */
const widenToElement = (match: ValueMatch): ValueMatch =>
  match.part && labelKey(textIn(match.element)) === labelKey(match.part) ? { element: match.element } : match;

/** A match costs more if another field has taken it, if it is part of a longer text, or if it is in an attribute. */
function matchCost(match: ValueMatch, taken: ValueMatch[]): number {
  const isTaken = taken.some(
    (other) => other.element === match.element && other.attribute === match.attribute && other.part === match.part,
  );
  const partCost = match.part ? 25 + Math.min(20, textIn(match.element).length / 20) : 0;
  return (isTaken ? 60 : 0) + partCost + (TEXT_ATTRIBUTES.includes(match.attribute ?? '') ? 28 : 0);
}

/** Picks one match for each field so that they lie close together, starting from the field with the fewest. */
function pickClosest(fields: ValueMatch[][]): ValueMatch[] {
  const rarest = fields.reduce((a, b) => (b.length < a.length ? b : a));
  const positions = new Map<Element, number>();
  let best = { cost: Infinity, matches: [] as ValueMatch[] };
  const anchors = rarest.slice(0, 500).map(widenToElement);
  anchors.sort((a, b) => matchCost(a, []) - matchCost(b, []));
  for (const anchor of anchors.slice(0, MAX_ANCHORS)) {
    const distance = distanceFrom(anchor.element, positions);
    const taken = [anchor];
    let cost = matchCost(anchor, []);
    const matches = fields.map((field) => {
      if (field === rarest) return anchor;
      const near = field.map((match) => ({ match, cost: distance(match.element) })).sort((a, b) => a.cost - b.cost);
      const chosen = near
        .slice(0, 8)
        .map((each) => ({ ...each, match: widenToElement(each.match) }))
        .map((each) => ({ ...each, cost: each.cost + matchCost(each.match, taken) }))
        .reduce((a, b) => (b.cost < a.cost ? b : a));
      cost += chosen.cost;
      taken.push(chosen.match);
      return chosen.match;
    });
    // A row with many siblings is preferred, so that the row in the list wins over a featured copy of it.
    const containers = selfAndAncestors(anchor.element).slice(0, 6);
    cost -= Math.max(...containers.map((each) => Math.min(50, each.childElementCount))) / 5;
    if (cost < best.cost) best = { cost, matches };
  }
  return best.matches;
}

function locateExample({ example, urls, amounts }: Example): ValueMatch[] | Problem {
  const within = documentRoots();
  const missing: string[] = [];
  const fields = Object.entries(example).map(([key, text]) => {
    const value = collapseSpaces(text.normalize('NFC'));
    const matches = value ? findValue(value, urls.includes(key), amounts.includes(key), within) : [];
    if (matches.length === 0) missing.push(`${key} ${quote(value)}`);
    return matches;
  });
  if (missing.length === 0) return pickClosest(fields);
  const problem = `The page does not show ${listSome(missing)}. Copy one full row exactly as it is shown.`;
  return { kind: 'missing', problem };
}

/** If the example's values are whole cells of a table, returns that table's headers, which outlast any selector. */
function asHeaders(keys: string[], matches: ValueMatch[], urls: string[]): RowSource | undefined {
  // A grid with pinned columns draws one row in several parts.
  const isRow = (parts: Element[]): boolean =>
    matches.every((match) => parts.includes(match.element.closest(ROW) as Element));
  const table = matches[0]?.element.closest(ROW) && findTables().find(({ rows }) => rows.some(isRow));
  if (!table) return undefined;
  const [layout] = headerLayouts(table.top);
  const upTo = table.rows.findIndex(isRow) + 1;
  const element = table.rows[upTo - 1]?.[0];
  const row = layOut(table.element, table.rows.slice(Math.max(0, upTo - 200), upTo)).at(-1);
  if (!layout || !row || !(layout.declared || layout.columns[0]?.labels.length === 0)) return undefined;

  const headers: Record<string, string> = {};
  for (const [index, match] of matches.entries()) {
    const key = keys[index] ?? '';
    const slot = row.slots.findIndex((each) => each?.source.contains(match.element));
    const cell = row.slots[slot];
    const column = layout.columns.find(({ from, to }) => slot < to && slot + (cell?.columns ?? 0) > from);
    if (!cell || !column || match.part) return undefined;
    const [, link] = withLinkAndTime([cell.source], ' ');
    const same = match.attribute
      ? urls.includes(key) && match.element instanceof HTMLAnchorElement && match.element.href === link
      : textIn(match.element) === cell.text;
    if (!same) return undefined;
    headers[key] = asPattern(headerText(column));
  }
  return [undefined, ...tableTitles(table.element).map(asPattern)]
    .map((title) => ({ headers, table: title }))
    .find((source) => {
      const reply = headersReader(source)((other) => other !== element);
      return 'found' in reply && reply.found.rows[0]?.element === element;
    });
}

/** Works out each field's path for one choice of rows. `repeats` tells whether the paths also fit another row. */
function tryRows(rows: RowSet, matches: ValueMatch[]) {
  const all = new Set(rows.peers);

  const sample = [...new Set([...rows.run.slice(0, 1), ...sampleRows(rows.peers)])];
  const fields = matches.map((match) => inferPath(match, rows.run, sample, all, matches));
  const readers = fields.map(({ path }) => pathReader(path, all));
  const fitting = sample.filter((row) => readers.filter((read) => cellText(read(row))).length * 2 > readers.length);
  return { rows, fields, repeats: fitting.length > 1 };
}

export function generaliseExample(given: Example): PageReply<RowSource> {
  const { example, urls } = given;
  const matches = locateExample(given);
  if (!Array.isArray(matches)) return matches;
  const keys = Object.keys(example);
  const table = asHeaders(keys, matches, urls);
  if (table) return { found: table, rank: 0 };

  const attempts = candidateRows(matches.map(({ element }) => element)).map((rows) => tryRows(rows, matches));
  const chosen = attempts.find(({ repeats }) => repeats) ?? attempts.at(-1);
  const uncut = keys.find((_, index) => {
    const path = chosen?.fields[index]?.path;
    return matches[index]?.part && !path?.template && path?.attribute !== 'own';
  });
  if (!chosen || uncut)
    return {
      kind: 'ambiguous',
      problem: `Nothing sets the example's ${uncut} apart from the text around it. Give that text whole.`,
    };

  const leads = chosen.fields.filter(({ path }) => path.offset === 0).map(({ exact }) => exact);
  const lead = leads.sort((a, b) => b.length - a.length)[0] ?? '';
  const fields = Object.fromEntries(chosen.fields.map(({ path }, index) => [keys[index] ?? '', printPath(path)]));
  return { found: { pattern: { rows: buildRowSelector(chosen.rows, lead), fields } }, rank: chosen.repeats ? 0 : 1 };
}
