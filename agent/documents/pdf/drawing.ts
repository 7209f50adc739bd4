// Follows a page's drawing operators, and lists the characters and shapes that they paint.
// The library's own text extraction will not do, because it does not say how, or under what, the text is painted.
import { apply, areaOf, IDENTITY, invert, multiply, outlinesOf, rectangle, strokeOf } from './geometry.ts';
import type { Area, Matrix, Point } from './geometry.ts';

/** Red, green and blue run from 0 to 255. They are NaN for a pattern or a gradient, whose colours are not known. */
export type Colour = [red: number, green: number, blue: number, alpha: number];

export interface Paint {
  /** What is painted later has a higher order. */
  order: number;
  clips: Area[];
  /** True if the paint only tints what is under it, as a highlighter does. */
  tints: boolean;
}

export interface Shape extends Paint {
  area: Area;
  isPicture: boolean;
  colourAt(point: Point): Colour;
}

export interface Glyph extends Paint {
  text: string;
  font: string;
  /** Maps the character's own square, which is one em high and starts on the baseline, onto the page. */
  matrix: Matrix;
  /** In ems. */
  width: number;
  /** Its fill, its outline, both or neither. */
  colours: Colour[];
}

export interface Picture {
  width: number;
  height: number;
  data?: Uint8Array;
}

export interface Resources {
  font(id: string): { fontMatrix?: Matrix; vertical?: boolean; name?: string };
  picture(id: string): Picture | undefined;
  isLayerShown(layer: unknown): boolean;
}

type ShownGlyph = number | { unicode: string; width: number; isSpace: boolean };

const UNKNOWN = [NaN, NaN, NaN];
const parseColour = (hex: string): number[] => [1, 3, 5].map((at) => parseInt(hex.slice(at, at + 2), 16));

function pixelAt(picture: Picture | undefined, [u, v]: Point): number[] {
  if (!picture?.data) return [...UNKNOWN, 1];
  const { width, height, data } = picture;
  const channels = data.length / (width * height);
  if (channels < 3) return [...UNKNOWN, 1];
  const index = (share: number, count: number): number => Math.max(0, Math.min(count - 1, Math.floor(share * count)));
  const at = (index(1 - v, height) * width + index(u, width)) * channels;
  return [...data.subarray(at, at + 3), channels === 4 ? data[at + 3]! / 255 : 1];
}

function initialState(matrix: Matrix, clips: Area[]) {
  const paint = { fill: [0, 0, 0], stroke: [0, 0, 0], fillAlpha: 1, strokeAlpha: 1, groupAlpha: 1, lineWidth: 1 };
  const effects = { tints: false, groupTints: false, masked: false };
  const text = { font: '', size: 0, mode: 0, charSpacing: 0, wordSpacing: 0, stretch: 1, leading: 0, rise: 0 };
  return { matrix, clips, ...paint, ...effects, ...text };
}

/** Each public method has the name and the arguments of an operator of PDF.js. */
export class Drawing {
  readonly glyphs: Glyph[] = [];
  readonly shapes: Shape[] = [];
  readonly #resources: Resources;
  readonly #initial: ReturnType<typeof initialState>;
  readonly #saved: ReturnType<typeof initialState>[] = [];
  /** For each open section of marked content, whether it is shown. */
  readonly #sections: boolean[] = [];
  #state: ReturnType<typeof initialState>;
  #lineStart = IDENTITY;
  #advance = 0;
  #order = 0;
  #pendingClip?: { evenOdd: boolean };

  constructor(matrix: Matrix, page: Area, resources: Resources) {
    this.#resources = resources;
    this.#initial = initialState(matrix, [page]);
    this.#state = { ...this.#initial };
  }

  #paint(): Paint {
    const { clips, tints, groupTints } = this.#state;
    return { order: this.#order++, clips, tints: tints || groupTints };
  }

  /** What a soft mask lets through is not known, so such paint counts as not seen. */
  #colour([red = 0, green = 0, blue = 0, own = 1]: number[], alpha: number): Colour {
    const isShown = !this.#state.masked && !this.#sections.includes(false);
    return [red, green, blue, isShown ? own * alpha * this.#state.groupAlpha : 0];
  }

  #addShape(area: Area, colour: Colour): void {
    if (colour[3] > 0) this.shapes.push({ ...this.#paint(), area, isPicture: false, colourAt: () => colour });
  }

  #clipTo(area: Area): void {
    this.#state.clips = [...this.#state.clips, area];
  }

  save = () => this.#saved.push({ ...this.#state });
  restore = () => (this.#state = this.#saved.pop() ?? this.#state);
  transform = (...matrix: Matrix) => (this.#state.matrix = multiply(this.#state.matrix, matrix));
  clip = () => (this.#pendingClip = { evenOdd: false });
  eoClip = () => (this.#pendingClip = { evenOdd: true });
  setLineWidth = (width: number) => (this.#state.lineWidth = width);
  setFillRGBColor = (hex: string) => (this.#state.fill = parseColour(hex));
  setStrokeRGBColor = (hex: string) => (this.#state.stroke = parseColour(hex));
  setFillColorN = () => (this.#state.fill = UNKNOWN);
  setStrokeColorN = () => (this.#state.stroke = UNKNOWN);
  setFillTransparent = () => (this.#state.fill = [0, 0, 0, 0]);
  setStrokeTransparent = () => (this.#state.stroke = [0, 0, 0, 0]);
  shadingFill = () => this.#addShape(this.#state.clips.at(-1)!, this.#colour(UNKNOWN, this.#state.fillAlpha));
  beginMarkedContent = () => this.#sections.push(true);
  beginMarkedContentProps = (tag: string, layer: unknown) =>
    this.#sections.push(tag !== 'OC' || this.#resources.isLayerShown(layer));
  endMarkedContent = () => this.#sections.pop();

  setGState(entries: [string, unknown][]): void {
    for (const [key, value] of entries) {
      if (key === 'ca') this.#state.fillAlpha = Number(value);
      if (key === 'CA') this.#state.strokeAlpha = Number(value);
      if (key === 'LW') this.#state.lineWidth = Number(value);
      if (key === 'BM') this.#state.tints = value !== 'source-over';
      if (key === 'SMask') this.#state.masked = Boolean(value);
      if (key === 'Font') this.setFont(...(value as [string, number]));
    }
  }

  beginGroup(): void {
    this.save();
    const { fillAlpha, groupAlpha, tints, groupTints, masked } = this.#state;
    const group = { groupAlpha: masked ? 0 : groupAlpha * fillAlpha, groupTints: groupTints || tints };
    Object.assign(this.#state, group, { fillAlpha: 1, strokeAlpha: 1 });
  }
  endGroup = this.restore;

  paintFormXObjectBegin(matrix: Matrix | null, box: number[] | null): void {
    this.save();
    if (matrix) this.transform(...matrix);
    if (box) this.#clipTo(rectangle(this.#state.matrix, box));
  }
  paintFormXObjectEnd = this.restore;

  beginAnnotation(_id: string, box: number[], placement: Matrix, matrix: Matrix): void {
    this.#state = { ...this.#initial };
    this.#clipTo(rectangle(this.#state.matrix, box));
    this.transform(...placement);
    this.transform(...matrix);
  }

  /** `how` is the name of the operator that paints the path, such as `eoFillStroke`. */
  constructPath(how: string, [path]: [ArrayLike<number> | null]): void {
    const { matrix, fill, fillAlpha, stroke, strokeAlpha, lineWidth } = this.#state;
    const outlines = outlinesOf(path ?? [], matrix);
    const width = Math.max(0.1, lineWidth * Math.hypot(matrix[0], matrix[1]));
    if (/fill/i.test(how)) this.#addShape(areaOf(outlines, /eoFill/i.test(how)), this.#colour(fill, fillAlpha));
    if (/stroke/i.test(how)) this.#addShape(strokeOf(outlines, width), this.#colour(stroke, strokeAlpha));
    if (this.#pendingClip) this.#clipTo(areaOf(outlines, this.#pendingClip.evenOdd));
    this.#pendingClip = undefined;
  }

  paintInlineImageXObject(picture: Picture | undefined): void {
    const { matrix, fillAlpha } = this.#state;
    const inverse = invert(matrix);
    const [, , , alpha] = this.#colour([], fillAlpha);
    function colourAt(point: Point): Colour {
      const [red = 0, green = 0, blue = 0, own = 1] = pixelAt(picture, apply(inverse, ...point));
      return [red, green, blue, own * alpha];
    }
    this.shapes.push({ ...this.#paint(), area: rectangle(matrix), isPicture: true, colourAt });
  }
  paintImageXObject = (id: string) => this.paintInlineImageXObject(this.#resources.picture(id));
  paintImageMaskXObject = () => this.paintInlineImageXObject(undefined);
  paintSolidColorImageMask = () =>
    this.#addShape(rectangle(this.#state.matrix), this.#colour(this.#state.fill, this.#state.fillAlpha));

  beginText = () => this.setTextMatrix(IDENTITY);
  setFont = (font: string, size: number) => Object.assign(this.#state, { font, size });
  setTextRenderingMode = (mode: number) => (this.#state.mode = mode);
  setCharSpacing = (spacing: number) => (this.#state.charSpacing = spacing);
  setWordSpacing = (spacing: number) => (this.#state.wordSpacing = spacing);
  setHScale = (percent: number) => (this.#state.stretch = percent / 100);
  setLeading = (leading: number) => (this.#state.leading = leading);
  setTextRise = (rise: number) => (this.#state.rise = rise);
  moveText = (x: number, y: number) => this.setTextMatrix(multiply(this.#lineStart, [1, 0, 0, 1, x, y]));
  nextLine = () => this.moveText(0, -this.#state.leading);

  setLeadingMoveText(x: number, y: number): void {
    this.setLeading(-y);
    this.moveText(x, y);
  }

  setTextMatrix(matrix: Matrix): void {
    this.#lineStart = [...matrix];
    this.#advance = 0;
  }

  showText(shown: ShownGlyph[]): void {
    const state = this.#state;
    const { size, stretch, rise } = state;
    const { fontMatrix = [0.001], name: font = state.font, vertical } = this.#resources.font(state.font);
    const line = multiply(state.matrix, this.#lineStart);
    // The render modes are fill, outline, both and neither. Modes 4 to 7 repeat them, and clip as well.
    const fill = this.#colour(state.fill, state.fillAlpha);
    const outline = this.#colour(state.stroke, state.strokeAlpha);
    const colours = [[fill], [outline], [fill, outline]][state.mode % 4] ?? [];
    for (const glyph of shown) {
      if (typeof glyph === 'number') {
        this.#advance -= (glyph / 1000) * size * stretch;
        continue;
      }
      const width = glyph.width * fontMatrix[0]!;
      const matrix = multiply(line, [size * stretch, 0, 0, size, this.#advance, rise]);
      // Vertical writing is not followed, so its characters are left unnamed.
      this.glyphs.push({ ...this.#paint(), text: vertical ? '' : glyph.unicode, font, matrix, width, colours });
      this.#advance += (width * size + state.charSpacing + (glyph.isSpace ? state.wordSpacing : 0)) * stretch;
    }
  }
}
