// Reads trials from a CSV of eval,trial,passed, such as another harness's results or a run's own trials.csv.
import { HarnessError } from '../../agent/contract/errors.ts';
import { quoted } from '../../agent/values/text.ts';
import { readBytes, displayPath } from '../spec/file.ts';
import { delimitedBatches } from '../truth/delimited-stream.ts';
import { headerRow, findLayout, cellText, type Grid } from '../truth/grid.ts';
import {
  FIGURES,
  NEEDED,
  OPTIONAL,
  parseFigure,
  parseLabels,
  VARYING,
  withFigures,
  type CsvRow,
  type Figure,
} from './csv-row.ts';
import type { Sample } from './sample.ts';

const MEGABYTES = 100;
const MAX_REMEMBERED = 100_000;
const FIRST_NAMED = 1e15;
const SERIES = ['id', 'case', 'condition', 'project', 'agent', 'source'] as const;
const COLUMNS = Object.fromEntries(OPTIONAL.map((name) => [name, { type: 'text' as const, optional: true }]));

const headerMap = (names: string[]): Map<string, string> => new Map(names.map((name) => [name, name]));

async function* readBatches(file: string): AsyncGenerator<Grid> {
  if (!/\.xls[xm]$/i.test(file)) return yield* delimitedBatches(file, headerMap(NEEDED), MEGABYTES);
  const { workbookGrid } = await import('../truth/workbook.ts');
  yield await workbookGrid(displayPath(file), readBytes(file, MEGABYTES), headerMap(NEEDED), undefined);
}

function knownColumns(grid: Grid): string[] {
  const head = [grid.rows[headerRow(grid.rows, headerMap(NEEDED)).row] ?? []];
  const has = (name: string): boolean => headerRow(head, headerMap([name])).found > 0;
  const lacking = NEEDED.find((name) => !has(name));
  if (!lacking) return [...NEEDED, ...OPTIONAL.filter(has)];
  throw new HarnessError(`${grid.name}: no column is headed "${lacking}". A CSV of trials needs ${NEEDED.join(',')}.`);
}

/** Calls `visit` with each row that holds a trial. */
async function eachRow(file: string, visit: (row: CsvRow, columns: string[]) => void): Promise<void> {
  let columns;
  for await (const grid of readBatches(file)) {
    columns ??= knownColumns(grid);
    const { positions, body } = findLayout(grid, headerMap(columns), COLUMNS, {});
    for (const row of body) {
      const cell = (name: string): string => {
        const position = positions.get(name);
        return position === undefined ? '' : cellText(grid.rows[row]?.[position]).normalize('NFC').trim();
      };
      const where = (): string => grid.where(row);
      const refuse = (name: string, wanted: string): never => {
        const found = cell(name) ? quoted(cell(name)) : 'nothing';
        throw new HarnessError(`${where()}, column "${name}": found ${found}. Give ${wanted}.`);
      };
      visit({ cell, refuse, where }, columns);
    }
  }
}

/** Returns a function that makes a value once for each key. It forgets them all when it holds too many. */
function remembering(): <T>(key: string, make: () => T) => T {
  const known = new Map<string, unknown>();
  return <T>(key: string, make: () => T): T => {
    if (known.size > MAX_REMEMBERED) known.clear();
    if (!known.has(key)) known.set(key, make());
    return known.get(key) as T;
  };
}

/** Reads the file again to find the two rows, because keeping every row's place would take much memory. */
async function refuseRepeat(file: string, first: number, second: number): Promise<void> {
  let at = 0;
  let earlier = '';
  await eachRow(file, ({ cell, where }) => {
    if (at === first) earlier = where();
    if (at++ === second)
      throw new HarnessError(
        `${where()}: trial ${quoted(cell('trial'))} of ${quoted(cell('eval'))} is also at ${earlier}. Remove one, or tell them apart in a column headed agent, case or condition.`,
      );
  });
}

const compareText = (a = '', b = ''): number => Number(a > b) - Number(a < b);

/** Returns 0 for trials of one agent on one case under one condition. */
function compareSeries(a: Sample, b: Sample): number {
  const differing = SERIES.find((name) => a[name] !== b[name]);
  return differing ? compareText(a[differing], b[differing]) : 0;
}

/** `numbers` gives each sample's trial number. Samples with the same number keep the order of the file. */
async function inTrialOrder(file: string, samples: Sample[], numbers: number[]): Promise<Sample[]> {
  const sampleAt = (row: number): Sample => samples[row] as Sample;
  const byNumber = (a: number, b: number): number => (numbers[a] ?? 0) - (numbers[b] ?? 0);
  const bySeries = (a: number, b: number): number => byNumber(a, b) || compareSeries(sampleAt(a), sampleAt(b));
  const rows = Uint32Array.from(samples.keys()).sort(bySeries);
  const repeat = rows.findIndex((row, at) => at > 0 && bySeries(rows[at - 1] ?? 0, row) === 0);
  if (repeat > 0) await refuseRepeat(file, rows[repeat - 1] ?? 0, rows[repeat] ?? 0);
  rows.sort((a, b) => byNumber(a, b) || a - b);
  return samples.map((_, at) => sampleAt(rows[at] ?? 0));
}

/** Returns the samples in trial order. Rows share what they have in common, to keep memory small. */
export async function readTrialsCsv(file: string, warn?: (message: string) => void): Promise<Sample[]> {
  const samples: Sample[] = [];
  const numbers: number[] = [];
  const named = new Map<string, number>();
  const unread = new Set<Figure>();
  const rememberLabels = remembering();
  const rememberValue = remembering();
  const shared = <T>(value: T): T => rememberValue(JSON.stringify(value), () => value);

  function readFigure({ cell, where }: CsvRow, name: Figure): number | undefined {
    const text = unread.has(name) ? '' : cell(name);
    const value = parseFigure(text, FIGURES[name]);
    if (text === '' || value !== undefined) return value;
    unread.add(name);
    const wanted = FIGURES[name] === 1 ? 'a number from 0 to 1' : 'a number of 0 or more';
    warn?.(`${where()}: the ${name} ${quoted(text)} is not ${wanted}, so that column is not read.`);
    return undefined;
  }

  /** Trials that have names, not numbers, are taken in the order in which the names first appear. */
  function trialNumber(label: string): number {
    if (/^\d{1,15}$/.test(label)) return Number(label);
    if (!named.has(label)) named.set(label, FIRST_NAMED + named.size);
    return named.get(label) ?? 0;
  }

  await eachRow(file, (row, columns) => {
    const key = columns.map((name) => (VARYING.includes(name) ? '' : row.cell(name))).join('\0');
    const labels = rememberLabels(key, () => parseLabels(row, shared));
    samples.push(withFigures(labels, row, (name) => readFigure(row, name)));
    numbers.push(trialNumber(row.cell('trial') || row.refuse('trial', "the trial's number")));
  });
  if (samples.length === 0) throw new HarnessError(`${displayPath(file)}: there are no trials under the header.`);
  for (const name of unread) for (const sample of samples) if (name in sample) sample[name] = undefined;
  return inTrialOrder(file, samples, numbers);
}
