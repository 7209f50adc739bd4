// Decides whether a person could see a character, by mixing the paint under it and over it.
import type { Colour, Glyph, Paint, Shape } from './drawing.ts';
import { apply, contains, type Point } from './geometry.ts';

/** Text can be seen if some colour channel (0 to 255) differs from its surroundings by this much, as on a page. */
const MIN_DIFFERENCE = 14;
const MIN_SIZE = 3;
const MIN_WIDTH = 1;
/** A character is tested at these heights, in ems, so that a thin line through it does not hide it. */
const HEIGHTS = [0.35, 0.15, 0.55];
const BAND_HEIGHT = 16;
const PAPER = [255, 255, 255];

const reaches = ({ clips }: Paint, point: Point): boolean => clips.every((clip) => contains(clip, point));

function mix(under: number[], colour: Colour, { tints }: Paint): number[] {
  const alpha = colour[3];
  if (alpha === 0) return under;
  return under.map((value, at) => {
    const over = tints ? (value * colour[at]!) / 255 : colour[at]!;
    return alpha === 1 ? over : value + (over - value) * alpha;
  });
}

function standsOut(glyph: Glyph, colour: Colour, point: Point, shapes: Shape[]): boolean {
  const here = shapes.filter((shape) => contains(shape.area, point) && reaches(shape, point));
  let ground = PAPER;
  for (const shape of here) if (shape.order < glyph.order) ground = mix(ground, shape.colourAt(point), shape);
  const ink = mix(ground, colour, glyph);
  // An unknown colour, such as a gradient's, is taken to contrast with any other.
  const differences = ink.map((value, at) => Math.abs(value - ground[at]!));
  let contrast = differences.some(Number.isNaN) ? 255 * colour[3] : Math.max(...differences);
  for (const shape of here) {
    if (shape.order < glyph.order) continue;
    const [red, green, blue, alpha] = shape.colourAt(point);
    const letThrough = shape.tints ? Math.max(red, green, blue) / 255 || 0 : 0;
    contrast *= 1 - alpha * (1 - letThrough);
  }
  return contrast >= MIN_DIFFERENCE;
}

export function visibilityTest(shapes: Shape[]): (glyph: Glyph) => boolean {
  const bands = new Map<number, Shape[]>();
  function shapesNear([, y]: Point): Shape[] {
    const top = Math.floor(y / BAND_HEIGHT) * BAND_HEIGHT;
    const near = bands.get(top) ?? shapes.filter(({ area }) => area.bottom >= top && area.top <= top + BAND_HEIGHT);
    bands.set(top, near);
    return near;
  }
  return (glyph) => {
    const [a, b, c, d] = glyph.matrix;
    const emWidth = Math.hypot(a, b);
    if (emWidth < MIN_WIDTH || Math.abs(a * d - b * c) / emWidth < MIN_SIZE) return false;
    return HEIGHTS.some((height) => {
      const point = apply(glyph.matrix, glyph.width / 2, height);
      return reaches(glyph, point) && glyph.colours.some((each) => standsOut(glyph, each, point, shapesNear(point)));
    });
  };
}
