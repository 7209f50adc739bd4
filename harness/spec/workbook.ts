// An xlsx workbook, read as its cells are shown: 24% is not 0.24, and 007 keeps its zeros.
import Big from 'big.js';
import { strFromU8, strToU8, unzipSync, zipSync } from 'fflate';
import readWorkbook from 'read-excel-file/node';
import { HarnessError, messageOf } from '../../agent/contract/errors.ts';
import { checkSize, headerRow, type Entry, type Grid, type Headers } from './grid.ts';

const UNPACKED_MEGABYTES = 200;

type Show = (number: string) => string;

/** A spreadsheet holds 15 digits. Any more are the noise of binary fractions. */
const exact = (number: string) => new Big(number).prec(15);

/** For each cell style, how it shows a number, if that changes what the number means. */
function showsOf(styles: string): (Show | undefined)[] {
  const attribute = (tag: string, name: string) => new RegExp(`\\b${name}="([^"]*)"`).exec(tag)?.[1];
  const codes = new Map([
    ['9', '0%'],
    ['10', '0.00%'],
  ]);
  for (const tag of styles.match(/<(\w+:)?numFmt\b[^>]*>/g) ?? [])
    codes.set(attribute(tag, 'numFmtId') ?? '', attribute(tag, 'formatCode') ?? '');
  const cellStyles = /cellXfs\b(.*?)cellXfs>/s.exec(styles)?.[1] ?? '';
  return (cellStyles.match(/<(\w+:)?xf\b[^>]*>/g) ?? []).map((tag) => {
    const code = (codes.get(attribute(tag, 'numFmtId') ?? '') ?? '').replace(/&quot;.*?&quot;|\\./g, 'x');
    // The last zero keeps 1.234% from being read as a thousand and more.
    if (code.includes('%'))
      return (number) =>
        `${exact(number)
          .times(100)
          .toFixed()
          .replace(/\.\d{3}$/, '$&0')}%`;
    return /^00+$/.test(code)
      ? (number) =>
          exact(number)
            .toFixed()
            .replace(/^\d+$/, (digits) => digits.padStart(code.length, '0'))
      : undefined;
  });
}

/** The reader ignores number formats, so cells whose format matters are handed to it as text. */
function asShown(name: string, bytes: Buffer): Buffer {
  let unpacked = 0;
  const files = unzipSync(bytes, {
    filter(file) {
      unpacked += file.originalSize;
      if (unpacked > UNPACKED_MEGABYTES * 2 ** 20)
        throw new HarnessError(`${name}: the workbook unpacks to more than the limit of ${UNPACKED_MEGABYTES} MB.`);
      return /\.(xml|rels)$/.test(file.name);
    },
  });
  const shows = showsOf(strFromU8(files['xl/styles.xml'] ?? new Uint8Array()));
  for (const [path, contents] of Object.entries(files)) {
    if (!/^xl\/worksheets\/[^/]+\.xml$/.test(path)) continue;
    let [height, width] = [0, 0];
    const xml = strFromU8(contents).replace(
      /<c( [^<>]*[^/<>])>(?:<f\b[^<]*(?:<\/f>)?)?(?:<v>(-?[\d.]+(?:E[+-]?\d{1,3})?)<\/v>)?/gi,
      (cell, attributes: string, number?: string) => {
        const [, letters = '', row = '0'] = /\br="([A-Z]+)(\d+)"/.exec(attributes) ?? [];
        height = Math.max(height, Number(row));
        width = Math.max(
          width,
          letters.split('').reduce((n, letter) => n * 26 + letter.charCodeAt(0) - 64, 0),
        );
        const show = shows[Number(/\bs="(\d+)"/.exec(attributes)?.[1])];
        return show && number && !/\bt="(?!n")/.test(attributes)
          ? `<c r="${letters}${row}" t="str"><v>${show(number)}</v>`
          : cell;
      },
    );
    checkSize(name, height, width);
    // An error such as #REF! would otherwise be read as an empty cell.
    files[path] = strToU8(xml.replace(/(<c [^<>]*\bt=")e"/g, '$1str"'));
  }
  return Buffer.from(zipSync(files, { level: 0 }));
}

function entryOf(cell: unknown): Entry {
  if (cell instanceof Date) return cell.toISOString().replace(/T00:00:00\.000Z$/, '');
  return typeof cell === 'boolean' ? String(cell) : (cell as Entry);
}

export async function workbookGrid(file: string, bytes: Buffer, headers: Headers, wanted?: string): Promise<Grid> {
  let sheets;
  try {
    sheets = await readWorkbook(asShown(file, bytes), {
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
  return { name, rows: grid.rows, where: (row) => `${name}, row ${row + 1}` };
}
