// Reads one value from the page: by its label, its row and column, the words around it, or its role.
import type { Fact } from '../../../contract/collect.ts';
import { nameOf, roleOf } from '../../page/names.ts';
import { textOf, type Answer, type Reading, type Shown } from '../messages.ts';
import { bestNamed, bounded, fold, quote, some, wildcard } from '../words.ts';
import { describeTable, headerOf, tableName, tablesNamed } from './by-headers.ts';
import { everywhere, fieldValue, shownIn } from './content.ts';
import { filledCells, layoutsOf } from './grid.ts';
import { labelled, shownAt } from './labels.ts';
import { isShown, shownText } from './sight.ts';
import { bodyOf, findTables, valueIn } from './table.ts';
import { TextMap } from './text-map.ts';

type Where = Exclude<Fact, string>;

const words = (text: string): string => bounded(wildcard(fold(text).replace(/^\*\s*|\s*\*$/g, '')), fold(text));

/** The part of `text` between the words, or up to its edge on a side that has none. */
function cut(text: string, { after, before }: Where): string | undefined {
  const start = after ? `${words(after)}[\\s:：]*` : '^';
  const end = before ? `\\s*${words(before)}` : '$';
  return new RegExp(`${start}(.+?)${end}`, 'i').exec(text)?.[1]?.trim();
}

function between({ after, before }: Where, map: TextMap): Reading[] {
  const place = [after && `after ${quote(after)}`, before && `before ${quote(before)}`].filter(Boolean).join(' and ');
  const ending = before && new RegExp(words(before), 'i');
  const hits = map
    .find(words(after || before || ''))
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

function inTables({ row, column = '' }: Where, title: string | undefined): Reading[] {
  const found: (Reading & { rank: number })[] = [];
  for (const { table } of tablesNamed(
    findTables().map((each) => ({ table: each })),
    title,
  )) {
    for (const layout of layoutsOf(table.top)) {
      const columns = bestNamed(column, layout.columns, ({ labels }) => labels);
      if (columns.best.length === 0) continue;
      const name = tableName(table);
      if (row === undefined) {
        for (const each of columns.best)
          found.push({ shown: each.labels.at(-1) ?? '', place: `${name}, a header`, rank: columns.rank });
        break;
      }
      const body = bodyOf(table, layout).filter(({ kind }) => kind === 'data' || kind === 'footer');
      let rows = bestNamed(row, body, (each) => [each.section, filledCells(each)[0]?.text ?? ''].filter(Boolean));
      // A rank or a tick box may come before the cell that names the row.
      if (rows.rank > 0) {
        const named = body.flatMap((each) =>
          filledCells(each)
            .slice(1)
            .map(({ text }) => ({ each, text })),
        );
        const inner = bestNamed(row, named, ({ text }) => [text]);
        if (inner.rank < rows.rank) rows = { best: inner.best.map(({ each }) => each), rank: inner.rank + 0.5 };
      }
      for (const each of rows.best) {
        for (const under of columns.best) {
          const place = `${name}, row ${quote(filledCells(each)[0]?.text ?? '')}, column ${quote(headerOf(under))}`;
          found.push({ shown: valueIn(each, under, layout), place, rank: rows.rank * 10 + (columns.rank > 1 ? 1 : 0) });
        }
      }
      break;
    }
  }
  const best = found.reduce((least, { rank }) => Math.min(least, rank), Infinity);
  return found.filter(({ rank }) => rank === best);
}

function withRole({ role = '', nth, after, before }: Where): Reading[] {
  let elements = everywhere('*').filter((element) => roleOf(element) === role.toLowerCase() && isShown(element));
  if (role === 'heading' && nth === undefined && !after && !before) {
    const level = (element: Element): number => Number(element.ariaLevel ?? element.localName.slice(1)) || 2;
    const top = elements.reduce((least, element) => Math.min(least, level(element)), 9);
    elements = elements.filter((element) => level(element) === top);
  }
  return elements
    .map((element) => ({ element, text: fieldValue(element) ?? (shownText(element) || nameOf(element)) }))
    .filter(({ text }) => text)
    .map(({ element, text }) => ({ shown: shownIn([element], text), place: `the ${role}` }));
}

function readings(where: Where, title: string | undefined, map: () => TextMap): Reading[] {
  const { row, column, role, page, after, before } = where;
  let found: Reading[];
  if (page) found = [{ shown: page === 'url' ? location.href : fold(document.title), place: `the page's ${page}` }];
  else if (role) found = withRole(where);
  else if (column !== undefined) found = inTables(where, title);
  else if (row) found = labelled(row, map()).map((shown) => ({ shown, place: `beside ${quote(row)}` }));
  else return between(where, map());
  if (!after && !before) return found;
  return found.flatMap(({ shown, place }) => {
    const text = cut(textOf(shown), where);
    const kept: Shown = typeof shown === 'string' ? (text ?? '') : [text ?? '', shown[1], ''];
    return text ? { shown: kept, place } : [];
  });
}

function whatIsThere({ row, column, role }: Where): string {
  if (column !== undefined) {
    const all = findTables();
    const described = all.slice(0, 5).map((table) => {
      const [layout] = layoutsOf(table.top);
      const labels = table.top.slice(layout?.depth).flatMap((each) => filledCells(each).slice(0, 1));
      return `${describeTable(table)}, and rows such as ${labels
        .slice(0, 8)
        .map(({ text }) => quote(text, 30))
        .join(', ')}`;
    });
    return all.length > 0 ? ` Found: ${some(described, 5, all.length, '; ')}.` : ' There is no table.';
  }
  if (!row || role) return '';
  const labels = new Set(everywhere('dt, th, label').slice(0, 200).map(shownText).filter(Boolean));
  return labels.size > 0
    ? ` Labels found: ${some(
        [...labels].map((label) => quote(label, 30)),
        15,
      )}.`
    : '';
}

export function lazyMap(): () => TextMap {
  let map: TextMap | undefined;
  return () => (map ??= new TextMap());
}

export function readFact(fact: Fact, title: string | undefined, map: () => TextMap): Answer<Reading> {
  const where = typeof fact === 'string' ? { row: fact } : fact;
  const name = JSON.stringify(fact);
  const found = readings(where, title, map);
  if (found.length === 0) return { kind: 'missing', problem: `Nothing on the page fits ${name}.${whatIsThere(where)}` };

  const listed = (): string =>
    some(
      found.slice(0, 6).map(({ shown, place }) => `${quote(textOf(shown))} (${place})`),
      6,
      found.length,
    );
  const { nth } = where;
  const chosen = found.at(nth === undefined ? 0 : nth > 0 ? nth - 1 : nth);
  if (!chosen) return { kind: 'missing', problem: `${name} has only ${found.length} to pick from: ${listed()}.` };
  if (nth === undefined && found.some(({ shown }) => textOf(shown) !== textOf(chosen.shown)))
    return {
      kind: 'ambiguous',
      problem: `${name} fits several values. Be more exact, or pick with \`nth\`: ${listed()}.`,
    };
  return { found: { shown: chosen.shown, place: chosen.place }, rank: 0 };
}
