// Holds the rows read from one table or list, with their elements and the rows that were left out.
import { quote } from '../../../extract/match.ts';
import type { PageReply, PageRows, ShownValue } from '../../../extract/messages.ts';

const EXAMPLES = 8;
export const HIDDEN_FIELDS_WARNING = 'Some cells were left empty because their text is not visible.';

export type ListRow = { element: Element; cells: ShownValue[] };
export type RowFilter = (row: Element) => boolean;
/** Reads a table or list as it is now. It leaves out the rows for which `skip` returns true. */
export type RowReader = (skip?: RowFilter) => PageReply<RowList>;

/** Waits for the next frame, or for 100 ms in a hidden tab, which draws no frames. */
export function nextFrame(): Promise<unknown> {
  return new Promise((resolve) => {
    requestAnimationFrame(() => setTimeout(resolve));
    setTimeout(resolve, 100);
  });
}

export class RowList {
  readonly name: string;
  readonly places: string[];
  readonly container: Element;
  readonly rows: ListRow[] = [];
  readonly skipped: { element: Element; why: string; text: string }[] = [];
  readonly hints: string[] = [];
  readonly warnings: string[] = [];
  /** Rows that are invisible now, but may fade in when they are scrolled into view. */
  hiddenRows: Element[] = [];
  /** Rows that were read, but have an invisible field that may fade in. */
  readonly partlyHiddenRows: Element[] = [];
  /** Rows that lack a wanted cell, because the grid has not drawn its column. */
  readonly undrawnRows = new Set<Element>();
  /** The entries of `skip` that name the rows which were set aside. */
  readonly skipEntries = new Set<string>();
  exact: Omit<PageRows['exact'], 'skip'> = {};
  /** The index of the cell that holds a row's section, or -1. */
  sectionAt = -1;
  /** The grid's slots that the wanted columns cover. */
  slots: number[] = [];
  declaredRows?: number;
  title?: string;
  unread?: number;

  constructor(name: string, places: string[], container: Element) {
    this.name = name;
    this.places = places;
    this.container = container;
  }

  add(element: Element, cells: ShownValue[]): void {
    this.rows.push({ element, cells });
  }

  skip(element: Element, why: string, text: string): void {
    this.skipped.push({ element, why, text });
  }

  toJSON(): PageRows {
    const examples = this.skipped.slice(0, EXAMPLES).map(({ why, text }) => `${quote(text)} (${why})`);
    return {
      name: this.name,
      places: this.places,
      rows: this.rows.map(({ cells }) => cells),
      skipped: { count: this.skipped.length, examples },
      hints: this.hints,
      title: this.title,
      warnings: this.warnings,
      unread: this.unread,
      exact: { ...this.exact, skip: [...this.skipEntries] },
      declaredRows: this.declaredRows,
      undrawn: this.undrawnRows.size,
    };
  }
}
