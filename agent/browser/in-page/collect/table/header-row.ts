// Tells whether the first row of a table made of plain elements is its header.
import { cellText, type ShownValue } from '../../../../extract/messages.ts';
import type { ListRow } from '../row-list.ts';

const HEADER = /(\b|_)(t?head(er|ings?)?|hdr)(\b|_)/i;
/** Class names that hint at a header, but are also used for other things. */
const HEADER_LIKE = /(\b|_)(th|top|titles?|labels?|legend|captions?|cols|columns)(\b|_)/i;
/** Class names that mark one row of data as special, and so do not suggest a header. */
const STATE = /active|selected|current|first|featured|pinned|sticky|highlight|unread|new|open|odd|even/i;

const hasFigure = ({ cells }: ListRow): boolean => cells.some((cell) => /\d/.test(cellText(cell)));
const hasLink = ({ cells }: ListRow): boolean => cells.some((cell) => typeof cell !== 'string');
const lettersOnly = (text = ''): string => text.toLowerCase().replace(/[^\p{L}]/gu, '');

function isStyledDifferently(first: ListRow, second: ListRow): boolean {
  const [mine, theirs] = [first, second].map(({ element }) => getComputedStyle(element.lastElementChild ?? element));
  return Number(mine?.fontWeight) > Number(theirs?.fontWeight) || mine?.textTransform !== theirs?.textTransform;
}

export function detectHeaderRow([first, ...others]: ListRow[], keys: string[]): 'certain' | 'likely' | undefined {
  if (!first || first.cells.length < 2) return undefined;
  // Several lists may repeat the same header, so copies of the first row are left out of the comparison.
  const rowText = ({ cells }: ListRow): string => cells.map(cellText).join('\n');
  const rest = others.slice(0, 200).filter((row) => rowText(row) !== rowText(first));
  const [second] = rest;
  if (!second) return undefined;
  const ownClasses = [...first.element.classList].filter(
    (name) => !rest.some(({ element }) => element.classList.contains(name)),
  );
  const hasHeaderClass = ownClasses.some((name) => HEADER.test(name));
  // Figures and links suggest data, but a header may hold years or sort links. A header class decides.
  if (hasFigure(first)) return hasHeaderClass ? 'likely' : undefined;
  if (hasLink(first)) return hasHeaderClass ? 'certain' : undefined;
  const namesColumn = (cell: ShownValue, at: number): boolean =>
    !!cell && lettersOnly(cellText(cell)) === lettersOnly(keys[at]);
  if (hasHeaderClass || first.cells.every(namesColumn)) return 'certain';

  const hasOwnClass = rest.length > 1 && ownClasses.length > 0 && !ownClasses.some((name) => STATE.test(name));
  const uniform = rest.every(({ element }) => element.className === second.element.className);
  const lacksRowClass = [...second.element.classList].some((name) => !first.element.classList.contains(name));
  const styled = ownClasses.some((name) => /head|bold/i.test(name)) || isStyledDifferently(first, second);
  const standsOut = styled || (hasOwnClass && uniform);
  if (rest.every(hasFigure)) {
    if (standsOut) return 'certain';
    return first.cells.every(Boolean) ? 'likely' : undefined;
  }
  const hinted = styled || first.cells.some(namesColumn) || ownClasses.some((name) => HEADER_LIKE.test(name));
  if (hasOwnClass && uniform && lacksRowClass && hinted) return 'certain';
  return standsOut ? 'likely' : undefined;
}
