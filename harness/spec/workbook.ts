// An xlsx workbook as a grid, from the sheet that has the columns.
import { strFromU8, strToU8, unzipSync, zipSync, type Unzipped } from 'fflate';
import readWorkbook from 'read-excel-file/node';
import { HarnessError, messageOf } from '../../agent/contract/errors.ts';
import { checkSize, headerRow, type Entry, type Grid, type Headers } from './grid.ts';
import { exact } from './number-format.ts';
import { shownGrid } from './sheet-grid.ts';
import { extentOf, sheetDetails } from './sheet-xml.ts';

const UNPACKED_MEGABYTES = 200;

function unpack(name: string, bytes: Buffer): Unzipped {
  let unpacked = 0;
  return unzipSync(bytes, {
    filter(file) {
      unpacked += file.originalSize;
      if (unpacked > UNPACKED_MEGABYTES * 2 ** 20)
        throw new HarnessError(`${name}: the workbook unpacks to more than the limit of ${UNPACKED_MEGABYTES} MB.`);
      return /\.(xml|rels)$/.test(file.name);
    },
  });
}

function forReader(name: string, files: Unzipped): Buffer {
  const readable = { ...files };
  for (const [path, contents] of Object.entries(files)) {
    if (!/^xl\/worksheets\/[^/]+\.xml$/.test(path)) continue;
    const xml = strFromU8(contents);
    checkSize(name, ...extentOf(xml));
    // The reader takes an error such as #REF! for an empty cell, and gives up at a typed formula with no value.
    readable[path] = strToU8(
      xml.replace(/(<c [^<>]*\bt=")e"/g, '$1str"').replace(/ t="(?:str|b)"([^<>]*><f\b[^<]*(?:<\/f>)?<\/c>)/g, '$1'),
    );
  }
  return Buffer.from(zipSync(readable, { level: 0 }));
}

function entryOf(cell: unknown): Entry {
  if (cell instanceof Date) return cell.toISOString().replace(/T00:00:00\.000Z$/, '');
  return typeof cell === 'boolean' ? String(cell).toUpperCase() : (cell as Entry);
}

export async function workbookGrid(file: string, bytes: Buffer, headers: Headers, wanted?: string): Promise<Grid> {
  let files, sheets;
  try {
    files = unpack(file, bytes);
    sheets = await readWorkbook(forReader(file, files), {
      parseNumber: (number) => ({ number: exact(number).toFixed() }),
    });
  } catch (error) {
    if (error instanceof HarnessError) throw error;
    throw new HarnessError(
      `${file}: this cannot be read as a workbook (${messageOf(error)}). Save it as .xlsx, with no password.`,
    );
  }
  const grids = sheets.map(({ sheet, data }) => {
    const rows = data.map((row) => row.map(entryOf));
    return { sheet, rows, found: headerRow(rows, headers).found };
  });
  const most = Math.max(...grids.map(({ found }) => found));
  const [grid, rival] = grids.filter(({ sheet, found }) =>
    wanted === undefined ? found === most : sheet.toLowerCase() === wanted.toLowerCase(),
  );
  const names = grids.map(({ sheet }) => JSON.stringify(sheet)).join(', ');
  if (!grid) throw new HarnessError(`${file}: there is no sheet ${JSON.stringify(wanted)}. The sheets are ${names}.`);
  if (rival && most > 0)
    throw new HarnessError(
      `${file}: more than one sheet has the columns. In expect.rows, set sheet to one of ${names}.`,
    );
  const name = `${file}, sheet ${JSON.stringify(grid.sheet)}`;
  return shownGrid(name, grid.rows, sheetDetails(files, grid.sheet), headers);
}
