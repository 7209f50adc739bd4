// Sets aside the rows that `skip` names. Without `skip`, it infers which rows are totals, and the entries that name them.
import { asPattern, wholeMatcher } from '../match.ts';
import { SUM } from '../messages.ts';
import { textUnder, type BodyRow } from './body.ts';
import type { GridColumn, HeaderLayout } from './header.ts';
import { filledCells, rowLine } from './model.ts';

const WORDS = [
  '(grand |sub ?-?|page )?totals?|sum',
  'gesamt(betrag|summe)?|(zwischen)?summe|insgesamt|totale|totaal|totalt|sous-total|total (général|general|ht|ttc)',
  'suma|razem|celkem|toplam|итого|всего|المجموع|الإجمالي|סה["״]כ',
  '[合総小总總] ?[計计]|합계|소계|총계',
];
const TOTAL = new RegExp(`^(${WORDS.join('|')}) ?[:：]?( ?\\(.*\\))?$`, 'i');

const labelOf = (row: BodyRow): string => row.slots.find((cell) => cell?.text)?.text ?? '';

/** Reads a figure without its separators. Sums still work, as a column's figures have equally many decimals. */
function figureIn(text: string): number | undefined {
  if (!/^[^\p{L}\d]*\d[\d.,'’\s]*[^\p{L}\d]*$/u.test(text)) return undefined;
  return Number(text.replace(/\D/g, '')) * (/[-−(]/.test(text) ? -1 : 1);
}

function isSumOf(row: BodyRow, others: BodyRow[], layout: HeaderLayout): boolean {
  const figure = (each: BodyRow, column: GridColumn) => figureIn(textUnder(each, column, layout).text);
  const columns = layout.columns.filter((column) => figure(row, column) !== undefined);
  const sum = (column: GridColumn): number => others.reduce((total, each) => total + (figure(each, column) ?? 0), 0);
  return (
    columns.some((column) => figure(row, column)) && columns.every((column) => figure(row, column) === sum(column))
  );
}

const isBare = (row: BodyRow): boolean => !row.slots[0]?.text && !/\p{L}/u.test(rowLine(row));

/** Finds the rows with no words that open or close a section, or close the grid, and add up its other rows. */
function bareSums(body: BodyRow[], layout: HeaderLayout): BodyRow[] {
  const sections: BodyRow[][] = [[]];
  for (const row of body) {
    if (row.kind === 'section') sections.push([]);
    else if (row.kind === 'data') sections.at(-1)?.push(row);
  }
  const sums = new Set<BodyRow>();
  const check = (row: BodyRow | undefined, rows: BodyRow[], fewest: number): void => {
    if (!row || !isBare(row)) return;
    const others = rows.filter((each) => !isBare(each));
    if (others.length >= fewest && isSumOf(row, others, layout)) sums.add(row);
  };
  const all = sections.flat();
  check(all.at(-1), all, 2);
  for (const rows of sections.slice(1)) {
    const closing = rows.findLast((row) => !sums.has(row));
    check(rows[0], rows, 1);
    check(closing, rows, 1);
  }
  return [...sums];
}

function setAside(row: BodyRow, kind: BodyRow['kind'], entry: string): void {
  row.kind = kind;
  row.skippedBy = entry;
}

function inferLabelledTotals(body: BodyRow[], layout: HeaderLayout, wanted: GridColumn[]): void {
  let isInTotals = false;
  for (const row of body) {
    if (row.kind !== 'data' || !(isInTotals || TOTAL.test(labelOf(row)))) continue;
    const [lead] = filledCells(row);
    const spans = layout.columns.filter(({ from }) => row.slots[from] === lead).length > 1;
    const hasGap = TOTAL.test(labelOf(row)) && wanted.some((column) => !textUnder(row, column, layout).text);
    // Lines such as tax and shipping follow a subtotal, and their label spans several columns as the subtotal's does.
    isInTotals = spans || hasGap;
    // A figure in the label, such as a count or a tax rate, may be different next time.
    const label = asPattern(labelOf(row));
    const entry = /\p{L}/u.test(label) ? label.replace(/\d[\d.,]*/g, '*') : label;
    if (isInTotals) setAside(row, 'total', entry);
  }
}

interface Choice {
  /** The step's `skip`. If there is none, totals are inferred. */
  skip?: string[];
  wanted: GridColumn[];
  /** False if `body` is only a part of the grid, in which case no sum can be checked. */
  isWhole: boolean;
}

/** Changes the kind of the rows to set aside. Returns the rows that are kept although they may be totals. */
export function setTotalsAside<S>(
  body: BodyRow<S>[],
  layout: HeaderLayout,
  { skip, wanted, isWhole }: Choice,
): BodyRow<S>[] {
  if (!skip) inferLabelledTotals(body, layout, wanted);
  for (const entry of skip ?? []) {
    const matches = wholeMatcher(entry);
    for (const row of body) if (row.kind === 'data' && matches(labelOf(row))) setAside(row, 'named in `skip`', entry);
  }
  const sums = new Set(isWhole ? bareSums(body, layout) : []);
  if (!skip || skip.includes(SUM)) for (const row of sums) setAside(row, 'total', SUM);

  const kept = body.filter(({ kind }) => kind === 'data');
  const last = isWhole && kept.length > 2 ? kept.at(-1) : undefined;
  const addsUp = (row: BodyRow): boolean => row === last && isSumOf(row, kept.slice(0, -1), layout);
  const hasWords = kept.some((row) => !isBare(row));
  return kept.filter(
    (row) =>
      TOTAL.test(labelOf(row)) ||
      (hasWords && isBare(row) && filledCells(row).length < layout.columns.length - 1) ||
      sums.has(row) ||
      addsUp(row),
  );
}
