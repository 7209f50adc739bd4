// What passes between the collector and its script in the page, as JSON.
import type { Fact } from '../../contract/collect.ts';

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

export interface PageRows {
  /** The table or list, and each field within a row, in words. */
  name: string;
  places: string[];
  rows: Shown[][];
  skipped: Skipped;
  remarks: string[];
  /** What a person would call it, where `name` holds a selector. */
  title?: string;
  /** Something kept that may be no data, for the trial's notes. */
  doubt?: string;
  /** How many rows never came into sight, on a page that shows them as it is scrolled. */
  unread?: number;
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
  rows: { ask: { source: RowSource }; found: PageRows };
  scroll: { ask: { source: RowSource } & ScrollRequest; found: ScrolledRows };
  like: { ask: Example; found: RowSource };
  facts: { ask: { facts: Fact[]; table?: string }; found: Answer<Reading>[] };
  /** For each value, facts that may read it again, best first. */
  suggest: { ask: { values: string[] }; found: (Reading & { fact: Fact })[][] };
}

export type Question = {
  [K in keyof Questions]: { question: K; hiddenText: boolean } & Questions[K]['ask'];
}[keyof Questions];

export function textOf(shown: Shown): string {
  return typeof shown === 'string' ? shown : shown[0];
}
