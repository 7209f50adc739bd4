// The rows read from one table or list, with their elements and what was left out.
import type { Answer, PageRows, Shown } from '../messages.ts';
import { quote } from '../words.ts';

const EXAMPLES = 8;
export const UNSEEN_FIELDS = 'Some cells were left empty because their text is not visible.';

/** `skip` names rows that need not be read. */
export type RowReader = (skip?: (row: Element) => boolean) => Answer<Listing>;

export class Listing {
  readonly name: string;
  readonly places: string[];
  readonly container: Element;
  readonly rows: { element: Element; cells: Shown[] }[] = [];
  readonly skipped: { element: Element; why: string; text: string }[] = [];
  readonly remarks: string[] = [];
  readonly doubts: string[] = [];
  /** Rows that may come into sight when scrolled to. */
  faded: Element[] = [];
  /** Rows that were read, but have a field that may come into sight. */
  readonly dim: Element[] = [];
  title?: string;
  unread?: number;

  constructor(name: string, places: string[], container: Element) {
    this.name = name;
    this.places = places;
    this.container = container;
  }

  add(element: Element, cells: Shown[]): void {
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
      remarks: this.remarks,
      title: this.title,
      doubts: this.doubts,
      unread: this.unread,
    };
  }
}
