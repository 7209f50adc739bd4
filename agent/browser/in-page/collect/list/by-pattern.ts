// Reads the rows that a pattern describes, and reports the elements between them that it leaves out.
import { pluralize } from '../../../../contract/format.ts';
import { collapseSpaces, listSome, quote, wholeMatcher } from '../../../../extract/match.ts';
import { cellText, HEADER_ROW, type PageReply, type RowSource } from '../../../../extract/messages.ts';
import { MORE_ROWS_LABEL } from '../../../../extract/paging.ts';
import { isFaded, queryAllRoots, shownText } from '../content.ts';
import { skipOrInfer } from '../matching.ts';
import { RowList, type RowFilter, type RowReader } from '../row-list.ts';
import { tablesNamed } from '../table/by-headers.ts';
import { detectHeaderRow } from '../table/header-row.ts';
import { tableTitles } from '../table/table.ts';
import { checkSelector, parsePath, pathReader, type Path } from './path.ts';

const CONTROL = 'a[href], button';

/** Finds the text between rows. A sibling belongs to a row if a field reads it, or if most rows have one there. */
function textBetweenRows(rows: Set<Element>, maxOffset: number, skip?: RowFilter): [Element, string][] {
  const between: { element: Element; offset: number; text: string }[] = [];
  for (const parent of new Set([...rows].map((row) => row.parentNode))) {
    let offset = -Infinity;
    for (let element = parent?.firstElementChild; element; element = element.nextElementSibling) {
      offset = rows.has(element) ? 0 : offset + 1;
      const isTitle = offset < 0 && /^h[1-6]$/.test(element.localName);
      const text =
        (offset < 0 || offset > maxOffset) && !isTitle && !skip?.(element) ? collapseSpaces(shownText(element)) : '';
      if (text) between.push({ element, offset, text });
    }
  }
  const byOffset = Map.groupBy(between, ({ offset }) => offset);
  const usual = (offset: number): boolean =>
    offset > 0 && (byOffset.get(offset)?.length ?? 0) > Math.max(1, rows.size / 2);
  return between.filter(({ offset }) => !usual(offset)).map(({ element, text }) => [element, text]);
}

/** When several lists have the same shape, keeps the rows of the lists that `words` names. */
function rowsUnder(rows: Element[], words: string | undefined): { list: Element[]; exactTitle?: string }[] {
  if (words === undefined) return [{ list: rows }];
  const lists = [...Map.groupBy(rows, (row) => row.parentNode).values()];
  const candidates = lists.flatMap((list) => (list[0] ? { list, table: { element: list[0] } } : []));
  return tablesNamed(candidates, words);
}

/** If the selector starts with an id, warns about matching rows in the similar containers beside that element. */
function similarRowsWarning(selector: string): string | undefined {
  const [, id = '', rest] = /^#([\w-]+)( [^,]+)$/.exec(selector) ?? [];
  const box = document.getElementById(id);
  const others = [...(box?.parentElement?.children ?? [])]
    .filter((each) => each !== box && each.localName === box?.localName && each.className === box.className)
    .flatMap((each) => [...each.querySelectorAll(`:scope${rest}`)])
    .filter((row) => shownText(row));
  if (!others[0]) return undefined;
  return `Left out ${pluralize(others.length, 'row')} of the same shape elsewhere on the page, such as ${quote(shownText(others[0]))}.`;
}

/** With `mayDrop` false, a header is only noted. With `isNamed`, the first row is the header whatever it looks like. */
function dropHeader(rowList: RowList, keys: string[], mayDrop: boolean, isNamed: boolean): void {
  const [top] = rowList.rows;
  const header = isNamed ? 'certain' : detectHeaderRow(rowList.rows, keys);
  if (!top || !header) return;
  const rowText = ({ cells }: typeof top): string => cells.map(cellText).join(' ');
  const text = rowText(top);
  if (header === 'likely' || !mayDrop)
    return void rowList.warnings.push(`Kept a first row that may be a header: ${quote(text)}.`);
  rowList.skipEntries.add(HEADER_ROW);
  for (const row of rowList.rows.splice(0)) {
    if (rowText(row) === text) rowList.skip(row.element, 'header', text);
    else rowList.rows.push(row);
  }
}

function dropNamedRows(rowList: RowList, entries: string[]): void {
  const matchers = entries.map(wholeMatcher);
  for (const row of rowList.rows.splice(0)) {
    const texts = row.cells.map(cellText).filter(Boolean);
    if (matchers.some((matches) => matches(texts[0] ?? '')))
      rowList.skip(row.element, 'named in `skip`', texts.join(' '));
    else rowList.rows.push(row);
  }
}

function warnOfGuesses(rowList: RowList, guessed: Set<Element>): void {
  const unsure = rowList.rows.filter(({ element }) => guessed.has(element));
  if (unsure.length === 0) return;
  const examples = unsure.slice(0, 3).map(({ cells }) => quote(cells.map(cellText).join(' | ')));
  rowList.warnings.push(
    `Values may be in the wrong column in ${pluralize(unsure.length, 'row')} whose parts differ from the others': ${listSome(examples, 3, unsure.length)}.`,
  );
}

/** Adds each row to `rowList` as read, skipped or hidden. Returns the rows in which a field's position was guessed. */
function readFields(rowList: RowList, rows: Set<Element>, paths: Path[], skip?: RowFilter): Set<Element> {
  const issues = { guessed: new Set<Element>(), partlyHidden: new Set<Element>() };
  const readers = paths.map((path) => pathReader(path, rows, issues));
  for (const row of rows) {
    if (skip?.(row)) continue;
    const cells = readers.map((read) => read(row));
    if (cells.some(Boolean)) rowList.add(row, cells);
    else if (collapseSpaces(shownText(row))) rowList.skip(row, 'has none of the fields', shownText(row));
    else if (isFaded(row)) rowList.hiddenRows.push(row);
    else if (row.textContent.trim() && row.getBoundingClientRect().height > 2)
      rowList.skip(row, 'withheld: it is out of sight', '…');
  }
  for (const { element } of rowList.rows) if (issues.partlyHidden.has(element)) rowList.partlyHiddenRows.push(element);
  return issues.guessed;
}

export function patternReader(source: Extract<RowSource, { pattern: object }>): RowReader {
  const { rows: selector, fields } = source.pattern;
  const words = source.table;
  const entries = skipOrInfer(source.skip);
  const namesHeader = entries?.includes(HEADER_ROW) ?? false;
  checkSelector(selector);
  const paths = Object.values(fields).map(parsePath);
  const places = Object.values(fields).map((path) => `field ${quote(path)}`);
  const maxOffset = Math.max(0, ...paths.map(({ offset }) => offset));

  return (skip): PageReply<RowList> => {
    const named = rowsUnder(queryAllRoots(selector), words);
    const rows = new Set(named.flatMap(({ list }) => list));
    const under = words === undefined ? '' : ` under ${quote(words)}`;
    const [first] = rows;
    if (!first)
      return { kind: 'missing', problem: `Nothing on the page matches the rows ${quote(selector, 200)}${under}.` };
    const rowList = new RowList(`list ${quote(selector)}`, places, first.parentElement ?? first);
    rowList.exact = { table: named[0]?.exactTitle };
    const guessed = readFields(rowList, rows, paths, skip);
    if (rowList.rows.length + rowList.hiddenRows.length === 0 && !skip) {
      const [example] = rowList.skipped;
      const sample = example ? `The first reads ${quote(example.text, 200)}.` : 'None shows any text.';
      const problem = `None of the ${rows.size} rows ${quote(selector, 200)} has any of the fields. ${sample}`;
      return { kind: 'missing', problem };
    }
    if (rowList.rows[0]?.element === first || !skip)
      dropHeader(rowList, Object.keys(fields), !entries || namesHeader, namesHeader && !skip);
    if (source.skip) dropNamedRows(rowList, source.skip);
    warnOfGuesses(rowList, guessed);
    const beside = skip || words !== undefined ? undefined : similarRowsWarning(selector);
    if (beside) rowList.warnings.push(beside);
    for (const [element, text] of textBetweenRows(rows, maxOffset, skip)) {
      if (MORE_ROWS_LABEL.test(text) && element.matches(`${CONTROL}, :has(${CONTROL})`))
        rowList.hints.push(`The list has a control ${quote(text)}, which is no row.`);
      else rowList.skip(element, 'does not fit', text);
    }
    const [title] = skip ? [] : tableTitles(first);
    rowList.title = title ? `list under ${quote(title)}` : 'list';
    const lists = new Set(rowList.rows.map(({ element }) => element.parentNode)).size;
    if (lists > 1)
      rowList.hints.push(`The rows come from ${lists} lists of the same shape. \`table\` picks one by its heading.`);
    return { found: rowList, rank: 0 };
  };
}
