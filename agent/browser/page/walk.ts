// In the page: one pass over a document, which yields its marked-up text and its controls.
import { controlRole, hasHandler, hasPointer, isNativeField, isUsable, NESTED_CONTROLS, stateOf } from './controls.ts';
import { gridText, isDataTable, type GridCell } from './grid.ts';
import { lookOf, lookWithin, remember, type Look } from './look.ts';
import { controlMark, frameMark, FRONT, FRONT_END, HEADING, HERE } from './marks.ts';
import { nameOf } from './names.ts';
import { idOf } from './registry.ts';
import {
  childrenOf,
  drawnAround,
  fold,
  gapAround,
  isDrawn,
  isInline,
  isSeen,
  lastTop,
  sightOf,
  textOf,
  WITHOUT_TEXT,
} from './visible.ts';

export interface Named {
  element: Element;
  role: string;
  name: string;
}

const GRID_ROLES = new Set(['table', 'grid', 'treegrid']);
const CELL_ROLES = new Set(['cell', 'gridcell', 'columnheader', 'rowheader']);
const FRONT_ROLES = new Set(['dialog', 'alertdialog', 'menu', 'listbox']);
/** A handler on anything wordier is there for its descendants. */
const LONGEST_CLICKABLE = 400;
/** A mark takes no line of its own. */
const GAP_AFTER_MARK = new RegExp(`([${HEADING}${HERE}${FRONT}])\\s+`, 'g');
const GAP_BEFORE_MARK = new RegExp(`(?<!\\s)\\s+${FRONT_END}`, 'g');

/** What lies over the middle of the window, for the many modals that have no role. */
function overlay(): Element | undefined {
  let outermost: Element | undefined;
  const middle = document.elementFromPoint(innerWidth / 2, innerHeight / 2);
  for (let look = middle ? lookOf(middle) : undefined; look; look = look.parent)
    if (look.position === 'fixed') outermost = look.element;
  return outermost;
}

/** Most links hold one shown text and no label, so one measurement settles both their sight and their name. */
function simpleName(look: Look): string | undefined {
  const { element } = look;
  const text = element.firstChild as Text | null;
  if (text?.nodeType !== 3 || text.nextSibling || element.shadowRoot || drawnAround(look)) return undefined;
  if (element.hasAttribute('aria-label') || element.hasAttribute('aria-labelledby')) return undefined;
  return (sightOf(text, look) === 'shown' && fold(text.data).trim()) || undefined;
}

function keepsLines({ kind }: Look): boolean {
  return (kind.keepsLines ??= kind.style.whiteSpace.startsWith('pre'));
}

export class Walk {
  readonly controls: Named[] = [];
  /** Characters that a person cannot see. */
  withheld = 0;
  private out = '';
  private letters = 0;
  private placed = false;
  private inFront = false;
  private rows?: GridCell[][];
  private cells?: GridCell[];
  private readonly overlay = overlay();
  private readonly hiddenText: boolean;
  private readonly addresses: boolean;

  /** Working out where each link leads is costly, so it is left out unless `addresses` asks for it. */
  constructor(hiddenText: boolean, addresses = false) {
    this.hiddenText = hiddenText;
    this.addresses = addresses;
    const root = document.documentElement as Element | null;
    if (root) this.children(lookOf(root), false);
  }

  get text(): string {
    const marked = this.out.replace(GAP_AFTER_MARK, '$1');
    return (marked.includes(FRONT_END) ? marked.replace(GAP_BEFORE_MARK, FRONT_END) : marked)
      .replace(/  +/g, ' ')
      .replace(/ \n[ \n]*|\n[ \n]+/g, '\n')
      .trim();
  }

  private children(look: Look, pointer: boolean): void {
    const { element, tag } = look;
    const around = drawnAround(look);
    if (around) this.out += around[0];
    if (element.shadowRoot || tag === 'slot' || tag === 'details')
      for (const child of childrenOf(element)) this.node(child, look, pointer);
    else for (let child = element.firstChild; child; child = child.nextSibling) this.node(child, look, pointer);
    if (around) this.out += around[1];
  }

  private node(node: Node, parent: Look, pointer: boolean): void {
    const type = node.nodeType;
    if (type === 1) this.element(node as Element, parent, pointer);
    else if (type === 3) this.words(node as Text, parent);
  }

  private words(node: Text, look: Look): void {
    const { data } = node;
    const length = data.trim().length;
    if (length > 0) {
      const sight = sightOf(node, look);
      if (sight === 'absent') return;
      if (sight !== 'shown' && !this.hiddenText) return void (this.withheld += length);
      this.letters += length;
      if (look.scrolledAt !== undefined) this.place(look, lastTop());
    }
    const lines = data.includes('\n') && (length > 0 || isInline(look.display)) && keepsLines(look);
    this.out += lines ? data.split('\n').map(fold).join('\n') : fold(data);
  }

  private place({ scrolledAt }: Look, top: number): void {
    if (this.placed || this.inFront || scrolledAt === undefined || top < scrolledAt || top > innerHeight) return;
    this.placed = true;
    this.out += HERE;
  }

  private element(element: Element, parent: Look, pointer: boolean): void {
    const tag = element.localName;
    if (tag === 'br') return void (this.out += '\n');
    const framed = tag === 'iframe' || tag === 'frame';
    if (WITHOUT_TEXT.has(tag) && !framed && !isNativeField(element)) return;
    const look = lookWithin(element, parent, tag);
    if (look.gone) return;
    if (framed) return this.frame(look);

    const attributed = element.hasAttributes();
    const role = attributed ? element.getAttribute('role') : null;
    const { display } = look;
    const gap = display === 'table-cell' ? ' ' : gapAround(look);
    const front = !this.inFront && !this.rows && this.isInFront(look, tag, role);
    if (front) this.inFront = true;
    this.out += front ? `\n${FRONT}${tag === 'dialog' || role?.endsWith('dialog') ? '(dialog)\n' : ''}` : gap;

    const control = controlRole(element, tag, attributed);
    if (control) this.control(look, control);
    else if (tag === 'table' ? isDataTable(element as HTMLTableElement, role) : role && GRID_ROLES.has(role))
      this.table(look, pointer);
    else if (this.rows && !this.cells && (tag === 'tr' || role === 'row')) this.row(look, pointer);
    else if (this.cells && (tag === 'td' || tag === 'th' || (role && CELL_ROLES.has(role))))
      this.cell(look, role, pointer);
    else {
      if (tag.length === 2 && /^h[1-6]$/.test(tag) && isSeen(look)) this.out += HEADING;
      this.content(look, tag, pointer);
    }

    this.out += front ? `${FRONT_END}\n` : gap;
    if (front) this.inFront = false;
  }

  private isInFront(look: Look, tag: string, role: string | null): boolean {
    if (look.element === this.overlay) return true;
    return (tag === 'dialog' || (role !== null && FRONT_ROLES.has(role))) && isSeen(look);
  }

  private frame(look: Look): void {
    const { element } = look;
    if (!(this.hiddenText ? isDrawn(look) : isSeen(look))) return;
    const name = fold(
      element.getAttribute('title') || element.getAttribute('name') || element.getAttribute('src') || '',
    );
    this.out += '\n';
    this.place(look, element.getBoundingClientRect().top);
    this.controls.push({ element, role: 'iframe', name });
    this.out += `${frameMark(idOf(element), name)}\n`;
  }

  private mark(element: Element, role: string, name: string, shownName = name): string {
    this.controls.push({ element, role, name });
    const href = this.addresses && (element as HTMLAnchorElement).href;
    const address = typeof href === 'string' && !/^(data|javascript):/.test(href) ? fold(href) : '';
    return controlMark(idOf(element), {
      role: fold(role),
      name: shownName,
      state: stateOf(element, role, name),
      href: address,
    });
  }

  private control(look: Look, role: string): void {
    const { element } = look;
    const native = isNativeField(element);
    const simple = role === 'link' ? simpleName(look) : undefined;
    if (!simple) remember(look);
    if (!simple && !isUsable(look) && !(this.hiddenText && isDrawn(look)))
      return native ? undefined : this.children(look, true);
    if (look.scrolledAt !== undefined && !this.placed) this.place(look, element.getBoundingClientRect().top);
    const name = simple ?? nameOf(element);
    const holder =
      !native && element.firstElementChild && element.localName !== 'label' && element.querySelector(NESTED_CONTROLS);
    this.out += this.mark(element, role, name, holder && !element.hasAttribute('aria-label') ? '' : name);
    if (holder) return this.children(look, true);
    if (native || !element.firstElementChild) return;
    const disguised = textOf(element, (sight) => sight === 'disguised');
    if (name.includes(disguised)) return;
    if (this.hiddenText) this.out += ` ${disguised} `;
    else this.withheld += disguised.length;
  }

  /** Anything but a control by markup. It is one all the same if a handler or the cursor says so. */
  private content(look: Look, tag: string, inPointer: boolean): void {
    const { element } = look;
    const pointer = inPointer || hasPointer(look);
    const clickable =
      ((pointer && !inPointer) || hasHandler(element)) && tag !== 'body' && !(element as HTMLLabelElement).control;
    if (!clickable) return tag === 'img' ? this.picture(look) : this.children(look, pointer);

    const [before, count, letters] = [this.out, this.controls.length, this.letters];
    this.out = '';
    this.children(look, pointer);
    const inner = this.out;
    const own = this.letters - letters;
    const alone = this.controls.length === count;
    this.out = before;
    if (own > LONGEST_CLICKABLE || !(alone || (own > 0 && (pointer || tag === 'li'))) || !isSeen(look))
      this.out += inner;
    else if (alone && !/\S\s*\n\s*\S|\p{Cc}(?<!\n)/u.test(inner))
      this.out += this.mark(element, 'clickable', nameOf(element));
    else this.out += `${this.mark(element, 'clickable', nameOf(element), '')} ${inner}`;
  }

  private picture(look: Look): void {
    const alt = fold(look.element.getAttribute('alt') ?? '').trim();
    if (alt && (this.hiddenText || isSeen(look))) this.out += ` (image: ${alt}) `;
  }

  private table(look: Look, pointer: boolean): void {
    const { rows, cells } = this;
    [this.rows, this.cells] = [[], undefined];
    this.children(look, pointer);
    this.out += gridText(this.rows);
    [this.rows, this.cells] = [rows, cells];
  }

  private row(look: Look, inPointer: boolean): void {
    const { element } = look;
    const before = this.out;
    const cells: GridCell[] = (this.cells = []);
    const pointer = inPointer || hasPointer(look);
    const clickable = ((pointer && !inPointer) || hasHandler(element)) && isSeen(look);
    this.out = clickable ? this.mark(element, 'clickable', nameOf(element), '') : '';
    this.children(look, pointer);
    const loose = this.out.replaceAll('\n', ' ').trim();
    if (loose && cells[0]) cells[0].text = `${loose} ${cells[0].text}`;
    else if (loose) cells.push({ text: loose, header: false, columns: 1, rows: 1 });
    this.rows?.push(cells);
    [this.out, this.cells] = [before, undefined];
  }

  private cell(look: Look, role: string | null, pointer: boolean): void {
    const { out, rows, cells } = this;
    const element = look.element as HTMLTableCellElement;
    this.out = '';
    this.rows = this.cells = undefined;
    if (element.firstChild || element.shadowRoot) this.content(look, look.tag, pointer);
    const text = this.out.trim();
    cells?.push({
      text: /[\n|]/.test(text) ? text.replaceAll('\n', ' ').replaceAll('|', '¦') : text,
      header: look.tag === 'th' || role === 'columnheader',
      columns: element.colSpan || 1,
      rows: element.rowSpan || 1,
    });
    this.out = out;
    this.rows = rows;
    this.cells = cells;
  }
}
