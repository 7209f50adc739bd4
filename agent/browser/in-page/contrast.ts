// Decides whether text is invisible because it has the same colour as its background.
import { overlaps, type Layout } from './layout.ts';

/** Text can be seen if some colour channel (0 to 255) differs from the background's by this much. */
const MIN_DIFFERENCE = 14;
/** The search for something painted behind a text stops after this many elements. */
const MAX_NEIGHBOURS = 400;
const PICTURES = new Set(['img', 'video', 'canvas', 'svg', 'iframe', 'object']);
const colours = new Map<string, number[]>();

function parseColour(colour: string): number[] {
  if (colour.startsWith('rgb')) return (colour.match(/[\d.]+/g) ?? []).map(Number);
  // The browser does not convert colours such as oklch() to RGB, so we paint one pixel and read it back.
  const context = new OffscreenCanvas(1, 1).getContext('2d') as OffscreenCanvasRenderingContext2D;
  context.fillStyle = colour;
  context.fillRect(0, 0, 1, 1);
  return [...context.getImageData(0, 0, 1, 1).data].map((value, index) => (index === 3 ? value / 255 : value));
}

function rgba(colour: string): number[] {
  let parts = colours.get(colour);
  if (!parts) colours.set(colour, (parts = parseColour(colour)));
  return parts;
}

function backgroundColour(layout: Layout): number[] {
  const { group } = layout;
  if (group.background !== undefined) return group.background;
  const own = rgba(layout.style.backgroundColor);
  const alpha = own[3] ?? 1;
  const below = layout.parent ? backgroundColour(layout.parent) : defaultBackground(layout);
  if (alpha === 1) return (group.background = own);
  if (alpha === 0) return (group.background = below);
  return (group.background = below.slice(0, 3).map((value, at) => value + (own[at]! - value) * alpha));
}

function defaultBackground({ style: { colorScheme } }: Layout): number[] {
  const scheme = colorScheme + (document.querySelector<HTMLMetaElement>('meta[name=color-scheme]')?.content ?? '');
  const isDark =
    scheme.includes('dark') && (!scheme.includes('light') || matchMedia('(prefers-color-scheme: dark)').matches);
  return isDark ? [18, 18, 18] : [255, 255, 255];
}

function differs(textColour: number[], background: number[], strength: number): boolean {
  for (let at = 0; at < 3; at++)
    if (Math.abs(textColour[at]! - background[at]!) * strength >= MIN_DIFFERENCE) return true;
  return false;
}

function paintsContrast(style: CSSStyleDeclaration, textColour: number[], isShape = false): boolean {
  const colour = rgba(isShape && style.fill.startsWith('rgb') ? style.fill : style.backgroundColor);
  return style.backgroundImage !== 'none' || differs(textColour, colour, colour[3] ?? 1);
}

/** True if a picture, a gradient or another element is painted behind the text. The ancestors' colours miss those. */
function hasBackdrop(start: Layout, box: DOMRect, textColour: number[]): boolean {
  let budget = MAX_NEIGHBOURS;
  const isBackdrop = (element: Element): boolean => {
    if (budget-- <= 0) return false;
    const own = element.getBoundingClientRect();
    const isBehind = overlaps(own, box);
    const paints = (): boolean =>
      paintsContrast(getComputedStyle(element), textColour, element instanceof SVGGeometryElement);
    if (isBehind && (PICTURES.has(element.localName) || paints())) return true;
    return (isBehind || own.height === 0) && [...element.children].some(isBackdrop);
  };
  let searched: Element | undefined;
  for (let layout: Layout | undefined = start; layout; layout = layout.parent) {
    const { element, style } = layout;
    if (style.backgroundImage !== 'none') return true;
    const [, shade] = /(rgba?\([^)]*\)) 0px 0px 0px \d{2,}px inset/.exec(style.boxShadow) ?? [];
    if (shade && differs(textColour, rgba(shade), rgba(shade)[3] ?? 1)) return true;
    const drawn = ['::before', '::after'].map((pseudo) => getComputedStyle(element, pseudo));
    if (
      drawn.some((each) => each.content !== 'none' && each.position === 'absolute' && paintsContrast(each, textColour))
    )
      return true;
    for (let child = element.firstElementChild; child && budget > 0; child = child.nextElementSibling)
      if (child !== searched && isBackdrop(child)) return true;
    if ((rgba(style.backgroundColor)[3] ?? 1) === 1 && element !== document.body) return false;
    searched = element;
  }
  return false;
}

export function blendsIn(layout: Layout, box: DOMRect): boolean {
  const { style, element, group } = layout;
  if (group.contrasts) return false;
  const fill = element instanceof SVGElement ? style.fill : style.webkitTextFillColor;
  if (fill === 'none' || fill.startsWith('url')) return false;
  const textColour = rgba(fill);
  const strength = (textColour[3] ?? 1) * layout.opacity;
  const background = backgroundColour(layout);
  group.contrasts = differs(textColour, background, strength);
  if (group.contrasts) return false;
  if (style.textShadow !== 'none' || parseFloat(style.webkitTextStrokeWidth) > 0) return false;
  if (strength > 0.06) return !hasBackdrop(layout, box, textColour);
  // Transparent text is still seen if a background is clipped to its letters, as in a gradient heading.
  for (let each: Layout | undefined = layout; each; each = each.parent)
    if (each.style.backgroundClip === 'text') return false;
  return true;
}
