// Scrolls down a virtualised or endless list and takes each row once. Rows are told apart by their position.
import {
  cellText,
  isPlaceholderRow,
  rowSignature,
  type Anchor,
  type PageReply,
  type ScrolledRows,
  type ScrollRequest,
  type ShownValue,
} from '../../../extract/messages.ts';
import { forgetLayouts } from '../layout.ts';
import { HIDDEN_FIELDS_WARNING, nextFrame, RowList, type RowReader } from './row-list.ts';
import { sweptGrids } from './table/grid.ts';
import { sweepAgain } from './table/sideways.ts';
import { findScrollBox } from './virtual.ts';

/** One call scrolls for about this long. It then returns, so that its rows are saved and the deadline is renewed. */
const TURN_MS = 1500;
const WAIT_MS = 400;

interface PositionedRow extends Anchor {
  element: Element;
  cells: ShownValue[];
  height: number;
}

const byPosition = (a: PositionedRow, b: PositionedRow): number =>
  Math.abs(a.top - b.top) > 2 ? a.top - b.top : a.left - b.left;

class ListScroller {
  readonly #reader: RowReader;
  readonly #box: Element;
  readonly #isPage: boolean;
  anchor?: Anchor;
  gap = false;
  /** The last anchor that was searched for by scrolling back up. Each anchor gets one such search. */
  #searchedAnchor?: Anchor;

  constructor(reader: RowReader, row: Element, anchor?: Anchor) {
    this.#reader = reader;
    this.#box = findScrollBox(row);
    this.#isPage = this.#box === document.scrollingElement;
    this.anchor = anchor;
  }

  get height(): number {
    return this.#box.scrollHeight;
  }

  get nearEnd(): boolean {
    return (this.anchor?.top ?? 0) > this.height - this.#box.clientHeight * 4;
  }

  get mayLoadAtEnd(): boolean {
    const isAtBottom = this.#box.scrollTop + this.#box.clientHeight >= this.height - 2;
    return !isAtBottom && (this.#isPage || this.nearEnd);
  }

  /** Measures how much of the list's box lies below the last row taken, in screens. */
  roomBelow(container: Element): number {
    const end = this.#isPage ? container.getBoundingClientRect().bottom - this.#origin() : this.height;
    return (end - (this.anchor?.top ?? 0)) / this.#box.clientHeight;
  }

  #origin(): number {
    return (this.#isPage ? 0 : this.#box.getBoundingClientRect().top) - this.#box.scrollTop;
  }

  scrollTo(top: number): void {
    if (!this.#isPage) this.#box.scrollIntoView({ block: 'nearest', behavior: 'instant' });
    this.#box.scrollTo({ top, behavior: 'instant' });
    // The browser fires its own scroll event only with the next frame. Firing one now makes many lists redraw at once.
    (this.#isPage ? document : this.#box).dispatchEvent(new Event('scroll', { bubbles: this.#isPage }));
  }

  /**
   * Brings the anchor to the top of the box. After a long jump some lists only estimate where their rows are, and equal
   * rows can then not be told apart. So a list that does not number its rows is scrolled in short steps.
   */
  advance(): void {
    const top = this.anchor?.top ?? 0;
    const step = Math.max(50, this.#box.clientHeight / 2);
    if (this.anchor?.index === undefined && !this.#isPage)
      for (let at = Math.max(this.#box.scrollTop, top - step * 20) + step; at < top; at += step) this.scrollTo(at);
    this.scrollTo(top);
  }

  /** Goes to the top, and waits until the rows drawn are the first ones. */
  async rewind(): Promise<void> {
    if (this.#box.scrollTop === 0) return;
    const firstTop = (): number => {
      forgetLayouts();
      const reply = this.#reader();
      const rows = 'found' in reply ? reply.found.rows : [];
      const tops = rows.map(({ element }) => element.getBoundingClientRect().top);
      return tops.reduce((a, b) => Math.min(a, b), Infinity) - this.#origin();
    };
    this.scrollTo(0);
    const started = performance.now();
    // The wait is short if the whole page scrolls, because the list may then really start below the first screen.
    const waitMs = this.#isPage ? WAIT_MS : TURN_MS * 2;
    for (let frames = 0; firstTop() > this.#box.clientHeight / 2; frames++) {
      if (frames >= 6 && performance.now() - started > waitMs) break;
      await nextFrame();
    }
  }

  /** Adds the rows after the anchor to `into`, and counts them. With `jump`, it goes on even if the anchor is gone. */
  take(into: RowList, jump: boolean): number {
    forgetLayouts();
    const { anchor } = this;
    const origin = this.#origin();
    const floor = (anchor?.top ?? -Infinity) - this.#box.clientHeight / (this.#searchedAnchor === anchor ? 1 : 4);
    const reply = this.#reader((row) => row.getBoundingClientRect().bottom - origin < floor);
    if (!('found' in reply)) return 0;
    const { sectionAt, undrawnRows } = reply.found;
    const drawn = reply.found.rows.map(({ element, cells }): PositionedRow => {
      // The title of the section may have been scrolled away, and the section is then still the anchor's.
      if (anchor && sectionAt >= 0) cells[sectionAt] ||= (JSON.parse(anchor.content) as string[])[sectionAt] ?? '';
      const { top, left, height } = element.getBoundingClientRect();
      const index = element.ariaRowIndex ?? element.ariaPosInSet;
      const content = rowSignature(cells);
      return { element, cells, content, top: top - origin, left, height, index: index ? Number(index) : undefined };
    });
    // A pinned row is drawn out of its place, so a grid's own numbers give the order if it has them.
    const isNumbered = drawn.every(({ element }) => element.ariaRowIndex);
    drawn.sort(isNumbered ? (a, b) => Number(a.index) - Number(b.index) : byPosition);

    const from = anchor ? this.#firstNewRow(anchor, drawn, jump) : 0;
    const fresh = drawn.slice(from);
    const partlyHiddenRows = new Set(reply.found.partlyHiddenRows);
    const numbers = new Set([...drawn, ...reply.found.skipped].map(({ element }) => Number(element.ariaRowIndex)));
    const followsHole = ({ index = 0 }: PositionedRow, at: number): boolean =>
      isNumbered && (at > 0 || !!anchor) && index - 1 !== anchor?.index && !numbers.has(index - 1);
    const mayChange = (row: PositionedRow, at: number): boolean =>
      partlyHiddenRows.has(row.element) || undrawnRows.has(row.element) || followsHole(row, at);
    const waiting = fresh.findIndex(
      (row, at) => (mayChange(row, at) && !jump) || row.element.ariaBusy === 'true' || isPlaceholderRow(row.cells),
    );
    const ready = waiting < 0 ? fresh : fresh.slice(0, waiting);
    const last = ready.at(-1);
    if (!last) return 0;
    for (const { element, cells } of ready) into.add(element, cells);
    if (ready.some(({ element }) => partlyHiddenRows.has(element))) into.warnings.push(HIDDEN_FIELDS_WARNING);
    into.warnings.push(...reply.found.warnings);
    for (const { element } of ready) if (undrawnRows.has(element)) into.undrawnRows.add(element);
    for (const entry of reply.found.skipEntries) into.skipEntries.add(entry);
    for (const skipped of reply.found.skipped) {
      const top = skipped.element.getBoundingClientRect().top - origin;
      if (top > (anchor?.top ?? -Infinity) && top <= last.top) into.skipped.push(skipped);
    }
    this.anchor = { content: last.content, top: last.top, left: last.left, index: last.index };
    return ready.length;
  }

  /** Returns the index of the first new row in `drawn`, or its length if no row can be taken yet. */
  #firstNewRow(anchor: Anchor, drawn: PositionedRow[], jump: boolean): number {
    const away = (row: PositionedRow): number => Math.abs(row.top - anchor.top) + Math.abs(row.left - anchor.left);
    const isAnchor = (row: PositionedRow): boolean =>
      anchor.index !== undefined && row.index !== undefined
        ? row.index === anchor.index
        : away(row) < 2 || (row.content === anchor.content && away(row) < this.#box.clientHeight);
    // A list that only estimates its rows' heights may put another row where the anchor was.
    const differs = (row: PositionedRow): number => Number(row.content !== anchor.content);
    const [nearest] = drawn.filter(isAnchor).sort((a, b) => differs(a) - differs(b) || away(a) - away(b));
    const lost = anchor.index === undefined && (!nearest || differs(nearest) > 0);
    if (lost && this.#searchedAnchor !== anchor && !jump) {
      this.#searchedAnchor = anchor;
      this.scrollTo(anchor.top - this.#box.clientHeight / 2);
      return drawn.length;
    }
    if (nearest) {
      // Live figures may change some cells, but a row that shares no cell with the anchor is a different row.
      const before = JSON.parse(anchor.content) as string[];
      this.gap ||= lost && !nearest.cells.some((cell, at) => cellText(cell) === before[at]);
      // If the anchor has moved among rows that are equal to it, nothing says which of them it is.
      const twins = drawn.filter((row) => isAnchor(row) && differs(row) === 0);
      this.gap ||= twins.length > 1 && anchor.index === undefined && away(nearest) >= 2;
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

export async function scrollAndRead(reader: RowReader, request: ScrollRequest): Promise<PageReply<ScrolledRows>> {
  let seen: Element | undefined;
  // Only the list's name and one of its elements are needed here.
  const first = reader(request.anchor && ((row) => (seen ??= row) !== row));
  if (!('found' in first)) return first;
  const { name, places, container, rows } = first.found;
  const taken = new RowList(name, places, container);
  const anyRow = rows[0]?.element ?? container.querySelector('[role=row]:has([role$=cell])') ?? container;
  const scroller = new ListScroller(reader, anyRow, request.anchor);
  if (!request.anchor) await scroller.rewind();

  // Each call begins by sweeping a wide grid from side to side, so such a grid gets fewer and longer calls.
  const turnMs = sweptGrids.has(container) ? TURN_MS * 4 : TURN_MS;
  const started = performance.now();
  let progressed = started;
  let idleFrames = 0;
  let loads = 0;
  let heightAtBottom = Infinity;
  let stalled = false;
  while (!stalled && taken.rows.length < request.wanted && loads < request.loadsLeft) {
    await sweepAgain(container, first.found.slots);
    const lastTry = idleFrames >= 6 && performance.now() - progressed > WAIT_MS;
    if (scroller.take(taken, lastTry) > 0) {
      if (scroller.height > heightAtBottom) loads++;
      progressed = performance.now();
      idleFrames = 0;
    } else {
      stalled = lastTry;
      // Some lists load only at the very end of the page, below a tall footer.
      if (++idleFrames === 3 && scroller.mayLoadAtEnd) {
        scroller.scrollTo(scroller.height);
        await nextFrame();
        scroller.scrollTo(scroller.anchor?.top ?? 0);
      }
      await nextFrame();
      continue;
    }
    heightAtBottom = scroller.nearEnd ? scroller.height : Infinity;
    scroller.advance();
    await Promise.resolve();
    if (progressed - started > turnMs) break;
  }

  const { anchor, gap } = scroller;
  const declared = Number(container.ariaRowCount);
  const expectsMore =
    anchor?.index !== undefined && declared > 0
      ? anchor.index < declared - 1 && scroller.roomBelow(container) > 1
      : !!anchor && scroller.roomBelow(container) > 3;
  return { found: { ...taken.toJSON(), anchor, loads, stalled, gap, expectsMore }, rank: first.rank };
}
