// Reads the sheets of an unpacked workbook, with one pass over each of its files.
import { posix } from 'node:path';
import type { Unzipped } from 'fflate';
import { checkSize } from './grid.ts';
import { formatCode } from './number-format.ts';
import { readCell, stringText, type Book, type SheetCell } from './sheet-cell.ts';
import { isSet, readXml, type Visitors, type XmlElement } from './xml.ts';

/** Rows and columns count from 0. The range includes `bottom` and `right`. */
export interface Range {
  top: number;
  left: number;
  bottom: number;
  right: number;
}

export interface Sheet {
  /** Empty rows and cells are holes. */
  cells: (SheetCell[] | undefined)[];
  width: number;
  links: (Range & { address: string })[];
  merges: Range[];
  hiddenRows: Set<number>;
}

const WORKBOOK = 'xl/workbook.xml';

/** Returns the row and the column of a cell such as B7, counted from 0. A whole row or column gives -1 for the other. */
function parseCellName(name: string): [number, number] {
  const [, letters = '', row = ''] = /^\$?([A-Z]*)\$?(\d*)$/.exec(name) ?? [];
  return [Number(row) - 1, letters.split('').reduce((n, letter) => n * 26 + letter.charCodeAt(0) - 64, 0) - 1];
}

function parseRange({ attributes: { ref = '' } }: XmlElement): Range {
  const [first = '', last = first] = ref.split(':');
  const [[top, left], [bottom, right]] = [parseCellName(first), parseCellName(last)];
  return { top, left, bottom, right };
}

function readPart(files: Unzipped, path: string, visitors: Visitors): void {
  if (!files[path]) throw new Error(`${path} is missing`);
  readXml(path, files[path], visitors);
}

/** Returns the files and addresses that one file of the workbook refers to. */
function relationships(files: Unzipped, path: string): XmlElement['attributes'][] {
  const found: XmlElement['attributes'][] = [];
  const list = `${posix.dirname(path)}/_rels/${posix.basename(path)}.rels`;
  if (files[list]) readPart(files, list, { 'Relationships/Relationship': ({ attributes }) => found.push(attributes) });
  return found;
}

const relationshipId = ({ attributes }: XmlElement): string | undefined =>
  Object.entries(attributes).find(([name]) => name.endsWith(':id'))?.[1];

function readSheet(file: string, files: Unzipped, path: string, book: Book): Sheet {
  const sheet: Sheet = { cells: [], width: 0, links: [], merges: [], hiddenRows: new Set() };
  const targets = new Map(relationships(files, path).map(({ Id, Target }) => [Id, Target]));
  const formulas = new Map<string, string>();
  // A row or a cell that does not give its place follows the one before it.
  let [row, position] = [0, -1];
  const rowOf = (element?: XmlElement): number => Number(element?.attributes.r ?? row + 1) - 1;
  readPart(files, path, {
    'row/c'(element) {
      const { r: name } = element.attributes;
      [row, position] = name ? parseCellName(name) : [rowOf(element.parent), position + 1];
      const cell = readCell(element, book, formulas);
      if (!cell || !(row >= 0 && position >= 0) || sheet.cells[row]?.[position])
        throw new Error(`${path}: cell ${name ?? `${position + 1} of row ${row + 1}`} is not valid`);
      if (cell.value === null && !cell.unsaved) return;
      sheet.width = Math.max(sheet.width, position + 1);
      checkSize(file, Math.max(sheet.cells.length, row + 1), sheet.width);
      (sheet.cells[row] ??= [])[position] = cell;
    },
    'sheetData/row'(element) {
      if (isSet(element, 'hidden')) sheet.hiddenRows.add(rowOf(element));
      [row, position] = [rowOf(element) + 1, -1];
    },
    'mergeCells/mergeCell': (element) => sheet.merges.push(parseRange(element)),
    'hyperlinks/hyperlink'(element) {
      const [target, fragment] = [targets.get(relationshipId(element)), element.attributes.location];
      if (target) sheet.links.push({ ...parseRange(element), address: fragment ? `${target}#${fragment}` : target });
    },
  });
  return sheet;
}

/** Returns each sheet of cells, with its name as `sheet`. Sheets that hold only a chart are left out. */
export function readSheets(file: string, files: Unzipped): (Sheet & { sheet: string })[] {
  const related = relationships(files, WORKBOOK);
  const partsOf = (type: string) =>
    related
      .filter(({ Type }) => Type?.endsWith(`/${type}`))
      .map(({ Id, Target = '' }) => ({ id: Id, path: posix.resolve('/xl', Target).slice(1) }));
  const book: Book = { strings: [], formats: [], from1904: false, trueCalendar: false, uncalculated: false };
  const listed: XmlElement[] = [];
  const declared = new Map<string | undefined, string | undefined>();
  const visitors: Visitors = {
    'workbook/fileVersion': ({ attributes }) => (book.trueCalendar = attributes.appName === 'Calc'),
    'workbook/workbookPr': (element) => (book.from1904 = isSet(element, 'date1904')),
    'workbook/calcPr': (element) => (book.uncalculated = isSet(element, 'fullCalcOnLoad')),
    'sheets/sheet': (element) => listed.push(element),
    'sst/si': (element) => book.strings.push(stringText(element)),
    'numFmts/numFmt': ({ attributes }) => declared.set(attributes.numFmtId, attributes.formatCode),
    'cellXfs/xf': ({ attributes: { numFmtId = '0' } }) =>
      book.formats.push(formatCode(Number(numFmtId), declared.get(numFmtId))),
  };
  readPart(files, WORKBOOK, visitors);
  // Some programs list these files without writing them. A cell that needs one is then an error.
  for (const { path } of [...partsOf('sharedStrings'), ...partsOf('styles')])
    if (files[path]) readPart(files, path, visitors);

  const paths = new Map(partsOf('worksheet').map(({ id, path }) => [id, path]));
  const sheets = listed.flatMap((element) => {
    const path = paths.get(relationshipId(element));
    return path ? { ...readSheet(file, files, path, book), sheet: element.attributes.name ?? '' } : [];
  });
  if (sheets.length === 0) throw new Error('it has no sheet of cells');
  return sheets;
}
