// Tells whether the first row of a table made of plain elements is its header.
import { textOf, type Shown } from '../messages.ts';
import type { Listing } from './listing.ts';

type Row = Listing['rows'][number];

const HEADER = /(\b|_)(t?head(er|ings?)?|hdr)(\b|_)/i;
/** These may as well name something else. */
const HEADER_LIKE = /(\b|_)(th|top|titles?|labels?|legend|captions?|cols|columns)(\b|_)/i;
/** Classes that set one row of data apart. */
const STATE = /active|selected|current|first|featured|pinned|sticky|highlight|unread|new|open|odd|even/i;

const hasFigure = ({ cells }: { cells: Shown[] }): boolean => cells.some((cell) => /\d/.test(textOf(cell)));
const hasLink = ({ cells }: Row): boolean => cells.some((cell) => typeof cell !== 'string');
const letters = (text = ''): string => text.toLowerCase().replace(/[^\p{L}]/gu, '');

function isSetApart(first: Row, second: Row): boolean {
  const [mine, theirs] = [first, second].map(({ element }) => getComputedStyle(element.lastElementChild ?? element));
  return Number(mine?.fontWeight) > Number(theirs?.fontWeight) || mine?.textTransform !== theirs?.textTransform;
}

export function headerIn([first, ...others]: Row[], keys: string[]): 'certain' | 'likely' | undefined {
  if (!first || first.cells.length < 2) return undefined;
  // Each of several lists may have the same header.
  const wording = ({ cells }: Row): string => cells.map(textOf).join('\n');
  const rest = others.slice(0, 200).filter((row) => wording(row) !== wording(first));
  const [second] = rest;
  if (!second) return undefined;
  const own = [...first.element.classList].filter(
    (name) => !rest.some(({ element }) => element.classList.contains(name)),
  );
  const named = own.some((name) => HEADER.test(name));
  // Years and quarters head columns too, and a header may link to another order.
  if (hasFigure(first) || hasLink(first)) return named ? (hasFigure(first) ? 'likely' : 'certain') : undefined;
  const namesColumn = (cell: Shown, at: number): boolean => !!cell && letters(textOf(cell)) === letters(keys[at]);
  if (named || first.cells.every(namesColumn)) return 'certain';

  const classed = rest.length > 1 && own.length > 0 && !own.some((name) => STATE.test(name));
  const uniform = rest.every(({ element }) => element.className === second.element.className);
  const lacks = [...second.element.classList].some((name) => !first.element.classList.contains(name));
  const styled = own.some((name) => /head|bold/i.test(name)) || isSetApart(first, second);
  if (rest.every(hasFigure))
    return styled || (classed && uniform) ? 'certain' : first.cells.every(Boolean) ? 'likely' : undefined;
  const hinted = styled || first.cells.some(namesColumn) || own.some((name) => HEADER_LIKE.test(name));
  if (classed && uniform && lacks && hinted) return 'certain';
  return styled || (classed && uniform) ? 'likely' : undefined;
}
