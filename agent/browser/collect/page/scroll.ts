// Walks down a list that is virtualised or grows, taking each row once. Rows are told apart by where they lie.
import { forgetLooks } from '../../page/look.ts';
import {
  PLACEHOLDER,
  textOf,
  type Anchor,
  type Answer,
  type ScrolledRows,
  type ScrollRequest,
  type Shown,
} from '../messages.ts';
import { Listing, UNSEEN_FIELDS, type RowReader } from './listing.ts';
import { scrollerOf } from './scroller.ts';

/** One call's share of work: the rows are saved, and the deadline is renewed, this often. */
const TURN_MS = 1500;
const PATIENCE_MS = 400;

interface Placed extends Anchor {
  element: Element;
  cells: Shown[];
  height: number;
}

/** A hidden tab draws no frames. */
export function nextFrame(): Promise<unknown> {
  return new Promise((resolve) => {
    requestAnimationFrame(() => setTimeout(resolve));
    setTimeout(resolve, 100);
  });
}

class Walk {
  readonly #reader: RowReader;
  readonly #scroller: Element;
  readonly #isPage: boolean;
  anchor?: Anchor;
  gap = false;
  /** The anchor that was last looked for further up. */
  #sought?: Anchor;

  constructor(reader: RowReader, row: Element, anchor?: Anchor) {
    this.#reader = reader;
    this.#scroller = scrollerOf(row);
    this.#isPage = this.#scroller === document.scrollingElement;
    this.anchor = anchor;
  }

  get height(): number {
    return this.#scroller.scrollHeight;
  }

  get nearEnd(): boolean {
    return (this.anchor?.top ?? 0) > this.height - this.#scroller.clientHeight * 4;
  }

  get atBottom(): boolean {
    return this.#scroller.scrollTop + this.#scroller.clientHeight >= this.height - 2;
  }

  /** The part of the list's own box that lies below the last row, in screens. */
  roomBelow(container: Element): number {
    const end = this.#isPage ? container.getBoundingClientRect().bottom - this.#origin() : this.height;
    return (end - (this.anchor?.top ?? 0)) / this.#scroller.clientHeight;
  }

  #origin(): number {
    return (this.#isPage ? 0 : this.#scroller.getBoundingClientRect().top) - this.#scroller.scrollTop;
  }

  scrollTo(top: number): void {
    if (!this.#isPage) this.#scroller.scrollIntoView({ block: 'nearest', behavior: 'instant' });
    this.#scroller.scrollTo({ top, behavior: 'instant' });
    // The browser's own event comes with the next frame. Many lists redraw at once when told now.
    (this.#isPage ? document : this.#scroller).dispatchEvent(new Event('scroll', { bubbles: this.#isPage }));
  }

  /** Goes to the top, and waits until the rows drawn are the first ones. */
  async rewind(): Promise<void> {
    if (this.#scroller.scrollTop === 0) return;
    const firstTop = (): number => {
      forgetLooks();
      const answer = this.#reader();
      const rows = 'found' in answer ? answer.found.rows : [];
      return (
        rows.reduce((top, { element }) => Math.min(top, element.getBoundingClientRect().top), Infinity) - this.#origin()
      );
    };
    this.scrollTo(0);
    // On a page that scrolls as a whole, the list may well start below the first screen.
    const [started, patience] = [performance.now(), this.#isPage ? PATIENCE_MS : TURN_MS * 2];
    for (let frames = 0; firstTop() > this.#scroller.clientHeight / 2; frames++) {
      if (frames >= 6 && performance.now() - started > patience) break;
      await nextFrame();
    }
  }

  /** Adds the rows after the anchor to `into`, and says how many. With `jump`, the anchor need not be among those drawn. */
  take(into: Listing, jump: boolean): number {
    forgetLooks();
    const { anchor } = this;
    const origin = this.#origin();
    const floor = (anchor?.top ?? -Infinity) - this.#scroller.clientHeight / (this.#sought === anchor ? 1 : 4);
    const answer = this.#reader((row) => row.getBoundingClientRect().bottom - origin < floor);
    if (!('found' in answer)) return 0;
    const drawn = answer.found.rows.map(({ element, cells }): Placed => {
      const { top, left, height } = element.getBoundingClientRect();
      const index = element.ariaRowIndex ?? element.ariaPosInSet;
      const content = JSON.stringify(cells.map(textOf));
      return { element, cells, content, top: top - origin, left, height, index: index ? Number(index) : undefined };
    });
    drawn.sort((a, b) => (Math.abs(a.top - b.top) > 2 ? a.top - b.top : a.left - b.left));

    const from = anchor ? this.#after(anchor, drawn, jump) : 0;
    const fresh = drawn.slice(from);
    const dim = new Set(answer.found.dim);
    const waiting = fresh.findIndex(
      ({ element, cells }) =>
        (dim.has(element) && !jump) ||
        element.ariaBusy === 'true' ||
        cells.every((cell) => !cell || PLACEHOLDER.test(textOf(cell))),
    );
    const ready = waiting < 0 ? fresh : fresh.slice(0, waiting);
    const last = ready.at(-1);
    if (!last) return 0;
    for (const { element, cells } of ready) into.add(element, cells);
    if (ready.some(({ element }) => dim.has(element))) into.doubts.push(UNSEEN_FIELDS);
    into.doubts.push(...answer.found.doubts);
    for (const skipped of answer.found.skipped) {
      const top = skipped.element.getBoundingClientRect().top - origin;
      if (top > (anchor?.top ?? -Infinity) && top <= last.top) into.skipped.push(skipped);
    }
    this.anchor = { content: last.content, top: last.top, left: last.left, index: last.index };
    return ready.length;
  }

  #after(anchor: Anchor, drawn: Placed[], jump: boolean): number {
    const away = (row: Placed): number => Math.abs(row.top - anchor.top) + Math.abs(row.left - anchor.left);
    const isAnchor = (row: Placed): boolean =>
      anchor.index !== undefined && row.index !== undefined
        ? row.index === anchor.index
        : away(row) < 2 || (row.content === anchor.content && away(row) < this.#scroller.clientHeight);
    // A list that only estimates its rows' heights may put another row where the anchor was.
    const differs = (row: Placed): number => Number(row.content !== anchor.content);
    const [nearest] = drawn.filter(isAnchor).sort((a, b) => differs(a) - differs(b) || away(a) - away(b));
    const lost = anchor.index === undefined && (!nearest || differs(nearest) > 0);
    if (lost && this.#sought !== anchor && !jump) {
      this.#sought = anchor;
      this.scrollTo(anchor.top - this.#scroller.clientHeight / 2);
      return drawn.length;
    }
    if (nearest) {
      // Live figures change, but a row that has nothing left of the anchor is another one.
      const before = JSON.parse(anchor.content) as string[];
      this.gap ||= lost && !nearest.cells.some((cell, at) => textOf(cell) === before[at]);
      return drawn.indexOf(nearest) + 1;
    }
    const next = drawn.findIndex(({ top }) => top > anchor.top);
    const row = drawn[next];
    const adjoins = row && row.top - anchor.top < row.height * 1.5;
    if (!row || !(adjoins || jump)) return drawn.length;
    this.gap ||= !adjoins;
    return next;
  }
}

export async function scrollOn(reader: RowReader, request: ScrollRequest): Promise<Answer<ScrolledRows>> {
  let seen: Element | undefined;
  // Only the list's name and one of its elements are needed here.
  const first = reader(request.anchor && ((row) => (seen ??= row) !== row));
  if (!('found' in first)) return first;
  const { name, places, container, rows } = first.found;
  const taken = new Listing(name, places, container);
  const walk = new Walk(
    reader,
    rows[0]?.element ?? container.querySelector('[role=row]:has([role$=cell])') ?? container,
    request.anchor,
  );
  if (!request.anchor) await walk.rewind();

  const started = performance.now();
  let progressed = started;
  let idleFrames = 0;
  let loads = 0;
  let heightAtBottom = Infinity;
  let stalled = false;
  while (!stalled && taken.rows.length < request.wanted && loads < request.loadsLeft) {
    const lastTry = idleFrames >= 6 && performance.now() - progressed > PATIENCE_MS;
    if (walk.take(taken, lastTry) > 0) {
      if (walk.height > heightAtBottom) loads++;
      [progressed, idleFrames] = [performance.now(), 0];
      if (progressed - started > TURN_MS) break;
    } else {
      stalled = lastTry;
      // Some lists load only at the very end of the page, below a tall footer.
      if (++idleFrames === 3 && !walk.atBottom) {
        walk.scrollTo(walk.height);
        await nextFrame();
        walk.scrollTo(walk.anchor?.top ?? 0);
      }
      await nextFrame();
      continue;
    }
    heightAtBottom = walk.nearEnd ? walk.height : Infinity;
    walk.scrollTo(walk.anchor?.top ?? 0);
    await Promise.resolve();
  }

  const { anchor, gap } = walk;
  const declared = Number(container.ariaRowCount);
  const promisesMore =
    anchor?.index !== undefined && declared > 0
      ? anchor.index < declared - 1 && (!request.paged || walk.roomBelow(container) > 1)
      : !!anchor && walk.roomBelow(container) > 3;
  return { found: { ...taken.toJSON(), anchor, loads, stalled, gap, promisesMore }, rank: first.rank };
}
