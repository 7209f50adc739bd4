// Describes what an element looks like, so that things without words can be told apart.
// No description has a quotation mark, because only quoted text counts as the page's own words.
import { FIELD_ROLES } from '../names.ts';
import { listensForPress } from './listeners.ts';

interface Looks {
  /** What stays the same when the page is loaded again, such as `hint=trash`. A target may give it as a name. */
  alias: string;
  /** The alias, and then the colour, the size and the place. */
  words: string;
}

export const SHAPES = 'circle, ellipse, rect, line, polyline, polygon, path, text, image, use';
/** A hint comes from markup that a person does not see, so it is kept too short to carry an order. */
const HINT_WORD = /^[a-z][\w-]{1,29}$/i;
const MOST_HINT_WORDS = 3;
const MOST_HINT_LENGTH = 50;
const MOST_INNER_ELEMENTS = 4;
const LARGEST_ICON = 48;
const MOST_POINTS = 12;
/** Matches a class by which a page styles what is chosen, such as `active` or `tab--selected`. */
const CHOSEN_CLASS = /(^|[-_])(selected|active|checked)$|^(is-)?current$/i;
const DECLARED_STATE = '[aria-selected], [aria-checked], [aria-pressed], [aria-current], [aria-expanded]';

export const isShape = (element: Element): element is SVGGraphicsElement =>
  element instanceof SVGGraphicsElement && element.ownerSVGElement !== null;

/** Writes a computed colour as #rrggbb. Returns '' if it paints nothing, or is not a plain colour. */
function hex(colour: string): string {
  const [red, green, blue, alpha = '1'] = /^rgba?\((.*)\)$/.exec(colour)?.[1]?.split(', ') ?? [];
  if (red === undefined || Number(alpha) === 0) return '';
  return `#${[red, green, blue].map((part) => Number(part).toString(16).padStart(2, '0')).join('')}`;
}

const labelled = (label: string, value: string): string => value && `${label}=${value}`;
const joined = (...words: string[]): string => words.filter(Boolean).join(' ');
const sizeOf = ({ width, height }: DOMRect): string => `${Math.round(width)}x${Math.round(height)}`;

/** The name of the file or the symbol that draws the element. */
function pictureName(element: Element): string[] {
  const { backgroundImage, backgroundPosition, content } = getComputedStyle(element);
  // A shifted background is one of many icons in a sheet, whose name says nothing about it.
  const background = backgroundPosition.includes('-') ? '' : backgroundImage;
  const source = element.matches('img, use, image') && (element.getAttribute('src') ?? element.getAttribute('href'));
  const address = source || /url\("([^"]*)"/.exec(content + background)?.[1] || '';
  if (address.startsWith('data:')) return [];
  return /([^/#.]+)(\.\w+)?$/.exec(address.replace(/\?[^#]*/, ''))?.[1]?.split(' ') ?? [];
}

/** Words from the markup that may say what an icon is for. In an icon, the innermost element is the most telling. */
function hintFor(element: Element): string {
  const { width, height } = element.getBoundingClientRect();
  const isIcon = Math.max(width, height) <= LARGEST_ICON;
  const inner = isIcon ? [...element.querySelectorAll(':not(svg *), use')].slice(0, MOST_INNER_ELEMENTS) : [];
  const parts = [...inner.reverse(), element];
  const classes = parts.flatMap((part) => [...part.classList]);
  const sources = [
    parts.flatMap((part) => [...pictureName(part), part.getAttribute('data-icon') ?? '']),
    [...classes, element.id],
  ];
  const words = sources.map((each) => [...new Set(each)].filter((word) => HINT_WORD.test(word)));
  const hint = (words.find((each) => each.length > 0) ?? []).slice(0, MOST_HINT_WORDS);
  while (hint.join().length > MOST_HINT_LENGTH) hint.pop();
  return hint.join();
}

function outermostDrawing(shape: SVGElement): SVGElement {
  return shape.ownerSVGElement ? outermostDrawing(shape.ownerSVGElement) : shape;
}

function cornersOf(shape: SVGGraphicsElement): DOMPoint[] {
  if (shape instanceof SVGLineElement) return [0, shape.getTotalLength()].map((at) => shape.getPointAtLength(at));
  const hasCorners = shape instanceof SVGPolygonElement || shape instanceof SVGPolylineElement;
  return hasCorners && shape.points.length <= MOST_POINTS ? [...shape.points] : [];
}

/** Places are counted from the drawing's top left corner, as `at` is when the drawing is the target. */
function shapeLooks(shape: SVGGraphicsElement): Looks {
  const { fill, stroke } = getComputedStyle(shape);
  const origin = outermostDrawing(shape).getBoundingClientRect();
  const place = (x: number, y: number): string => `${Math.round(x - origin.x)},${Math.round(y - origin.y)}`;
  const box = shape.getBoundingClientRect();
  const corners = cornersOf(shape)
    .map((corner) => corner.matrixTransform(shape.getScreenCTM() ?? undefined))
    .map(({ x, y }) => place(x, y));
  const alias = joined(
    shape.localName,
    shape.matches('line, g') ? '' : labelled('fill', fill === 'none' ? fill : hex(fill)),
    labelled('stroke', hex(stroke)),
  );
  const centre = place(box.x + box.width / 2, box.y + box.height / 2);
  return { alias, words: joined(alias, sizeOf(box), `centre=${centre}`, labelled('points', corners.join(';'))) };
}

/** What has words is told apart by them, except a drawing, whose words are only labels in it. */
function needsLooks(element: Element, role: string, name: string): boolean {
  if (role === 'drawing' || (element.localName === 'svg' && element.querySelector('text'))) return true;
  return role === 'link' ? name === '' : !/[\p{L}\p{N}]/u.test(name);
}

/** Many pages show a choice only by its colour. The class is given whole, as a hint, because it proves no state. */
function choiceHint(element: Element): string {
  if (!element.hasAttribute('class')) return '';
  const chosen = [...element.classList].find((word) => CHOSEN_CLASS.test(word) && HINT_WORD.test(word));
  return chosen && !element.matches(DECLARED_STATE) ? labelled('hint', chosen) : '';
}

/** Where a loose box lies, since the order of the text does not tell. It is counted on the page, so scrolling keeps it. */
function loosePlace(element: Element, role: string): string {
  const mayMove = role === 'draggable' || role === 'dropzone' || (role === 'clickable' && listensForPress(element));
  if (!mayMove || getComputedStyle(element).position !== 'absolute') return '';
  const { x, y } = element.getBoundingClientRect();
  return `corner=${Math.round(x + scrollX)},${Math.round(y + scrollY)}`;
}

export function looksOf(element: Element, role: string, name: string): Looks | undefined {
  if (isShape(element)) return shapeLooks(element);
  // A field is told apart by its place and its value.
  if (FIELD_ROLES.has(role) || element.matches('input, label')) return undefined;
  const place = loosePlace(element, role);
  if (!needsLooks(element, role, name))
    return { alias: '', words: joined(choiceHint(element), place && sizeOf(element.getBoundingClientRect()), place) };
  const size = sizeOf(element.getBoundingClientRect());
  const isDrawing = element.localName === 'canvas' || element.localName === 'svg';
  const hint = labelled('hint', hintFor(element));
  const fill = isDrawing ? '' : labelled('fill', hex(getComputedStyle(element).backgroundColor));
  return {
    alias: hint || fill,
    words: joined(isDrawing && role === 'clickable' ? 'drawing' : '', hint, fill, size, place),
  };
}
