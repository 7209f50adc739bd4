// What a sheet's XML says of its cells besides their values: formats, formulas, links, merges and hidden rows.
import { posix } from 'node:path';
import { strFromU8, type Unzipped } from 'fflate';
import { formatCode } from './number-format.ts';

export interface CellDetails {
  row: number;
  position: number;
  /** The number that the cell holds. A date is a count of days. */
  number?: string;
  /** Its number format, unless that is General. */
  format?: string;
  formula?: string;
  /** The formula was never calculated. */
  unsaved: boolean;
}

/** Rows and positions count from 0, and the last ones are included. */
export interface Range {
  top: number;
  left: number;
  bottom: number;
  right: number;
}

export interface SheetDetails {
  cells: Iterable<CellDetails>;
  links: (Range & { address: string })[];
  merges: Range[];
  hiddenRows: Set<number>;
  from1904: boolean;
}

const CELL =
  /<(?:\w+:)?c( [^<>]*[^/<>])>\s*(<(?:\w+:)?f\b[^<>]*>([^<]*)(?:<\/(?:\w+:)?f>)?)?\s*(<(?:\w+:)?(?:v|is)\b[^<>]*>([^<]*))?/g;
const ENTITIES: Record<string, string> = { amp: '&', lt: '<', gt: '>', quot: '"', apos: "'" };

const unescaped = (text: string): string =>
  text.replace(/&(?:#(x[\da-f]{1,5}|\d{1,6})|(\w+));/gi, (all, code?: string, name?: string) =>
    code ? String.fromCodePoint(Number(`0${code}`)) : (ENTITIES[name ?? ''] ?? all),
  );
const tags = (xml: string, name: string): string[] =>
  xml.match(new RegExp(`<(?:\\w+:)?${name}\\b(?:"[^"<]*"|[^"<>])*>`, 'g')) ?? [];
const attribute = (tag: string, name: string): string =>
  unescaped(new RegExp(`[\\s:]${name}="([^"]*)"`).exec(tag)?.[1] ?? '');
const isSet = (tag: string, name: string): boolean => /^(1|true)$/.test(attribute(tag, name));

/** The row and position of a cell such as B7. */
function placeOf(name: string): [number, number] {
  const [, letters = '', row = '0'] = /^([A-Z]+)(\d+)$/.exec(name) ?? [];
  return [Number(row) - 1, letters.split('').reduce((n, letter) => n * 26 + letter.charCodeAt(0) - 64, 0) - 1];
}

function rangeOf(tag: string): Range {
  const [first = '', last = first] = attribute(tag, 'ref').split(':');
  const [[top, left], [bottom, right]] = [placeOf(first), placeOf(last)];
  return { top, left, bottom, right };
}

/** How many rows and columns the filled cells span. */
export function extentOf(xml: string): [number, number] {
  let [height, width] = [0, 0];
  for (const [, attributes = ''] of xml.matchAll(CELL)) {
    const [row, position] = placeOf(/ r="(\w+)"/.exec(attributes)?.[1] ?? '');
    [height, width] = [Math.max(height, row + 1), Math.max(width, position + 1)];
  }
  return [height, width];
}

/** The number format of each cell style. */
function formatsOf(styles: string): (string | undefined)[] {
  const declared = new Map(
    tags(/numFmts\b(.*?)numFmts>/s.exec(styles)?.[1] ?? '', 'numFmt').map((tag) => [
      attribute(tag, 'numFmtId'),
      attribute(tag, 'formatCode'),
    ]),
  );
  return tags(/cellXfs\b(.*?)cellXfs>/s.exec(styles)?.[1] ?? '', 'xf').map((tag) => {
    const id = attribute(tag, 'numFmtId');
    return formatCode(Number(id), declared.get(id));
  });
}

/** A program that cannot calculate saves no value, or saves 0 and marks the workbook as `uncalculated`. */
function* cellsOf(xml: string, formats: (string | undefined)[], uncalculated: boolean): Generator<CellDetails> {
  for (const [, attributes = '', hasFormula, formula = '', hasValue, value = ''] of xml.matchAll(CELL)) {
    const format = formats[Number(/ s="(\d+)"/.exec(attributes)?.[1] ?? 0)];
    if (!format && !hasFormula) continue;
    const [row, position] = placeOf(/ r="(\w+)"/.exec(attributes)?.[1] ?? '');
    const numeric = !/ t="(?!n")/.test(attributes);
    yield {
      row,
      position,
      number: numeric && /^-?\d*\.?\d+(E[+-]?\d{1,3})?$/i.test(value) ? value : undefined,
      format,
      formula: hasFormula && unescaped(formula),
      unsaved: Boolean(hasFormula) && (!hasValue || (numeric && (value === '' || (uncalculated && value === '0')))),
    };
  }
}

export function sheetDetails(files: Unzipped, sheet: string): SheetDetails {
  const read = (path: string): string => strFromU8(files[path] ?? new Uint8Array());
  const targetsOf = (path: string): Map<string, string> =>
    new Map(
      tags(read(`${posix.dirname(path)}/_rels/${posix.basename(path)}.rels`), 'Relationship').map((tag) => [
        attribute(tag, 'Id'),
        attribute(tag, 'Target'),
      ]),
    );
  const book = read('xl/workbook.xml');
  const listed = tags(book, 'sheet').find((tag) => attribute(tag, 'name') === sheet) ?? '';
  const path = posix.resolve('/xl', targetsOf('xl/workbook.xml').get(attribute(listed, 'id')) ?? '').slice(1);
  const [xml, targets] = [read(path), targetsOf(path)];
  const uncalculated = tags(book, 'calcPr').some((tag) => isSet(tag, 'fullCalcOnLoad'));
  return {
    cells: cellsOf(xml, formatsOf(read('xl/styles.xml')), uncalculated),
    links: tags(xml, 'hyperlink').flatMap((tag) => {
      const [target, fragment] = [targets.get(attribute(tag, 'id')), attribute(tag, 'location')];
      return target ? { ...rangeOf(tag), address: fragment ? `${target}#${fragment}` : target } : [];
    }),
    merges: tags(xml, 'mergeCell').map(rangeOf),
    hiddenRows: new Set(
      tags(xml, 'row')
        .filter((tag) => tag.includes('hidden') && isSet(tag, 'hidden'))
        .map((tag) => Number(attribute(tag, 'r')) - 1),
    ),
    from1904: tags(book, 'workbookPr').some((tag) => isSet(tag, 'date1904')),
  };
}
