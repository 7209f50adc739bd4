// The JSON messages that pass between the collector in Node and its script in the page.
import type { Fact } from '../contract/collect.ts';
import type { CellDetails } from './details.ts';

/** A special header. Its value in each row is the title of the section that the row is in. */
export const SECTION = '(section)';
/** Entries of `skip` that name a row by its structure: a row of bare sums, and a list's first row. */
export const SUM = '(sum)';
export const HEADER_ROW = '(header)';

/** The text that a row shows while its data is loading. */
const PLACEHOLDER = /^(loading( \w+){0,2} ?(\.{3}|…)?|\.{3}|…)$/i;

interface Pattern {
  rows: string;
  fields: Record<string, string>;
}

export type RowSource = ({ headers: Record<string, string> } | { pattern: Pattern }) & {
  table?: string;
  skip?: string[];
};

/** Holds the example row that `collect` was given in `like`. `urls` and `amounts` name its url and money columns. */
export interface Example {
  example: Record<string, string>;
  urls: string[];
  amounts: string[];
}

/** A cell's text. If the cell has a link, a `datetime` attribute or details that bear on its value, they come with it. */
export type ShownValue = string | [text: string, link: string, time: string, details?: CellDetails];

/** Lets a later call find a row again: its signature, and the child indices that lead to it from the document. */
export interface Bookmark {
  path: number[];
  content: string;
}

export interface PageRows {
  /** The name of the table or list, for recording where each cell came from. */
  name: string;
  /** The name of each field within a row, such as `column "Price"`. */
  places: string[];
  rows: ShownValue[][];
  /** For a PDF, the number of the page that each row is on. */
  rowPages?: number[];
  /** The rows that were left out. `examples` quotes the first few, each with the reason. */
  skipped: { count: number; examples: string[] };
  /** Advice for the planner only. */
  hints: string[];
  /** A name for people to read, given when `name` holds a CSS selector. */
  title?: string;
  /** What may be wrong with the rows, for the trial's notes. */
  warnings: string[];
  /** How many rows stayed invisible, on a page that fades its rows in as it is scrolled. */
  unread?: number;
  /** The first and the last row. */
  ends?: [Bookmark, Bookmark];
  /** True if `rows` holds only the rows that were added after the `ends` given in the question. */
  appended?: boolean;
  /** True if the list draws only the rows that are in view. */
  virtual?: boolean;
  /** What to write so that the same rows are read with whole matching and no inference. */
  exact: { headers?: string[]; table?: string; skip: string[] };
  /** How many rows of data the grid says it has, on all its pages. */
  declaredRows?: number;
  /** How many rows lack a wanted cell, because the grid did not draw its column. */
  undrawn: number;
  pager?: Pager;
}

/** The child indices that lead to an element from the document. -1 enters a shadow root. */
export type ElementPath = number[];

/** What a page shows of the other pages of a list. */
export interface Pager {
  /** A run of page numbers, each with the name of its control. */
  numbers: { number: number; name: string; path: ElementPath }[];
  /** The number of the page that is shown, if the pager declares it. */
  current?: number;
  /** True if the numbers start above 1 and none is declared current. They may then be sizes, and not pages. */
  isDoubtful?: boolean;
  /** Another sign of a further page, in words, such as `a link "More"`. */
  onward?: string;
  /** A control just under the list that does not say whether it leads to more rows, in words. */
  untried?: string;
}

/** The last row taken from a scrolling list, and where in the list it lies. */
export interface Anchor {
  content: string;
  top: number;
  left: number;
  index?: number;
}

export interface ScrollRequest {
  anchor?: Anchor;
  wanted: number;
  loadsLeft: number;
}

export interface ScrolledRows extends PageRows {
  anchor?: Anchor;
  /** How many times the list loaded more rows at its end. */
  loads: number;
  /** True if further scrolling brought no new rows. */
  stalled: boolean;
  /** True if the list jumped, so that rows may have been missed. */
  gap: boolean;
  /** True if the list declares more rows after the anchor, or keeps room for many more. */
  expectsMore: boolean;
}

export type FactQuery = Exclude<Fact, string>;

/** A fact that is a bare string is short for `{ row: label }`. */
export const expandFact = (fact: Fact): FactQuery => (typeof fact === 'string' ? { row: fact } : fact);

export interface FactValue {
  shown: ShownValue;
  place: string;
  /** What to write so that the same value is read with whole matching, if it was found loosely. */
  exact?: { fact: FactQuery; table?: string };
}

/** The texts on the page that could stand in place of a header or a label that was not found. */
export interface OtherNames {
  written: string;
  part?: 'row' | 'column';
  texts: string[];
}

export interface Problem {
  problem: string;
  kind: 'missing' | 'ambiguous' | 'invalid';
  others?: OtherNames[];
}

/** When several frames find something, the reply with the lowest `rank` wins. */
export type PageReply<T> = { found: T; rank: number } | Problem;

export interface Questions {
  rows: { ask: { source: RowSource; ends?: PageRows['ends'] }; found: PageRows };
  scroll: { ask: { source: RowSource } & ScrollRequest; found: ScrolledRows };
  like: { ask: Example; found: RowSource };
  facts: { ask: { facts: Fact[]; table?: string }; found: PageReply<FactValue>[] };
  /** For each stated value, finds the facts that may read it from the page, with the best first. */
  suggest: { ask: { values: [column: string, value: string][] }; found: (FactValue & { fact: Fact })[][] };
}

export type Question = {
  [K in keyof Questions]: { question: K; hiddenText: boolean; exact: boolean } & Questions[K]['ask'];
}[keyof Questions];

export function cellText(shown: ShownValue): string {
  return typeof shown === 'string' ? shown : shown[0];
}

/** Returns a row's texts as one string, so that rows can be compared. */
export const rowSignature = (cells: ShownValue[]): string => JSON.stringify(cells.map(cellText));

export const isPlaceholderRow = (cells: ShownValue[]): boolean =>
  cells.every((cell) => !cell || PLACEHOLDER.test(cellText(cell)));
