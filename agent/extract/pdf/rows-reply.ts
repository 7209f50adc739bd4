// Finds the table of a PDF that has the wanted headers, and reads its rows.
import { UNREADABLE, type Pdf, type Phrase } from '../../documents/pdf/model.ts';
import { classifyRows, textUnder, type BodyRow } from '../grid/body.ts';
import { matchColumns } from '../grid/columns.ts';
import { filledCells, rowLine } from '../grid/model.ts';
import { setTotalsAside } from '../grid/totals.ts';
import { asPattern, listSome, partMatcher, quote, wholeMatcher } from '../match.ts';
import { SECTION, type PageReply, type PageRows, type Problem, type RowSource } from '../messages.ts';
import type { Header } from './header.ts';
import type { Printed } from './rows.ts';
import { allHeaders, headerRow, layoutOf, readTables, type PdfTable } from './table.ts';

const pageOf = ({ lines }: Header): number => lines[0]!.page;

export function describeHeaders(headers: Header[]): string {
  const widest = headers.toSorted((a, b) => b.columns.length - a.columns.length);
  const described = widest.map(({ columns }) =>
    listSome(
      columns.map(({ label }) => quote(label, 40)),
      30,
    ),
  );
  return headers.length > 0 ? `Found: ${listSome([...new Set(described)], 5, undefined, '; ')}.` : 'It has no table.';
}

export function unconfirmed(problem: string): Problem {
  const advice = 'Use `read`, and state what you need with `values`.';
  return { kind: 'ambiguous', problem: `The PDF's table cannot be confirmed: ${problem}. ${advice}` };
}

/** Says why a value cannot be taken as its text reads. */
export function doubtAbout(phrases: Phrase[], page: number): Problem | undefined {
  const struck = phrases.find(({ struckOut }) => struckOut);
  const garbled = phrases.find(({ text }) => text.includes(UNREADABLE));
  const doubtful = struck ?? garbled;
  const why = struck ? 'is struck out' : 'has characters that cannot be read';
  return doubtful && { kind: 'ambiguous', problem: `On page ${page} of the PDF, ${quote(doubtful.text)} ${why}.` };
}

/** Keeps the tables whose title matches `words`. If no title does, keeps those that have a cell which matches. */
export function tablesNamed(tables: PdfTable[], words: string | undefined, exact: boolean): PdfTable[] {
  if (words === undefined) return tables;
  for (const matches of exact ? [wholeMatcher(words)] : [wholeMatcher(words), partMatcher(words)]) {
    const titled = tables.filter(({ title }) => title && matches(title));
    if (titled.length > 0) return titled;
    const holding = tables.filter(({ rows }) => rows.some(({ cells }) => cells.some(({ text }) => matches(text))));
    if (holding.length > 0) return holding;
  }
  return [];
}

export function bodyOf({ header, rows }: PdfTable): BodyRow<Printed>[] {
  // A PDF declares no spans, so only the rows that are set apart as titles open a section.
  return classifyRows(rows, headerRow(header), layoutOf(header), false).map((row) =>
    row.kind === 'section' && row.part !== 'title' ? { ...row, kind: 'data' } : row,
  );
}

/** The short rows that close a table after its subtotal, such as tax and shipping, are totals too. */
function inferClosingTotals(body: BodyRow<Printed>[]): void {
  const lastEntry = body.findLastIndex((row) => row.kind === 'data' && filledCells(row).length > 2);
  const subtotal = body.findIndex((row, at) => at > lastEntry && row.kind === 'total');
  if (lastEntry < 0 || subtotal < 0) return;
  for (const row of body.slice(subtotal).filter(({ kind }) => kind === 'data')) {
    row.kind = 'total';
    row.skippedBy = asPattern(filledCells(row)[0]?.text ?? '').replace(/\d[\d.,]*/g, '*');
  }
}

type TableSource = Extract<RowSource, { headers: object }>;

function readTable(table: PdfTable, source: TableSource, exact: boolean): PageReply<PageRows> {
  const match = matchColumns(headerRow(table.header), Object.values(source.headers), exact);
  if ('problem' in match) return match;
  const { layout, blocks, exactHeaders } = match;
  const body = bodyOf(table);
  const skip = source.skip ?? (exact ? [] : undefined);
  const wanted = blocks.flat().flatMap((column) => column ?? []);
  const doubtful = setTotalsAside(body, layout, { skip, wanted, isWhole: true });
  if (!skip) inferClosingTotals(body);

  const rows: string[][] = [];
  const rowPages: number[] = [];
  const skipped = body.filter(({ kind }) => kind !== 'data').map((row) => `${quote(rowLine(row))} (${row.kind})`);
  for (const columns of blocks)
    for (const row of body.filter(({ kind }) => kind === 'data')) {
      const { page } = row.source;
      const wide = row.cells.find((cell) => cell.columns > 1);
      const advice = 'If it is a total, name it in `skip`';
      if (wide) return unconfirmed(`on page ${page}, ${quote(wide.text)} runs across columns. ${advice}`);
      const cells = columns.map((column) =>
        column ? textUnder(row, column, layout) : { text: row.section, cells: [] },
      );
      const doubt = doubtAbout(
        cells.flatMap((each) => each.cells.flatMap((cell) => cell.source.phrases)),
        page,
      );
      if (doubt) return doubt;
      if (cells.every(({ text }) => !text)) skipped.push(`${quote(rowLine(row))} (empty in these columns)`);
      else rowPages[rows.push(cells.map(({ text }) => text)) - 1] = page;
    }

  const kept = doubtful.filter(({ kind }) => kind === 'data').map((row) => quote(rowLine(row)));
  const warning = `Kept what may be a total (\`where\` or \`skip\` can drop it): ${listSome(kept, 2)}.`;
  const isNamedWhole = tablesNamed([table], source.table, true).length > 0;
  const found: PageRows = {
    name: table.title ? `table ${quote(table.title)}` : 'table',
    title: "PDF's table",
    places: (blocks[0] ?? []).map((column) => `column ${quote(column?.labels.join(' ') ?? SECTION)}`),
    rows,
    rowPages,
    skipped: { count: skipped.length, examples: skipped.slice(0, 8) },
    hints: [],
    warnings: kept.length > 0 ? [warning] : [],
    exact: {
      headers: exactHeaders,
      table: isNamedWhole ? source.table : `*${source.table}*`,
      skip: [...new Set(body.flatMap(({ skippedBy }) => skippedBy ?? []))],
    },
    undrawn: 0,
  };
  return { found, rank: 0 };
}

export function readPdfRows(pdf: Pdf, source: TableSource, exact: boolean): PageReply<PageRows> {
  const headers = allHeaders(pdf);
  const results = headers.map((header) => ({
    header,
    ...matchColumns(headerRow(header), Object.values(source.headers), exact),
  }));
  const fits = results.filter((result) => 'layout' in result);
  if (fits.length === 0) {
    const [nearest] = results.filter((result) => 'matched' in result).sort((a, b) => b.matched - a.matched);
    const problem = nearest?.problem.replace('No table', 'No table of the PDF') ?? 'The PDF has no such headers.';
    return { kind: nearest?.kind ?? 'missing', problem: `${problem} ${describeHeaders(headers)}` };
  }
  const best = Math.min(...fits.map(({ rank }) => rank));
  const tables = readTables(
    pdf,
    fits.filter(({ rank }) => rank === best).map(({ header }) => header),
  );
  const named = tablesNamed(tables, source.table, exact);
  const problem = (named.length > 0 ? named : tables).find((table) => table.problem)?.problem;
  if (problem) return unconfirmed(problem);
  if (named.length === 1) return readTable(named[0]!, source, exact);
  const listed = listSome(tables.map(({ title, header }) => `${quote(title ?? '')} on page ${pageOf(header)}`));
  if (named.length === 0)
    return { kind: 'missing', problem: `No table of the PDF is named ${quote(source.table ?? '')}. Found: ${listed}.` };
  return { kind: 'ambiguous', problem: `${named.length} tables of the PDF fit. Pick one with \`table\`: ${listed}.` };
}
