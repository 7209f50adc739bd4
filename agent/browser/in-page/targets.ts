// Runs in the page. Finds the elements that match a durable target, and works out the target for an element.
import type { DurableTarget } from '../../contract/target.ts';
import { escapeStars, fitsPattern } from '../../documents/patterns.ts';
import { escapeRegExp } from '../../values/text.ts';
import { wildcardSource } from '../../values/wildcard.ts';
import { fieldBehind, isDisabled } from './controls.ts';
import { getLayout, parentOf } from './layout.ts';
import { labelsOf, nameOf, readName, roleOf, spokenText } from './names.ts';
import { documentId, idOf, resolveRef, type Ref } from './registry.ts';
import { THING_ROLES } from './sight/things.ts';
import { childrenOf, collapseSpace, gapAround, isShown, shownText, textOf, WITHOUT_TEXT } from './visible.ts';
import { Walk, type NamedElement } from './walk.ts';
import { controlsBehindFaces } from './widgets/face.ts';
import { withoutReplaced } from './widgets/native-select.ts';

export interface RoleAndName {
  role: string;
  name: string;
}

export type Match = RoleAndName & { id: number; disabled: boolean };

export interface Matches {
  document: string;
  matches: Match[];
  /** How loosely the name matched, from 0 for exactly. Of all frames, only those with the lowest value count. */
  looseness: number;
  /** How many elements have the role and the name, in any row. */
  namedCount: number;
  /** If the target's `row` is only a part of a cell, this is the text that would match whole. */
  wholeRow?: string;
  /** If nothing matches, these are the page's controls, for the error message. */
  others: RoleAndName[];
  /** If only the target's `row` fails to match, these are the cells of the rows that have such a control. */
  otherRows: string[];
  /** The ids of the frames that are shown. */
  frames: number[];
}

type Candidate = NamedElement & { row: Element; rowText: string };

const ROW = 'tr, [role=row], li, [role=listitem], article';
const CELL = 'td, th, [role=cell], [role=gridcell], [role=rowheader]';
const MOST_OTHERS = 500;
const MOST_OTHER_ROWS = 200;
/** This character stands between two texts that are not part of one another. */
const BREAK = '\ufffc';

/** Returns the tests for a name, from the strictest to the loosest: exact, with wildcards, and in any case. */
function nameTests(wanted: string | undefined): ((name: string) => boolean)[] {
  if (wanted === undefined) return [() => true];
  const pattern = collapseSpace(wanted).trim().normalize();
  return [
    (name) => name.normalize() === pattern,
    (name) => fitsPattern(pattern, name.normalize()),
    (name) => fitsPattern(pattern.toLowerCase(), name.normalize().toLowerCase()),
  ];
}

function* elementsUnder(node: Node): Generator<Element> {
  for (const child of childrenOf(node)) {
    if (child.nodeType !== 1 || WITHOUT_TEXT.has((child as Element).localName)) continue;
    yield child as Element;
    yield* elementsUnder(child);
  }
}

/** Searches all elements, not only controls. A target without a role matches the innermost that shows its text. */
function plainElements({ role, name = '' }: DurableTarget, fits: (name: string) => boolean): NamedElement[] {
  // Working out an element's visible text is slow, so most elements are first ruled out by their raw text.
  const firstWord = /[^\s*\\]+/.exec(name.toLowerCase())?.[0] ?? '';
  const mayFit = (text: string): boolean =>
    text.length < 20 * name.length + 2000 && text.toLowerCase().includes(firstWord);
  const found = [...elementsUnder(document)]
    .filter((element) => (role ? roleOf(element) === role : mayFit(element.textContent)))
    .map((element) => ({ element, role: roleOf(element) || 'text', name: role ? nameOf(element) : shownText(element) }))
    .filter((each) => fits(each.name) && isShown(each.element));
  return role ? found : found.filter(({ element }, at) => !element.contains(found[at + 1]?.element ?? null));
}

function hasSimilarSibling(element: Element): boolean {
  const siblings = [element.previousElementSibling, element.nextElementSibling];
  return siblings.some((each) => each?.localName === element.localName && each.className === element.className);
}

/** Finds each element's row, list item or card. Outside a table, that is an ancestor that holds none of the others. */
function enclosingRows(elements: Element[]): Element[] {
  const countInside = new Map<Element, number>();
  for (const element of elements)
    for (let up = parentOf(element); up; up = parentOf(up)) countInside.set(up, (countInside.get(up) ?? 0) + 1);
  return elements.map((element) => {
    const row = element.closest('tr, [role=row]');
    if (row && (countInside.get(row) ?? 0) <= 3) return row;
    let own = element;
    for (let up = parentOf(own); up && countInside.get(up) === 1; up = parentOf(up)) {
      own = up;
      const looksLikeRow = own.matches(ROW) || (elements.length === 1 && hasSimilarSibling(own));
      if (looksLikeRow && textsIn(own, 'a[href], button').length > 0) break;
    }
    return own;
  });
}

function hasOwnWords(element: Element): boolean {
  return childrenOf(element).some((child) => child.nodeType === 3 && (child as Text).data.trim());
}

/** The text of each element in a row that has words of its own. */
function textsIn(row: Element, except?: string): string[] {
  return [row, ...elementsUnder(row)]
    .filter(hasOwnWords)
    .filter((element) => !except || !element.closest(except))
    .map(shownText)
    .filter(Boolean);
}

/** Whether an element's text is separate from the words around it. Bold or highlighted words are not. */
function standsApart(element: Element, control: Element): boolean {
  if (gapAround(getLayout(element)) || element.matches(`button, ${CELL}`)) return true;
  const parent = parentOf(element);
  if (!parent?.contains(control)) return false;
  return element.matches('a') || element.contains(control) || !hasOwnWords(parent);
}

/** The whole texts in a control's row: each cell, each block within a cell, and last the row itself. */
function cellsIn(row: Element, control: Element): string[] {
  const inner: string[] = [];
  function takeOut(element: Element): string | undefined {
    if (!standsApart(element, control)) return undefined;
    inner.push(...cellsIn(element, control));
    return BREAK;
  }
  const own = textOf(row, (visibility) => visibility === 'shown', takeOut).split(BREAK);
  const texts = [...own.map((text) => text.trim()), ...inner, shownText(row)];
  return [...new Set(texts)].filter(Boolean);
}

function withRows(candidates: NamedElement[]): Candidate[] {
  const rows = enclosingRows(candidates.map(({ element }) => element));
  return candidates.map((named, at) => ({ ...named, row: rows[at]!, rowText: shownText(rows[at]!) }));
}

/** Keeps the candidates whose row has a cell that the text matches whole. */
function withCell(candidates: Candidate[], text: string): Candidate[] {
  // Dividing a row into cells is slow, so most rows are first ruled out by their text.
  const part = `*${collapseSpace(text).trim().normalize().toLowerCase()}*`;
  const likely = candidates.filter(({ rowText }) => fitsPattern(part, rowText.normalize().toLowerCase()));
  const cells = likely.map(({ row, element }) => cellsIn(row, element));
  const byTest = nameTests(text).map((fits) => likely.filter((_, at) => cells[at]!.some(fits)));
  return byTest.find((found) => found.length > 0) ?? [];
}

/** Keeps the candidates whose row mentions the text. It also returns the text that would match those rows whole. */
function withMention(candidates: Candidate[], text: string): { found: Candidate[]; whole: string } {
  const wanted = collapseSpace(text).trim();
  // The text must start and end at the edge of a word, so that INV-1 is not found in INV-10 or INV-1-B.
  const source = wildcardSource(wanted, escapeRegExp);
  const pattern = new RegExp(`(?<![\\p{L}\\p{N}])${source}(?![-_./]?[\\p{L}\\p{N}])`, 'iu');
  const hits = candidates.filter(({ rowText }) => pattern.test(rowText));
  const alone = hits.filter(({ row }) => textsIn(row).includes(wanted));
  const found = alone.length > 0 ? alone : hits;
  const cells = found.map(({ row, element }) => cellsIn(row, element).find((cell) => pattern.test(cell)));
  const [cell, ...others] = new Set(cells);
  return { found, whole: cell !== undefined && others.length === 0 ? escapeStars(cell) : `*${wanted}*` };
}

function inRow(named: NamedElement[], text: string, exact: boolean): { fitting: NamedElement[]; wholeRow?: string } {
  const candidates = withRows(named);
  const whole = withCell(candidates, text);
  if (exact && whole.length > 0) return { fitting: whole };
  const { found, whole: wholeRow } = withMention(candidates, text);
  const isSame = found.length === whole.length && found.every((each, at) => each === whole[at]);
  if (isSame || found.length === 0) return { fitting: whole };
  return { fitting: exact ? [] : found, wholeRow };
}

function cellsBeside(named: NamedElement[]): string[] {
  const candidates = withRows(named).slice(0, MOST_OTHER_ROWS);
  return candidates.flatMap(({ row, element, name }) =>
    cellsIn(row, element).filter((text) => text !== name && text.length <= 80),
  );
}

/** The selected elements that a person can see. A field that is not drawn is replaced by the label that stands for it. */
function selectedElements(refs: Ref[], controls: NamedElement[], hiddenText: boolean): NamedElement[] {
  const byElement = new Map(controls.map((control) => [control.element, control]));
  for (const control of controls) byElement.set(fieldBehind(control.element) ?? control.element, control);
  const found = refs
    .flatMap((ref) => resolveRef(ref) ?? [])
    .flatMap((element) => {
      const control = byElement.get(element);
      if (control || !isShown(element)) return control ?? [];
      return { element, role: roleOf(element) || 'element', ...readName(element, hiddenText) };
    });
  return [...new Set(found)];
}

function withLabel(candidates: NamedElement[], label: string | undefined): NamedElement[] {
  if (label === undefined) return candidates;
  const labels = candidates.map(({ element }) => labelsOf(fieldBehind(element) ?? element));
  const byTest = nameTests(label).map((fits) => candidates.filter((_, at) => labels[at]!.some(fits)));
  return byTest.find((found) => found.length > 0) ?? [];
}

interface FindOptions {
  anyElement: boolean;
  hiddenText: boolean;
  /** The target's `row` must match a whole cell. A name always matches whole. */
  exact: boolean;
  /** The elements that the target's `testId` and `css` select, if it has either. */
  selected?: Ref[];
}

export function find(given: DurableTarget, { anyElement, hiddenText, exact, selected }: FindOptions): Matches {
  const byText = given.role === 'text';
  const target = byText ? { ...given, role: undefined } : given;
  const { controls } = new Walk(hiddenText);
  const pool = selected ? selectedElements(selected, controls, hiddenText) : controls;
  const hasRole = ({ role }: NamedElement): boolean => (target.role ? role === target.role : role !== 'iframe');
  const listed = withLabel(pool.filter(hasRole), target.label);
  // A thing such as a shape is found by its role, or else as plain text is. So it never rivals a control of the same name.
  const ofRole = target.role || selected ? listed : listed.filter(({ role }) => !THING_ROLES.has(role));
  const mayBeText = (anyElement || byText) && !selected && target.label === undefined;
  const tests = nameTests(target.name);
  // A target may also give the name that a screen reader speaks, which includes text that is not shown.
  const spokenNames = new Map<Element, string>();
  function spokenName({ element }: NamedElement): string {
    if (!spokenNames.has(element)) spokenNames.set(element, nameOf(element, spokenText));
    return spokenNames.get(element)!;
  }
  function withName(fits: (name: string) => boolean): NamedElement[] {
    const shown = ofRole.filter(({ name }) => fits(name));
    const spoken = exact || shown.length < 2 ? [] : shown.filter((each) => fits(spokenName(each)));
    return spoken.length > 0 ? spoken : shown;
  }
  const behindFaces = () => withLabel(controlsBehindFaces(hiddenText).filter(hasRole), target.label);
  const searches = [
    ...tests.map((fits) => () => withName(fits)),
    ...tests.map((fits) => () => ofRole.filter((each) => fits(spokenName(each)))),
    ...(mayBeText ? tests.map((fits) => () => plainElements(target, fits)) : []),
    ...tests.map((fits) => () => (target.role ? listed : []).filter(({ alias }) => alias && fits(alias))),
    ...(selected ? [] : tests).map((fits) => () => behindFaces().filter(({ name }) => fits(name))),
  ];
  let named: NamedElement[] = [];
  const looseness = searches.findIndex((search) => (named = search()).length > 0);
  const { fitting, wholeRow } = target.row === undefined ? { fitting: named } : inRow(named, target.row, exact);
  // If an open modal has a match, matches behind the modal do not count.
  const inModal = fitting.filter(({ element }) => element.closest(':modal, [aria-modal=true]'));
  const reachable = inModal.length > 0 ? inModal : fitting;
  const matches = target.nth === undefined ? withoutReplaced(reachable) : reachable;
  const others = controls.length > MOST_OTHERS && ofRole.length > 0 ? ofRole : controls;
  return {
    document: documentId,
    matches: matches.map(({ element, role, name }) => ({
      id: idOf(element),
      role,
      name,
      disabled: isDisabled(element),
    })),
    looseness,
    namedCount: named.length,
    wholeRow,
    others: matches.length > 0 ? [] : others.slice(0, MOST_OTHERS).map(({ role, name }) => ({ role, name })),
    otherRows: matches.length > 0 ? [] : cellsBeside(named),
    frames: controls.filter(({ role }) => role === 'iframe').map(({ element }) => idOf(element)),
  };
}

/** Returns the element's current role and name. If other controls share them, it adds a text that identifies its row. */
export function inspect(element: Element, hiddenText: boolean): (RoleAndName & { row?: string }) | undefined {
  const { controls } = new Walk(hiddenText);
  const self = controls.find((each) => each.element === element);
  if (!self) return undefined;
  const nameFor = ({ name, alias }: NamedElement): string => alias || name;
  const alike = controls.filter((each) => each.role === self.role && nameFor(each) === nameFor(self));
  const candidates = alike.length > 1 ? withRows(alike) : [];
  const row = candidates[alike.indexOf(self)]?.row;
  const texts = row ? cellsIn(row, element).filter((text) => text !== self.name && text.length <= 80) : [];
  // A short number is usually the row's position, which changes when rows are reordered. Other texts are tried first.
  const ranked = [...texts.filter((text) => !/^\d{1,3}\.?$/.test(text)), ...texts].slice(0, 6);
  const unique = ranked.find((text) => {
    const matches = withCell(candidates, escapeStars(text));
    return matches.length === 1 && matches[0]?.element === element;
  });
  return { role: self.role, name: nameFor(self), row: unique };
}
