// In the page: from a durable target to the elements that fit it, and from an element to the words for it.
import type { DurableTarget } from '../../contract/target.ts';
import { escaped } from '../../values/reading.ts';
import { isDisabled } from './controls.ts';
import { parentOf } from './look.ts';
import { nameOf, roleOf } from './names.ts';
import { documentId, idOf } from './registry.ts';
import { childrenOf, fold, isShown, shownText, WITHOUT_TEXT } from './visible.ts';
import { Walk, type Named } from './walk.ts';

export interface Match {
  id: number;
  role: string;
  name: string;
  disabled: boolean;
}

export interface Matches {
  document: string;
  matches: Match[];
  /** Lower is a closer fit: only the closest of all frames count. */
  looseness: number;
  /** How many have the role and name, in any row. */
  named: number;
  /** When nothing fits: what there is. */
  others: { role: string; name: string }[];
  /** The ids of the frames that are shown. */
  frames: number[];
}

const ROW = 'tr, [role=row], li, [role=listitem], article';
const OTHERS = 500;

const wildcard = (text: string): string => text.split(/\*+/).map(escaped).join('.*');

/** Tests for a name, strictest first. */
function nameTests(wanted: string | undefined): ((name: string) => boolean)[] {
  if (wanted === undefined) return [() => true];
  const text = fold(wanted).trim().normalize();
  return [
    (name) => name.normalize() === text,
    ...['', 'i'].map((flags) => {
      const pattern = new RegExp(`^${wildcard(text)}$`, flags);
      return (name: string) => pattern.test(name.normalize());
    }),
  ];
}

function* elementsUnder(node: Node): Generator<Element> {
  for (const child of childrenOf(node)) {
    if (child.nodeType !== 1 || WITHOUT_TEXT.has((child as Element).localName)) continue;
    yield child as Element;
    yield* elementsUnder(child);
  }
}

/** Elements that are not controls. With no role to go by, the innermost that show the text. */
function plainElements({ role, name }: DurableTarget, fits: (name: string) => boolean): Named[] {
  const hint =
    (name ?? '')
      .toLowerCase()
      .split(/[\s*]+/)
      .find(Boolean) ?? '';
  const found = [...elementsUnder(document)]
    .filter((element) => (role ? roleOf(element) === role : element.textContent.toLowerCase().includes(hint)))
    .filter((element) => role || element.textContent.length < 20 * (name ?? '').length + 2000)
    .map((element) => ({ element, role: roleOf(element) || 'text', name: role ? nameOf(element) : shownText(element) }))
    .filter((each) => fits(each.name) && isShown(each.element));
  return role ? found : found.filter(({ element }, at) => !element.contains(found[at + 1]?.element ?? null));
}

function hasTwin(element: Element): boolean {
  const siblings = [element.previousElementSibling, element.nextElementSibling];
  return siblings.some((each) => each?.localName === element.localName && each.className === element.className);
}

/** For each element, the row, list item or card that is its own. */
function rowsOf(elements: Element[]): Element[] {
  const holds = new Map<Element, number>();
  for (const element of elements)
    for (let up = parentOf(element); up; up = parentOf(up)) holds.set(up, (holds.get(up) ?? 0) + 1);
  return elements.map((element) => {
    const row = element.closest('tr, [role=row]');
    if (row && (holds.get(row) ?? 0) <= 3) return row;
    let own = element;
    for (let up = parentOf(own); up && holds.get(up) === 1; up = parentOf(up)) {
      own = up;
      const whole = own.matches(ROW) || (elements.length === 1 && hasTwin(own));
      if (whole && piecesOf(own, 'a[href], button').length > 0) break;
    }
    return own;
  });
}

/** The separate texts in a row, such as its cells. */
function piecesOf(row: Element, except?: string): string[] {
  return [row, ...elementsUnder(row)]
    .filter((element) => childrenOf(element).some((child) => child.nodeType === 3 && (child as Text).data.trim()))
    .filter((element) => !except || !element.closest(except))
    .map(shownText)
    .filter(Boolean);
}

/** A whole cell beats a mention, and INV-1 is never found in INV-10. */
function inRow(candidates: Named[], text: string): Named[] {
  const wanted = fold(text).trim();
  const pattern = new RegExp(`(?<![\\p{L}\\p{N}])${wildcard(wanted)}(?![-_./]?[\\p{L}\\p{N}])`, 'iu');
  const rows = rowsOf(candidates.map(({ element }) => element));
  const hits = candidates.flatMap((named, at) =>
    pattern.test(shownText(rows[at]!)) ? [{ named, row: rows[at]! }] : [],
  );
  const whole = hits.filter(({ row }) => piecesOf(row).includes(wanted));
  return (whole.length > 0 ? whole : hits).map(({ named }) => named);
}

export function find(target: DurableTarget, anyElement: boolean, hiddenText: boolean): Matches {
  const { controls } = new Walk(hiddenText);
  const ofRole = controls.filter(({ role }) => (target.role ? role === target.role : role !== 'iframe'));
  const tests = nameTests(target.name);
  const searches = [
    ...tests.map((fits) => () => ofRole.filter(({ name }) => fits(name))),
    ...(anyElement ? tests.map((fits) => () => plainElements(target, fits)) : []),
  ];
  let named: Named[] = [];
  const looseness = searches.findIndex((search) => (named = search()).length > 0);
  const fitting = target.row === undefined ? named : inRow(named, target.row);
  // What lies behind a modal cannot be meant while the modal has a match.
  const inModal = fitting.filter(({ element }) => element.closest(':modal, [aria-modal=true]'));
  const matches = inModal.length > 0 ? inModal : fitting;
  return {
    document: documentId,
    matches: matches.map(({ element, role, name }) => ({
      id: idOf(element),
      role,
      name,
      disabled: isDisabled(element),
    })),
    looseness,
    named: named.length,
    others:
      matches.length > 0
        ? []
        : (controls.length > OTHERS && ofRole.length > 0 ? ofRole : controls)
            .slice(0, OTHERS)
            .map(({ role, name }) => ({ role, name })),
    frames: controls.filter(({ role }) => role === 'iframe').map(({ element }) => idOf(element)),
  };
}

/** The element's role and name as they are now, and a text that tells its row from the others. */
export function inspect(
  element: Element,
  hiddenText: boolean,
): { role: string; name: string; row?: string } | undefined {
  const { controls } = new Walk(hiddenText);
  const self = controls.find((each) => each.element === element);
  if (!self) return undefined;
  const twins = controls.filter(({ role, name }) => role === self.role && name === self.name);
  const rows = twins.length > 1 ? rowsOf(twins.map((each) => each.element)) : [];
  const row = rows[twins.indexOf(self)];
  const pieces = row ? piecesOf(row).filter((text) => text !== self.name && text.length <= 80) : [];
  // A bare number is usually the row's position, which is what a row's words are meant to outlast.
  const ranked = [...pieces.filter((text) => !/^\d{1,3}\.?$/.test(text)), ...pieces].slice(0, 6);
  const unique = ranked.find(
    (text) =>
      inRow(twins, text)
        .map((each) => each === self)
        .join() === 'true',
  );
  return { role: self.role, name: self.name, row: unique };
}
