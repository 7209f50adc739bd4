// In the page: the header of a wide table, which a script moves along with a body that scrolls sideways.

const isWide = ({ scrollWidth, clientWidth }: Element): boolean => clientWidth > 100 && scrollWidth > clientWidth + 1;

/** What this box cuts off comes into sight when the box after it is scrolled. */
export function followsBody(strip: Element): boolean {
  if (!isWide(strip) || !strip.querySelector('th, [role=columnheader]')) return false;
  const scrollsAlong = (body: Element): boolean =>
    Math.abs(body.scrollWidth - strip.scrollWidth) < 40 &&
    isWide(body) &&
    /auto|scroll/.test(getComputedStyle(body).overflowX);
  return [strip, strip.parentElement]
    .flatMap((each) => each?.nextElementSibling ?? [])
    .flatMap((each) => [each, ...each.querySelectorAll(':scope > *, :scope > * > *')])
    .some(scrollsAlong);
}
