// Reads an xlsx workbook into a grid, from the sheet that has the task's columns.
import { unzipSync, type Unzipped } from 'fflate';
import { HarnessError, errorMessage } from '../../agent/contract/errors.ts';
import { headerRow, type Grid, type Headers } from './grid.ts';
import { shownGrid, topRows } from './sheet-grid.ts';
import { readSheets } from './sheet-xml.ts';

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

export async function workbookGrid(
  file: string,
  bytes: Buffer,
  headers: Headers,
  wanted?: string,
  key = 'expect.rows',
): Promise<Grid> {
  let files, sheets;
  try {
    files = unpack(file, bytes);
    sheets = readSheets(file, files);
  } catch (error) {
    if (error instanceof HarnessError) throw error;
    throw new HarnessError(
      `${file}: this cannot be read as a workbook (${errorMessage(error)}). Save it as .xlsx, with no password.`,
    );
  }
  const grids = sheets.map((each) => ({ ...each, found: headerRow(topRows(each), headers).found }));
  const most = Math.max(...grids.map(({ found }) => found));
  const [grid, otherGrid] = grids.filter(({ sheet, found }) =>
    wanted === undefined ? found === most : sheet.toLowerCase() === wanted.toLowerCase(),
  );
  const names = grids.map(({ sheet }) => JSON.stringify(sheet)).join(', ');
  if (!grid) throw new HarnessError(`${file}: there is no sheet ${JSON.stringify(wanted)}. The sheets are ${names}.`);
  if (otherGrid && most > 0)
    throw new HarnessError(`${file}: more than one sheet has the columns. In ${key}, set sheet to one of ${names}.`);
  const name = `${file}, sheet ${JSON.stringify(grid.sheet)}`;
  return shownGrid(name, grid, headers);
}
