// Walks a document once, and produces its markup (see marks.ts) and the list of its controls.
import {
  controlRole,
  hasHandler,
  isNativeField,
  isUsable,
  NESTED_CONTROLS,
  describeState,
  onlyNamesField,
} from './controls.ts';
import { gridText, isDataTable, spanOf, undrawnNote, type GridCell } from './grid.ts';
import { getLayout, layoutWithin, cacheLayout, type Layout } from './layout.ts';
import { controlMark, frameMark, OVERLAY_START, OVERLAY_END, HEADING, SCROLL_POSITION } from '../../documents/marks.ts';
import { readName, type Name } from './names.ts';
import { idOf } from './registry.ts';
import { looksOf } from './sight/looks.ts';
import { declaresOverlay, findOverlay } from './sight/overlay.ts';
import { shadowOf } from './sight/shadow.ts';
import { hasPointer, isDraggable, Things } from './sight/things.ts';
import {
  childrenOf,
  drawnAround,
  collapseSpace,
  gapAround,
  isDrawn,
  isInline,
  isSeen,
  lastTop,
  textVisibility,
  textOf,
  WITHOUT_TEXT,
} from './visible.ts';

export interface NamedElement {
  element: Element;
  role: string;
  name: string;
  /** What an element without a name looks like. A target may give this in place of the name. */
  alias?: string;
}

const GRID_ROLES = new Set(['table', 'grid', 'treegrid']);
const CELL_ROLES = new Set(['cell', 'gridcell', 'columnheader', 'rowheader']);
/** An element with more text than this is not a control. Its click handler serves the elements inside it. */
const MAX_CLICKABLE_LETTERS = 400;
/** Clipped text up to this long is taken to be meant for screen readers, such as "Skip to content". */
const MAX_SCREEN_READER_TEXT = 100;
/** The walk is recursive, and the page's stack runs out at about 900 levels. HTML without scripts cannot pass 512. */
const MAX_DEPTH = 600;
/** This stands for a space in a field's value while the spaces around it are being collapsed. */
const KEPT_SPACE = '\x11';
/** These match the white space that would leave a mark alone on a line. */
const GAP_AFTER_MARK = new RegExp(`([${HEADING}${SCROLL_POSITION}${OVERLAY_START}])\\s+`, 'g');
const GAP_BEFORE_MARK = new RegExp(`(?<!\\s)\\s+${OVERLAY_END}`, 'g');

/** A fast path for a link that holds one visible text node and has no label, as most do. Returns that text. */
function simpleName(layout: Layout): string | undefined {
  const { element } = layout;
  const text = element.firstChild as Text | null;
  if (text?.nodeType !== 3 || text.nextSibling || shadowOf(element) || drawnAround(layout)) return undefined;
  if (element.hasAttribute('aria-label') || element.hasAttribute('aria-labelledby')) return undefined;
  return (textVisibility(text, layout) === 'shown' && collapseSpace(text.data).trim()) || undefined;
}

function keepsLines({ group }: Layout): boolean {
  return (group.keepsLines ??= group.style.whiteSpace.startsWith('pre'));
}

export class Walk {
  readonly controls: NamedElement[] = [];
  /** The number of characters that were left out because a person cannot see them, apart from screen-reader text. */
  withheld = 0;
  private out = '';
  private letters = 0;
  private depth = 0;
  private thingCount = 0;
  /** True inside a label whose words its field already shows as its name. */
  private inLabel = false;
  private readonly things = new Things();
  private scrollMarked = false;
  private inOverlay = false;
  private rows?: GridCell[][];
  private cells?: GridCell[];
  private readonly overlay = findOverlay();
  private readonly hiddenText: boolean;
  private readonly addresses: boolean;

  /** Working out where each link leads is costly, so it is left out unless `addresses` asks for it. */
  constructor(hiddenText: boolean, addresses = false) {
    this.hiddenText = hiddenText;
    this.addresses = addresses;
    const root = document.documentElement as Element | null;
    if (root) this.children(getLayout(root), false);
  }

  get markup(): string {
    const marked = this.out.replace(GAP_AFTER_MARK, '$1');
    return (marked.includes(OVERLAY_END) ? marked.replace(GAP_BEFORE_MARK, OVERLAY_END) : marked)
      .replace(/  +/g, ' ')
      .replace(/ \n[ \n]*|\n[ \n]+/g, '\n')
      .replaceAll(KEPT_SPACE, ' ')
      .trim();
  }

  private children(layout: Layout, pointer: boolean): void {
    const { element, tag } = layout;
    if (tag === 'canvas') return;
    if (++this.depth > MAX_DEPTH) throw new Error(`Elements are nested more than the limit of ${MAX_DEPTH} deep.`);
    const around = drawnAround(layout);
    if (around) this.out += around[0];
    if (shadowOf(element) || tag === 'slot' || tag === 'details')
      for (const child of childrenOf(element)) this.node(child, layout, pointer);
    else for (let child = element.firstChild; child; child = child.nextSibling) this.node(child, layout, pointer);
    if (around) this.out += around[1];
    this.depth--;
  }

  private node(node: Node, parent: Layout, pointer: boolean): void {
    const type = node.nodeType;
    if (type === 1) this.element(node as Element, parent, pointer);
    else if (type === 3) this.words(node as Text, parent);
  }

  private words(node: Text, layout: Layout): void {
    const { data } = node;
    const length = data.trim().length;
    if (length > 0) {
      const visibility = textVisibility(node, layout);
      if (visibility === 'absent') return;
      if (visibility !== 'shown' && !this.hiddenText) return this.withhold(length, visibility === 'disguised');
      if (this.inLabel) return;
      this.letters += length;
      if (layout.scrolledAt !== undefined) this.markScrollPosition(layout, lastTop());
    }
    const lines = data.includes('\n') && (length > 0 || isInline(layout.display)) && keepsLines(layout);
    this.out += lines ? data.split('\n').map(collapseSpace).join('\n') : collapseSpace(data);
  }

  private withhold(length: number, disguised: boolean): void {
    if (disguised || length > MAX_SCREEN_READER_TEXT) this.withheld += length;
  }

  /** Marks the scroll position at the first content that is in view. */
  private markScrollPosition({ scrolledAt }: Layout, top: number): void {
    if (this.scrollMarked || this.inOverlay || scrolledAt === undefined || top < scrolledAt || top > innerHeight)
      return;
    this.scrollMarked = true;
    this.out += SCROLL_POSITION;
  }

  private element(element: Element, parent: Layout, pointer: boolean): void {
    const tag = element.localName;
    if (tag === 'br') return void (this.out += '\n');
    const isFrame = tag === 'iframe' || tag === 'frame';
    if (WITHOUT_TEXT.has(tag) && !isFrame && tag !== 'canvas' && !isNativeField(element)) return;
    const layout = layoutWithin(element, parent, tag);
    if (layout.gone) return;
    if (isFrame) return this.frame(layout);

    const hasAttributes = element.hasAttributes();
    const role = hasAttributes ? element.getAttribute('role') : null;
    const { display } = layout;
    const gap = display === 'table-cell' ? ' ' : gapAround(layout);
    const opensOverlay = !this.inOverlay && !this.rows && (element === this.overlay || declaresOverlay(layout, role));
    if (opensOverlay) this.inOverlay = true;
    this.out += opensOverlay ? `\n${OVERLAY_START}` : gap;
    if (opensOverlay && (tag === 'dialog' || role?.endsWith('dialog'))) this.out += '(dialog)\n';

    const control = controlRole(element, tag, hasAttributes);
    if (control) this.control(layout, control);
    else if (tag === 'table' ? isDataTable(element as HTMLTableElement, role) : role && GRID_ROLES.has(role))
      this.table(layout, pointer);
    else if (this.rows && !this.cells && (tag === 'tr' || role === 'row')) this.row(layout, pointer);
    else if (this.cells && (tag === 'td' || tag === 'th' || (role && CELL_ROLES.has(role))))
      this.cell(layout, role, pointer);
    else if (tag === 'label' || (tag === 'span' && hasAttributes && element.id)) this.label(layout, pointer);
    else {
      if (tag.length === 2 && /^h[1-6]$/.test(tag) && isSeen(layout)) this.out += HEADING;
      this.content(layout, tag, pointer);
    }

    this.out += opensOverlay ? `${OVERLAY_END}\n` : gap;
    if (opensOverlay) this.inOverlay = false;
  }

  private frame(layout: Layout): void {
    const { element } = layout;
    if (!(this.hiddenText ? isDrawn(layout) : isSeen(layout))) return;
    const name = collapseSpace(
      element.getAttribute('title') || element.getAttribute('name') || element.getAttribute('src') || '',
    );
    this.out += '\n';
    this.markScrollPosition(layout, element.getBoundingClientRect().top);
    this.controls.push({ element, role: 'iframe', name });
    this.out += `${frameMark(idOf(element), name)}\n`;
  }

  private mark(layout: Layout, role: string, { name, unseen }: Name, shownName = name): string {
    const { element } = layout;
    const looks = looksOf(element, role, name);
    this.controls.push({ element, role, name, alias: name ? undefined : looks?.alias });
    const href = this.addresses && (element as HTMLAnchorElement).href;
    const address = typeof href === 'string' && !/^(data|javascript):/.test(href) ? collapseSpace(href) : '';
    const own = describeState(element, role, name).replaceAll('  ', KEPT_SPACE + KEPT_SPACE);
    const moves = role === 'clickable' && isDraggable(layout);
    const state = [own, unseen && shownName && 'name-unseen', moves && 'draggable', looks?.words]
      .filter(Boolean)
      .join(' ');
    return controlMark({ id: idOf(element), role: collapseSpace(role), name: shownName, state, href: address });
  }

  private control(layout: Layout, role: string): void {
    const { element } = layout;
    const native = isNativeField(element);
    const simple = role === 'link' ? simpleName(layout) : undefined;
    if (!simple) cacheLayout(layout);
    if (!simple && !isUsable(layout) && !(this.hiddenText && isDrawn(layout)))
      return native ? undefined : this.children(layout, true);
    if (layout.scrolledAt !== undefined && !this.scrollMarked)
      this.markScrollPosition(layout, element.getBoundingClientRect().top);
    const named = simple ? { name: simple } : readName(element, this.hiddenText);
    const { name } = named;
    const nestedControl =
      !native && element.firstElementChild && element.localName !== 'label' && element.querySelector(NESTED_CONTROLS);
    this.out += this.mark(layout, role, named, nestedControl && !element.hasAttribute('aria-label') ? '' : name);
    if (nestedControl) return this.children(layout, true);
    if (native || (name && !element.firstElementChild)) return;
    const unseen = textOf(element, (visibility) => visibility === 'disguised' || visibility === 'clipped');
    if (name.includes(unseen)) return;
    const disguised = textOf(element, (visibility) => visibility === 'disguised');
    if (!this.hiddenText) this.withhold(unseen.length, disguised !== '');
    else if (!name.includes(disguised)) this.out += ` ${disguised} `;
  }

  private label(layout: Layout, pointer: boolean): void {
    const { inLabel } = this;
    this.inLabel ||= onlyNamesField(layout.element, this.hiddenText);
    this.content(layout, layout.tag, pointer);
    this.inLabel = inLabel;
  }

  /** Writes an ordinary element. It is numbered if it has a click handler or a pointer cursor, or is a thing to point at. */
  private content(layout: Layout, tag: string, inPointer: boolean): void {
    const { element } = layout;
    const pointer = inPointer || hasPointer(layout);
    const clickable =
      ((pointer && !inPointer) || hasHandler(element)) && tag !== 'body' && !(element as HTMLLabelElement).control;
    const role = clickable ? 'clickable' : this.things.roleOf(layout, inPointer);
    if (!role) return tag === 'img' ? this.picture(layout) : this.children(layout, pointer);

    const { out: before, letters: lettersBefore } = this;
    const controlsBefore = this.controls.length - this.thingCount;
    this.out = '';
    this.children(layout, pointer);
    const inner = this.out;
    this.out = before;
    const ownLetters = this.letters - lettersBefore;
    const holdsControls = this.controls.length - this.thingCount > controlsBefore;
    const isOnlyWrapper = holdsControls && role !== 'draggable' && !(ownLetters > 0 && (pointer || tag === 'li'));
    const isTooMuch = ownLetters > MAX_CLICKABLE_LETTERS || isOnlyWrapper;
    if ((isTooMuch && tag !== 'svg') || (clickable && !isSeen(layout))) return void (this.out += inner);
    const isOneLine = !holdsControls && !/\S\s*\n\s*\S|\p{Cc}(?<!\n)/u.test(inner);
    const named = readName(element, this.hiddenText);
    // Only a control may be named by text that a person cannot see.
    const isNamed = isOneLine && role !== 'drawing' && (clickable || !named.unseen);
    if (!clickable) this.thingCount++;
    this.out += isNamed ? this.mark(layout, role, named) : `${this.mark(layout, role, named, '')} ${inner}`;
  }

  private picture(layout: Layout): void {
    const alt = collapseSpace(layout.element.getAttribute('alt') ?? '').trim();
    if (alt && (this.hiddenText || isSeen(layout))) this.out += ` (image: ${alt}) `;
  }

  private table(layout: Layout, pointer: boolean): void {
    const { rows, cells } = this;
    this.rows = [];
    this.cells = undefined;
    this.children(layout, pointer);
    this.out += gridText(this.rows) + undrawnNote(layout.element, this.rows);
    this.rows = rows;
    this.cells = cells;
  }

  private row(layout: Layout, inPointer: boolean): void {
    const { element } = layout;
    const before = this.out;
    const cells: GridCell[] = (this.cells = []);
    const pointer = inPointer || hasPointer(layout);
    const clickable = ((pointer && !inPointer) || hasHandler(element)) && isSeen(layout);
    this.out = clickable ? this.mark(layout, 'clickable', readName(element, this.hiddenText), '') : '';
    this.children(layout, pointer);
    const loose = this.out.replaceAll('\n', ' ').trim();
    if (loose && cells[0]) cells[0].text = `${loose} ${cells[0].text}`;
    else if (loose) cells.push({ text: loose, header: false, columns: 1, rows: 1 });
    this.rows?.push(cells);
    this.out = before;
    this.cells = undefined;
  }

  private cell(layout: Layout, role: string | null, pointer: boolean): void {
    const { out, rows, cells } = this;
    const element = layout.element as HTMLTableCellElement;
    this.out = '';
    this.rows = this.cells = undefined;
    if (element.firstChild || shadowOf(element)) this.content(layout, layout.tag, pointer);
    const text = this.out.trim();
    cells?.push({
      text: /[\n|]/.test(text) ? text.replaceAll('\n', ' ').replaceAll('|', '¦') : text,
      header: layout.tag === 'th' || role === 'columnheader',
      ...spanOf(element),
    });
    this.out = out;
    this.rows = rows;
    this.cells = cells;
  }
}
