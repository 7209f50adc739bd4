// The header of a wide table, which a script moves along with a body that scrolls sideways.
import { textOf } from '../../page/visible.ts';
import { ancestorsOf } from './text-map.ts';

const isWide = ({ scrollWidth, clientWidth }: Element): boolean => clientWidth > 100 && scrollWidth > clientWidth + 1;

/** The text of a header cell that is cut off now, and comes into sight when the body is scrolled. */
export function scrolledAwayText(cell: Element): string {
  if (!cell.textContent.trim() || !cell.matches('th, [role=columnheader]')) return '';
  const strip = ancestorsOf(cell)
    .slice(1, 8)
    .find((each) => isWide(each) && getComputedStyle(each).overflowX === 'hidden');
  if (!strip) return '';
  const [own, seen] = [cell.getBoundingClientRect(), strip.getBoundingClientRect()];
  if (own.left >= seen.left && own.right <= seen.right) return '';
  const near = ancestorsOf(strip)
    .slice(0, 2)
    .flatMap((each) => each.nextElementSibling ?? []);
  const scrollsAlong = (body: Element): boolean =>
    Math.abs(body.scrollWidth - strip.scrollWidth) < 40 &&
    isWide(body) &&
    /auto|scroll/.test(getComputedStyle(body).overflowX);
  if (!near.flatMap((each) => [each, ...each.querySelectorAll(':scope > *, :scope > * > *')]).some(scrollsAlong))
    return '';
  // What is only for screen readers stays unread.
  const isInside = (part: Element): boolean => {
    const { left, width, height } = part.getBoundingClientRect();
    return width > 2 && height > 2 && left >= own.left - 1 && left < own.right;
  };
  return textOf(
    cell,
    (sight) => sight === 'shown' || sight === 'clipped',
    (part) => (isInside(part) ? undefined : ''),
  );
}
