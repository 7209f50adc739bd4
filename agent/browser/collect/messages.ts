// What passes between the collector and its script in the page, as JSON.
import type { Fact } from '../../contract/collect.ts';

/** As a header, the section row above. */
export const SECTION = '(section)';

/** What a row says until its data comes. */
export const PLACEHOLDER = /^(loading( \w+){0,2} ?(\.{3}|…)?|\.{3}|…)$/i;

export interface Pattern {
  rows: string;
  fields: Record<string, string>;
}

export type RowSource = ({ headers: Record<string, string> } | { pattern: Pattern }) & { table?: string };

/** One row as the planner gave it, and which of its keys are links and which money. */
export interface Example {
  example: Record<string, string>;
  urls: string[];
  amounts: string[];
}

/** A cell's text, with the address of its link and its machine-readable time where it has them. */
export type Shown = string | [text: string, link: string, time: string];

interface Skipped {
  count: number;
  /** The first few, each with the reason. */
  examples: string[];
}

/** A row's content, and its place as child indices from the document down. */
export interface Bookmark {
  path: number[];
  content: string;
}

export interface PageRows {
  /** The table or list, and each field within a row, in words. */
  name: string;
  places: string[];
  rows: Shown[][];
  skipped: Skipped;
  remarks: string[];
  /** What a person would call it, where `name` holds a selector. */
  title?: string;
  /** What may be wrong with the rows, for the trial's notes. */
  doubts: string[];
  /** How many rows never came into sight, on a page that shows them as it is scrolled. */
  unread?: number;
  /** The first and the last row. */
  ends?: [Bookmark, Bookmark];
  /** These are only the rows after the `ends` that were asked about. */
  appended?: boolean;
  /** The list draws only the rows in view. */
  virtual?: boolean;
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
  /** The rows that a grid declares may be on further pages. */
  paged: boolean;
}

export interface ScrolledRows extends PageRows {
  anchor?: Anchor;
  /** How often the list grew at its end. */
  loads: number;
  /** Nothing more came, however it was scrolled. */
  stalled: boolean;
  /** Rows may have gone by unread. */
  gap: boolean;
  /** The list has room for, or declares, many more rows after the anchor. */
  promisesMore: boolean;
}

export interface Reading {
  shown: Shown;
  place: string;
}

export interface Problem {
  problem: string;
  kind: 'missing' | 'ambiguous' | 'invalid';
}

/** Of several frames' answers, the lowest `rank` is the best. */
export type Answer<T> = { found: T; rank: number } | Problem;

export interface Questions {
  rows: { ask: { source: RowSource; ends?: PageRows['ends'] }; found: PageRows };
  scroll: { ask: { source: RowSource } & ScrollRequest; found: ScrolledRows };
  like: { ask: Example; found: RowSource };
  facts: { ask: { facts: Fact[]; table?: string }; found: Answer<Reading>[] };
  /** For each value, facts that may read it again, best first. */
  suggest: { ask: { values: [column: string, value: string][] }; found: (Reading & { fact: Fact })[][] };
}

export type Question = {
  [K in keyof Questions]: { question: K; hiddenText: boolean } & Questions[K]['ask'];
}[keyof Questions];

export function textOf(shown: Shown): string {
  return typeof shown === 'string' ? shown : shown[0];
}
