// Runs in the page. Reads a custom dropdown: what it shows as chosen, the options that it offers, and its search field.
import { isDisabled } from '../controls.ts';
import { aim } from '../input.ts';
import { getLayout, overlaps, parentOf } from '../layout.ts';
import { nameOf } from '../names.ts';
import { idOf, type Ref } from '../registry.ts';
import { scrollerAround } from '../scroll.ts';
import { childrenOf, isInline, shownText, textOf } from '../visible.ts';
import { descendants, fieldsIn, focused, refOf, takesText } from './focus.ts';
import { replacementOf, type Option } from './native-select.ts';

const OPTION = '[role=option], [role^=menuitem], [role=treeitem]';
/** A dropdown's frame is at most this many elements above its field. */
const FRAME_LEVELS = 4;

export interface Dropdown {
  /** The texts in the closed control, such as its value or its tags. */
  shows: string[];
  /** The text in its field. That may be the choice, or only what was typed. */
  typed: string;
  /** The values of the hidden fields beside it. */
  stored: string[];
  options: (Option & { firstLine: string; highlighted: boolean; isMenuItem: boolean })[];
  /** Undefined if the control does not say. */
  expanded?: boolean;
  multiple: boolean;
  search?: Ref;
}

/** What was drawn before the dropdown was opened. What has been drawn since then belongs to the dropdown. */
let drawnBefore = new WeakSet<Element>();

function hasArea(element: Element): boolean {
  if (!element.checkVisibility({ visibilityProperty: true })) return false;
  const { width, height } = element.getBoundingClientRect();
  return width > 1 && height > 1;
}

const isNew = (element: Element): boolean => !drawnBefore.has(element) && hasArea(element);
const drawnText = (element: Element): string => textOf(element, (visibility) => visibility !== 'absent');

/** Returns the element that declares itself the dropdown, which may be inside or beside the one that was named. */
export function beginChoice(element: HTMLElement): Ref {
  drawnBefore = new WeakSet(descendants(document).filter(hasArea));
  const inner = descendants(element).filter((each) => each.matches('[role=combobox]'));
  const only = inner.length === 1 && !element.matches('[role=combobox]') ? inner[0] : undefined;
  return refOf(replacementOf(element) ?? only ?? element);
}

/** The innermost blocks under `root` that hold text. A highlighted part of a word does not split its block. */
function textBlocks(root: Element, except: Element[] = []): Element[] {
  const elements = [root, ...descendants(root)].filter((each) => !except.some((other) => other.contains(each)));
  const holders = elements.filter((each) =>
    childrenOf(each).some((child) => child.nodeType === 3 && (child as Text).data.trim()),
  );
  const blocks = holders.map((holder) => {
    let block = holder;
    while (block !== root && isInline(getLayout(block).display)) block = parentOf(block) ?? root;
    return block;
  });
  return [...new Set(blocks)];
}

function referredTo(owners: Element[], attributes: string[]): Element[] {
  const root = owners[0]!.getRootNode() as Document;
  const ids = owners.flatMap((each) => attributes.flatMap((key) => each.getAttribute(key)?.split(/\s+/) ?? []));
  return [...new Set(ids)].flatMap((id) => root.getElementById(id) ?? []);
}

function listsOf(control: Element): Element[] {
  const outer = control.parentElement?.closest('[role=combobox]') ?? control;
  return referredTo([control, ...fieldsIn(control), outer], ['aria-controls', 'aria-owns']);
}

/** A list may be inside the control's element, but it is drawn outside the control's box. */
function isOnFace(element: Element, frame: Element): boolean {
  const isInside = frame.contains(element) || element.getRootNode() !== frame.getRootNode();
  return isInside && overlaps(element.getBoundingClientRect(), frame.getBoundingClientRect());
}

function textsOnFace(frame: Element, control: Element): string[] {
  const captions = control.localName === 'input' ? [nameOf(control)] : [];
  // A hint under the field may name options that are not chosen.
  const hints = control.localName === 'input' ? referredTo([control], ['aria-describedby']) : [];
  const apart = [...listsOf(control), ...hints].filter((each) => !each.contains(control));
  return textBlocks(frame, apart)
    .filter((block) => isOnFace(block, frame) && !block.closest('legend'))
    .map((block) => shownText(block).replace(/^[×✕✖▾▼]\s*|\s*[×✕✖▾▼]$/g, ''))
    .filter((text) => /[\p{L}\p{N}]/u.test(text) && !captions.includes(text));
}

/** A field is often only the search box of a dropdown. The nearest element around it with text shows the choice. */
function frameOf(control: Element): Element {
  if (control.localName !== 'input') return control;
  let up = parentOf(control);
  for (let level = 0; up && level < FRAME_LEVELS && !up.matches('body, form, tr'); up = parentOf(up), level++) {
    const frame = up;
    const isOther = (each: Element): boolean => each !== control && hasArea(each) && isOnFace(each, frame);
    if (
      [...frame.querySelectorAll('[role=combobox], select, textarea, input')]
        .filter((each) => !each.contains(control) && each.ariaHidden !== 'true')
        .some(isOther)
    )
      break;
    if (textsOnFace(frame, control).length > 0) return frame;
  }
  return control;
}

function findOptions(control: Element): Element[] {
  const frame = frameOf(control);
  const isOffered = (each: Element): boolean => hasArea(each) && !(frame.contains(each) && isOnFace(each, frame));
  const lists = listsOf(control);
  const listed = [...new Set(lists.flatMap(descendants))].filter((each) => each.matches(OPTION));
  if (listed.some(hasArea)) return listed.filter(hasArea);
  // A virtual list may declare options of no size for screen readers, and draw plain elements beside them.
  const beside = listed.length > 0 && lists[0]!.checkVisibility() ? parentOf(lists[0]!) : null;
  if (beside) return textBlocks(beside).filter(isOffered);
  if (lists.some(hasArea))
    return lists
      .flatMap((list) => textBlocks(list))
      .filter((each) => isOffered(each) && !each.closest('[role=alert], [role=status]'));
  const declared = descendants(document).filter((each) => each.matches(OPTION) && isOffered(each));
  const own = declared.filter((each) => isNew(each) || control.contains(each));
  if (own.length > 0) return own;
  if (control.ariaExpanded === 'false') return [];
  if (control.ariaExpanded === 'true' && declared.length > 0 && lists.length === 0) return declared;
  return textBlocks(document.body).filter((each) => isNew(each) && isOffered(each));
}

function describeOption(element: Element, highlights: Element[]): Dropdown['options'][number] {
  const name = element.matches(OPTION) ? nameOf(element) : '';
  const label = drawnText(element) || name;
  const group = element.closest('[role=group]:is([aria-label], [aria-labelledby])');
  const marked = element.closest('[aria-selected], [aria-checked]');
  return {
    id: idOf(element),
    label,
    aliases: [name, group ? `${nameOf(group)} > ${label}` : ''].filter(Boolean),
    firstLine: textBlocks(element).map(drawnText).find(Boolean) ?? label,
    highlighted: highlights.some((each) => each.contains(element)),
    isMenuItem: element.matches('[role=menuitem]'),
    disabled: isDisabled(element),
    selected: (marked?.ariaChecked ?? marked?.ariaSelected) === 'true',
  };
}

function findSearch(control: Element): Element | undefined {
  const canType = (field: HTMLInputElement): boolean =>
    !field.readOnly && field.ariaReadOnly !== 'true' && field.inputMode !== 'none' && !isDisabled(field);
  const active = focused();
  const opened = [...(active && takesText(active) ? [active] : []), ...fieldsIn(document.body)].filter(isNew);
  return [...fieldsIn(control), ...opened].find(canType);
}

export function readDropdown(control: HTMLElement): Dropdown {
  const frame = frameOf(control);
  const options = findOptions(control);
  const search = findSearch(control);
  const highlights = referredTo([control, focused() ?? control], ['aria-activedescendant']);
  const hidden = [frame.previousElementSibling, frame.nextElementSibling, ...frame.children];
  return {
    shows: textsOnFace(frame, control),
    typed: fieldsIn(control)[0]?.value ?? '',
    stored: hidden.flatMap((each) => (each?.matches('input[type=hidden]') ? (each as HTMLInputElement).value : [])),
    options: options.map((each) => describeOption(each, highlights)).filter(({ label }) => label),
    expanded: control.ariaExpanded === null ? undefined : control.ariaExpanded === 'true',
    multiple: !!options[0]?.closest('[aria-multiselectable=true]'),
    search: search && refOf(search),
  };
}

/** Returns what a person would click. The field itself may have no size, or lie under the text of the choice. */
export function dropdownFace(control: HTMLElement): Ref {
  const frame = frameOf(control);
  if (isDisabled(control) || frame === control) return refOf(control);
  return refOf(hasArea(control) && !('refused' in aim(control, false)) ? control : frame);
}

/** Scrolls the list to its top, or on by one screen. Returns false if it did not move. */
export function scrollOptions(control: HTMLElement, toTop: boolean): boolean {
  const list = scrollerAround(parentOf(findOptions(control).at(-1) ?? document.documentElement), false, true);
  if (!list || list.contains(control)) return false;
  const before = list.scrollTop;
  list.scrollTo({ top: toTop ? 0 : before + list.clientHeight * 0.9, behavior: 'instant' });
  return list.scrollTop !== before;
}
