// Reads a large CSV a batch of rows at a time, so that the whole file is never in memory.
import { createReadStream } from 'node:fs';
import { pipeline } from 'node:stream';
import { getBOMEncoding } from '@exodus/bytes/encoding.js';
import { CsvError, parse } from 'csv-parse';
import { HarnessError, errorMessage } from '../../agent/contract/errors.ts';
import { displayPath, openFile } from '../spec/file.ts';
import { chooseDelimiter, SEPARATOR_LINE, unescapeCell } from './delimited.ts';
import { headerRow, type Grid, type Headers } from './grid.ts';

const BATCH_ROWS = 500;

const lineBreaks = (text: string): number => text.match(/\r\n?|\n/g)?.length ?? 0;

async function* readText(stream: AsyncIterable<Buffer>): AsyncGenerator<string, undefined> {
  let decoder;
  for await (const bytes of stream) {
    decoder ??= new TextDecoder(getBOMEncoding(bytes) ?? 'utf-8');
    yield decoder.decode(bytes, { stream: true });
  }
  yield decoder?.decode() ?? '';
}

async function readRows(stream: AsyncIterable<Buffer>, headers: Headers): Promise<AsyncIterable<string[]>> {
  const chunks = readText(stream);
  const { value: first = '' } = await chunks.next();
  const [directive = '', named] = SEPARATOR_LINE.exec(first) ?? [];
  const start = first.slice(directive.length);
  const delimiter = named ?? chooseDelimiter(start, headers);
  const parser = parse({
    delimiter,
    record_delimiter: ['\r\n', '\n', '\r'],
    relax_column_count: true,
    relax_quotes: true,
    ltrim: delimiter !== '\t' && start.includes(`${delimiter} "`),
  });
  async function* text(): AsyncGenerator<string> {
    yield start;
    yield* chunks;
  }
  // An error in reading destroys the parser, so it reaches whoever iterates over the rows.
  return pipeline(text, parser, () => undefined);
}

/** Yields at least one grid. Each one after the first starts with the header row again. */
export async function* delimitedBatches(file: string, headers: Headers, megabytes: number): AsyncGenerator<Grid> {
  const stream = openFile(file, megabytes, () => createReadStream(file));
  const name = displayPath(file);
  const batch = (rows: string[][], lines: number[]): Grid => ({
    name,
    rows,
    where: (row) => `${name}:${lines[row] ?? 1}`,
  });
  let rows: string[][] = [];
  let lines: number[] = [];
  let line = 1;
  let records = 0;
  try {
    for await (const row of await readRows(stream, headers)) {
      const text = row.join();
      if (text.includes('\ufffd') || text.includes('\0'))
        throw new HarnessError(`${name}:${line}: this is not UTF-8 text. Save it as UTF-8 ("CSV UTF-8" in Excel).`);
      // Old programs end a file with Ctrl-Z.
      rows.push(row.map((cell) => unescapeCell(cell.replace(/\cZ$/, ''))));
      lines.push(line);
      line += 1 + lineBreaks(text);
      if (++records % BATCH_ROWS > 0) continue;
      yield batch(rows, lines);
      const top = records === BATCH_ROWS ? headerRow(rows, headers).row : 0;
      rows = rows.slice(top, top + 1);
      lines = lines.slice(top, top + 1);
    }
  } catch (error) {
    if (error instanceof HarnessError) throw error;
    if (!(error instanceof CsvError) || error.code !== 'CSV_QUOTE_NOT_CLOSED')
      throw new HarnessError(`${name}: ${errorMessage(error)}`);
    const opening = line + Number(error.records) - records;
    throw new HarnessError(
      `${name}:${opening}: a double quote opens here and never closes. The file may have been cut off.`,
    );
  }
  yield batch(rows, lines);
}
