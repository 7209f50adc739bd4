// In the page: whether text has the colour of what is behind it.
import { overlaps, type Look } from './look.ts';

/** Of 255, in every channel. */
const LEAST_DIFFERENCE = 14;
const NEIGHBOURS = 400;
const PICTURES = new Set(['img', 'video', 'canvas', 'svg', 'iframe', 'object']);
const colours = new Map<string, number[]>();

function parse(colour: string): number[] {
  if (colour.startsWith('rgb')) return (colour.match(/[\d.]+/g) ?? []).map(Number);
  // oklch() and its kin stay as written, so the browser has to paint one.
  const context = new OffscreenCanvas(1, 1).getContext('2d') as OffscreenCanvasRenderingContext2D;
  context.fillStyle = colour;
  context.fillRect(0, 0, 1, 1);
  return [...context.getImageData(0, 0, 1, 1).data].map((value, index) => (index === 3 ? value / 255 : value));
}

function rgba(colour: string): number[] {
  let parts = colours.get(colour);
  if (!parts) colours.set(colour, (parts = parse(colour)));
  return parts;
}

function groundOf(look: Look): number[] {
  const { kind } = look;
  if (kind.ground !== undefined) return kind.ground;
  const own = rgba(look.style.backgroundColor);
  const alpha = own[3] ?? 1;
  const below = look.parent ? groundOf(look.parent) : canvasOf(look);
  if (alpha === 1) return (kind.ground = own);
  return (kind.ground = alpha === 0 ? below : below.map((value, at) => value + (own[at]! - value) * alpha).slice(0, 3));
}

function canvasOf({ style: { colorScheme } }: Look): number[] {
  const scheme = colorScheme + (document.querySelector<HTMLMetaElement>('meta[name=color-scheme]')?.content ?? '');
  if (!scheme.includes('dark')) return [255, 255, 255];
  return scheme.includes('light') && !matchMedia('(prefers-color-scheme: dark)').matches
    ? [255, 255, 255]
    : [18, 18, 18];
}

function differs(ink: number[], ground: number[], strength: number): boolean {
  for (let at = 0; at < 3; at++) if (Math.abs(ink[at]! - ground[at]!) * strength >= LEAST_DIFFERENCE) return true;
  return false;
}

function paints(style: CSSStyleDeclaration, ink: number[]): boolean {
  const colour = rgba(style.backgroundColor);
  return style.backgroundImage !== 'none' || differs(ink, colour, colour[3] ?? 1);
}

/** A picture, a gradient or an overlay behind the text, which its ancestors' colours do not tell of. */
function hasBackdrop(start: Look, box: DOMRect, ink: number[]): boolean {
  let budget = NEIGHBOURS;
  const isBackdrop = (element: Element): boolean => {
    if (budget-- <= 0) return false;
    const own = element.getBoundingClientRect();
    if (overlaps(own, box) && (PICTURES.has(element.localName) || paints(getComputedStyle(element), ink))) return true;
    return (overlaps(own, box) || own.height === 0) && [...element.children].some(isBackdrop);
  };
  for (let look: Look | undefined = start, from: Element | undefined; look; from = look.element, look = look.parent) {
    const { element, style } = look;
    if (style.backgroundImage !== 'none') return true;
    const [, shade] = /(rgba?\([^)]*\)) 0px 0px 0px \d{2,}px inset/.exec(style.boxShadow) ?? [];
    if (shade && differs(ink, rgba(shade), rgba(shade)[3] ?? 1)) return true;
    const drawn = ['::before', '::after'].map((pseudo) => getComputedStyle(element, pseudo));
    if (drawn.some((each) => each.content !== 'none' && each.position === 'absolute' && paints(each, ink))) return true;
    for (let child = element.firstElementChild; child && budget > 0; child = child.nextElementSibling)
      if (child !== from && isBackdrop(child)) return true;
    if ((rgba(style.backgroundColor)[3] ?? 1) === 1 && element !== document.body) return false;
  }
  return false;
}

export function blendsIn(look: Look, box: DOMRect): boolean {
  const { style, element, kind } = look;
  if (kind.contrasts) return false;
  const fill = element instanceof SVGElement ? style.fill : style.webkitTextFillColor;
  if (fill === 'none' || fill.startsWith('url')) return false;
  const ink = rgba(fill);
  const strength = (ink[3] ?? 1) * look.opacity;
  const ground = groundOf(look);
  if ((kind.contrasts = differs(ink, ground, strength))) return false;
  if (style.textShadow !== 'none' || parseFloat(style.webkitTextStrokeWidth) > 0) return false;
  if (strength > 0.06) return !hasBackdrop(look, box, ink);
  for (let each: Look | undefined = look; each; each = each.parent)
    if (each.style.backgroundClip === 'text') return false;
  return true;
}
