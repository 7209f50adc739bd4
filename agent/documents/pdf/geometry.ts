// Points, matrices and filled areas.

export type Point = [x: number, y: number];
export type Matrix = [number, number, number, number, number, number];

export const IDENTITY: Matrix = [1, 0, 0, 1, 0, 0];

export function apply([a, b, c, d, e, f]: Matrix, x: number, y: number): Point {
  return [a * x + c * y + e, b * x + d * y + f];
}

/** Returns the matrix that applies `inner` and then `outer`. */
export function multiply(outer: Matrix, [a, b, c, d, e, f]: Matrix): Matrix {
  const linear: Matrix = [outer[0], outer[1], outer[2], outer[3], 0, 0];
  return [...apply(linear, a, b), ...apply(linear, c, d), ...apply(outer, e, f)];
}

export function invert([a, b, c, d, e, f]: Matrix): Matrix {
  const scale = a * d - b * c;
  return [d / scale, -b / scale, -c / scale, a / scale, (c * f - d * e) / scale, (b * e - a * f) / scale];
}

export interface Area {
  outlines: Point[][];
  evenOdd: boolean;
  left: number;
  top: number;
  right: number;
  bottom: number;
}

export function areaOf(outlines: Point[][], evenOdd = false): Area {
  const area = { outlines, evenOdd, left: Infinity, top: Infinity, right: -Infinity, bottom: -Infinity };
  for (const [x, y] of outlines.flat()) {
    area.left = Math.min(area.left, x);
    area.right = Math.max(area.right, x);
    area.top = Math.min(area.top, y);
    area.bottom = Math.max(area.bottom, y);
  }
  return area;
}

export function rectangle(matrix: Matrix, [x0 = 0, y0 = 0, x1 = 1, y1 = 1]: Iterable<number> = []): Area {
  return areaOf([[apply(matrix, x0, y0), apply(matrix, x1, y0), apply(matrix, x1, y1), apply(matrix, x0, y1)]]);
}

export function contains(area: Area, [x, y]: Point): boolean {
  if (x < area.left || x > area.right || y < area.top || y > area.bottom) return false;
  let winding = 0;
  for (const outline of area.outlines)
    for (const [index, [x1, y1]] of outline.entries()) {
      const [x0, y0] = outline.at(index - 1)!;
      if (y0 <= y !== y1 <= y && x < x0 + ((y - y0) * (x1 - x0)) / (y1 - y0)) winding += y1 > y0 ? 1 : -1;
    }
  return area.evenOdd ? winding % 2 !== 0 : winding !== 0;
}

/** Returns the area that a pen of this width covers. */
export function strokeOf(outlines: Point[][], width: number): Area {
  const strips = outlines.flatMap((outline) =>
    outline.slice(1).map(([x1, y1], index): Point[] => {
      const [x0, y0] = outline[index]!;
      const scale = width / 2 / (Math.hypot(x1 - x0, y1 - y0) || 1);
      const [dx, dy] = [(y0 - y1) * scale, (x1 - x0) * scale];
      return [
        [x0 + dx, y0 + dy],
        [x1 + dx, y1 + dy],
        [x1 - dx, y1 - dy],
        [x0 - dx, y0 - dy],
      ];
    }),
  );
  return areaOf(strips);
}

const MOVE = 0;
const CLOSE = 4;
/** How many points follow each of PDF.js's path commands: move, line, cubic curve, quadratic curve and close. */
const POINT_COUNTS = [1, 1, 3, 2, 0];

/** Reads a path of PDF.js. A curve is taken to run through its control points, which is near enough here. */
export function outlinesOf(path: ArrayLike<number>, matrix: Matrix): Point[][] {
  const outlines: Point[][] = [];
  for (let at = 0; at < path.length;) {
    const command = path[at++]!;
    if (command === MOVE) outlines.push([]);
    const outline = outlines.at(-1) ?? [];
    if (command === CLOSE && outline[0]) outline.push(outline[0]);
    for (let left = POINT_COUNTS[command] ?? 0; left > 0; left--) outline.push(apply(matrix, path[at++]!, path[at++]!));
  }
  return outlines;
}
