// Finds the columns of a grid that a step's headers name.
import { asPattern, findBestMatches, listSome, quote, WHOLE } from '../match.ts';
import { SECTION, type Problem } from '../messages.ts';
import { headerLayouts, headerText, type GridColumn, type HeaderLayout } from './header.ts';
import type { PlacedRow } from './model.ts';

export interface ColumnMatch {
  layout: HeaderLayout;
  /** Each block has a column for each wanted header, or undefined for the section. Blocks stand side by side. */
  blocks: (GridColumn | undefined)[][];
  /** For each wanted header, the text that matches its column whole. */
  exactHeaders: string[];
  rank: number;
}

/** Finds the columns that a header names. `Amount [2]` names the second of the columns that match `Amount`. */
function columnsNamed(
  header: string,
  { columns }: HeaderLayout,
  exact: boolean,
): { best: (GridColumn | undefined)[]; rank: number } {
  if (header === SECTION) return { best: [undefined], rank: 0 };
  const match = findBestMatches(header, columns, ({ labels }) => labels, exact);
  if (header === '') return { ...match, best: match.best.slice(0, 1) };
  const [, name, nth] = /^(.*?) ?\[([1-9]\d*)\]$/.exec(header) ?? [];
  if (match.best.length > 0 || name === undefined) return match;
  const { best, rank } = findBestMatches(name, columns, ({ labels }) => labels, exact);
  return { best: best.slice(Number(nth) - 1, Number(nth)), rank };
}

/** Counts how often the whole set of headers repeats, as it does when a long table is printed side by side. */
function blockCount({ columns }: HeaderLayout): number {
  const headers = columns.map(headerText).filter(Boolean);
  const width = headers.indexOf(headers[0] ?? '', 1);
  const repeats =
    width > 1 && headers.length % width === 0 && headers.every((header, index) => header === headers[index % width]);
  return repeats && columns.some(({ labels }) => labels.length === 1) ? headers.length / width : 1;
}

function exactHeader(column: GridColumn, layout: HeaderLayout, blocks: number): string {
  const header = asPattern(headerText(column));
  const { best } = columnsNamed(header, layout, true);
  return best.length > blocks ? `${header} [${best.indexOf(column) + 1}]` : header;
}

/** `top` is the grid's first rows. A problem says how many of the headers were `matched`. */
export function matchColumns(
  top: PlacedRow[],
  wanted: string[],
  exact: boolean,
): ColumnMatch | (Problem & { matched: number }) {
  let nearest: Problem & { matched: number } = { kind: 'missing', problem: '', matched: -1 };
  for (const layout of headerLayouts(top)) {
    const matches = wanted.map((header) => columnsNamed(header, layout, exact));
    const count = matches.every(({ best }) => best.length === blockCount(layout)) ? blockCount(layout) : 1;
    const missing = wanted.filter((_, index) => matches[index]?.best.length === 0);
    const unclear = matches.findIndex(({ best }) => best.length > count);
    if (missing.length === 0 && unclear < 0) {
      const rank = Math.max(...matches.map((match) => match.rank)) > WHOLE ? 2 : 0;
      const blocks = Array.from({ length: count }, (_, block) => matches.map(({ best }) => best[block]));
      const exactHeaders = matches.map(({ best: [column], rank: own }, at) =>
        column && own > WHOLE ? exactHeader(column, layout, count) : (wanted[at] ?? ''),
      );
      return { layout, blocks, exactHeaders, rank: rank + (layout.declared ? 0 : 1) };
    }
    const matched = wanted.length - missing.length;
    if (matched <= nearest.matched) continue;
    const inPlaceOf = (written = '', columns: (GridColumn | undefined)[] = []) => [
      { written, texts: columns.flatMap((column) => (column ? exactHeader(column, layout, count) : [])) },
    ];
    if (missing.length > 0) {
      const unused = layout.columns.filter((column) => !matches.some(({ best }) => best.includes(column)));
      const problem = `No table has the header ${listSome(missing.map((each) => quote(each)))}.`;
      nearest = { kind: 'missing', matched, problem, others: inPlaceOf(missing[0], unused) };
    } else {
      const candidates = (matches[unclear]?.best ?? []).map((column) => quote(column ? headerText(column) : ''));
      const problem = `The header ${quote(wanted[unclear] ?? '')} fits several columns: ${listSome(candidates, 10)}. Give more of it, or add " [2]" for the second.`;
      nearest = { kind: 'ambiguous', matched, problem, others: inPlaceOf(wanted[unclear], matches[unclear]?.best) };
    }
  }
  return nearest;
}
