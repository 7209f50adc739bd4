// Recognises a grid that draws its pinned columns as a second grid, which lies over the first.

const GRIDS = '[role=table], [role=grid], [role=treegrid]';

function liesOver(part: Element, grid: Element): boolean {
  const [inner, outer] = [part.getBoundingClientRect(), grid.getBoundingClientRect()];
  const isWithin = inner.left >= outer.left - 2 && inner.right <= outer.right + 2;
  return (
    isWithin &&
    Math.abs(inner.top - outer.top) < 2 &&
    inner.height > 0 &&
    inner.width > 0 &&
    inner.width < outer.width - 2
  );
}

const gridsBeside = (grid: Element): Element[] =>
  grid.matches(GRIDS) ? [...(grid.parentElement?.children ?? [])].filter((each) => each.matches(GRIDS)) : [];

export const pinnedParts = (grid: Element): Element[] => gridsBeside(grid).filter((each) => liesOver(each, grid));

export const isPinnedPart = (grid: Element): boolean => gridsBeside(grid).some((each) => liesOver(grid, each));

/** A row's parts have the same place among their own rows, even while one grid has yet to follow the other's scrolling. */
export function placeOf(row: Element): string {
  const top = row.getBoundingClientRect().top - (row.parentElement?.getBoundingClientRect().top ?? 0);
  return `${row.querySelector('[role=columnheader]') ? 'header' : 'body'} ${Math.round(top)}`;
}
