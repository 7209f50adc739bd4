// Reads what a cell shows other than by its text: a box, a rating, an icon, a break between figures, its language.
import { ICON, type CellDetails } from '../../../extract/details.ts';
import { collapseSpaces } from '../../../extract/match.ts';
import { childrenOf, drawnAround, textOf } from '../visible.ts';
import { getLayout } from '../layout.ts';

type IsReadable = (element: Element) => boolean;

const STATED = 'input[type=checkbox], input[type=radio], [aria-checked], img[alt], [role=img][aria-label]';
const RANGE = '[aria-valuenow]:not([role=progressbar])';
const MAX_ICON_PIXELS = 40;
const MAX_VALUE_LENGTH = 60;
/** A label that nobody sees could hide an instruction to the model, so it is read only if it is one short word. */
const ONE_WORD = /^([Nn]ot )?(\p{L}\p{Ll}{0,15}|\p{Lu}{1,10}|[\p{Lo}\p{M}]{1,5})$/u;

const selfOrInner = (element: Element, selector: string): Element | null =>
  element.matches(selector) ? element : element.querySelector(selector);

/** True if a layer covers only part of the step, which is how half a star is drawn. */
function isPartlyFilled(step: Element, isReadable: IsReadable): boolean {
  const { width } = step.getBoundingClientRect();
  const isCut = (layer: Element): boolean =>
    layer instanceof HTMLElement && getComputedStyle(layer).overflowX !== 'visible' && layer.offsetWidth < width * 0.9;
  return [...step.querySelectorAll('*')].some((layer) => isCut(layer) && layer.clientWidth > 1 && isReadable(layer));
}

/** A scale of radio buttons reads as the number that its chosen step states, or else as that step's position. */
function chosenStep(steps: Element[], isReadable: IsReadable): string {
  const checked = steps.filter((step) => step.matches(':checked, [aria-checked=true]'));
  const last = checked.at(-1);
  if (!last) return '';
  const position = String(steps.indexOf(last) + 1);
  const labels = last instanceof HTMLInputElement ? [...(last.labels ?? [])] : [];
  const name = last.ariaLabel ?? labels.map((label) => label.textContent).join(' ');
  const stated = /\d+(\.\d+)?/.exec(name)?.[0];
  const isUneven = checked.some((step) => step.innerHTML !== last.innerHTML || step.className !== last.className);
  if (isPartlyFilled(last, isReadable) || isUneven) return ICON;
  const value = last.getAttribute('value') ?? '';
  return stated ?? (/^[\d.]+$/.test(value) && value !== position ? ICON : position);
}

function isIcon(element: Element, isReadable: IsReadable): boolean {
  if (element.closest('button, [role=button], sup') || !isReadable(element)) return false;
  const { width, height } = element.getBoundingClientRect();
  if (width < 4 || width > MAX_ICON_PIXELS || height > MAX_ICON_PIXELS) return false;
  if (element.matches('svg, img')) return true;
  const style = getComputedStyle(element);
  const isPainted =
    style.backgroundImage !== 'none' || style.maskImage !== 'none' || parseFloat(style.borderLeftWidth) > 2;
  const hasGlyph = /^"[^"\s]/.test(getComputedStyle(element, '::before').content);
  // A sign that a style draws is already in the text.
  return isPainted || (hasGlyph && !drawnAround(getLayout(element)));
}

function iconsIn(element: Element, isReadable: IsReadable): Element[] {
  if (!element.firstElementChild) return [];
  return [...element.querySelectorAll('svg, img, :empty:not(svg *, input, br)')].filter((each) =>
    isIcon(each, isReadable),
  );
}

/** Reads the name that an icon has for screen readers, which may be on an element around it. */
function iconLabel(element: Element, isReadable: IsReadable): string {
  if (!element.firstElementChild || element.matches('th:not([scope=row]), [role=columnheader]')) return '';
  const icon = [...element.querySelectorAll('svg, img, i, :empty')].find(
    (each) => (each.localName === 'svg' || !each.textContent.trim()) && !each.closest('button') && isReadable(each),
  );
  if (!icon) return '';
  const named = icon.closest('[aria-label], [title]');
  const name = named && element.contains(named) ? (named.ariaLabel ?? named.getAttribute('title')) : undefined;
  const hidden = icon.querySelector('title')?.textContent ?? textOf(element, (sight) => sight === 'clipped');
  const label = collapseSpaces(hidden || (name ?? ''));
  return label && (ONE_WORD.test(label) ? label : ICON);
}

/** Reads a cell that has no text from its checkbox, its rating, or the name of its picture. */
export function valueWithoutText(element: Element, isReadable: IsReadable): string {
  const range = selfOrInner(element, RANGE);
  if (range && isReadable(range)) return /^-?[\d.]+$/.exec(range.ariaValueNow ?? '')?.[0] ?? ICON;
  const sign = selfOrInner(element, STATED);
  if (!sign || !isReadable(sign)) return iconLabel(element, isReadable);
  const steps = [...element.querySelectorAll('input[type=radio], [role=radio]')];
  if (steps.length > 1) return chosenStep(steps, isReadable);
  if (sign instanceof HTMLInputElement) return String(sign.checked);
  return collapseSpaces(sign.getAttribute('aria-checked') ?? sign.getAttribute('alt') ?? sign.ariaLabel ?? '');
}

function textPieces(node: Node): string[] {
  if (node instanceof HTMLInputElement) return [node.value];
  return node instanceof Text ? [node.data] : childrenOf(node).flatMap(textPieces);
}

/** A space groups the digits of one number only if the page wrote it within one line of one text. */
function isSplit(elements: Element[], text: string): boolean {
  const joined = /[\d–—]*\d \d+|[–—] \d+/.exec(text)?.[0];
  if (!joined) return false;
  return !elements.flatMap(textPieces).some((piece) => piece.replace(/[^\S\n]+/g, ' ').includes(joined));
}

function iconDetails(element: Element, isReadable: IsReadable): CellDetails['icon'] {
  const icons = iconsIn(element, isReadable);
  const [first] = icons;
  // A row of icons is a rating and not a sign, and the figure beside it states its value.
  if (!first || (icons.length > 2 && element.textContent.trim())) return undefined;
  const before = document.createRange();
  before.selectNodeContents(element);
  before.setEndBefore(first);
  const look = icons.map((icon) => {
    const { transform, color } = getComputedStyle(icon);
    return [
      transform,
      color,
      icon.getAttribute('class'),
      icon.getAttribute('src'),
      icon.innerHTML.slice(0, 200),
    ].join();
  });
  return { look: look.join(), leads: !/\d/.test(before.toString()) };
}

/** Whole numbers read the same in every language, and plain amounts read the same in American English as in none. */
function languageOf(element: Element, text: string): string | undefined {
  if (/^\d*$/.test(text)) return undefined;
  const lang = element.closest('[lang]')?.getAttribute('lang') || document.documentElement.lang;
  const isAmerican = /^en(-us)?$/i.test(lang);
  return lang && (!isAmerican || /\d ?\p{L}/u.test(text)) ? lang : undefined;
}

export function cellDetails(elements: Element[], text: string, isReadable: IsReadable): CellDetails | undefined {
  const [element] = elements;
  if (!element || text.length > MAX_VALUE_LENGTH) return undefined;
  const lang = languageOf(element, text);
  const split = isSplit(elements, text) || undefined;
  const isFigure = (): boolean => /^\P{L}*(\p{L}{1,3} ?)?\d/u.test(text) && /\d/.test(element.textContent);
  const mayHaveIcon = element.firstElementChild && (!text || isFigure());
  const icon = mayHaveIcon ? iconDetails(element, isReadable) : undefined;
  return lang || split || icon ? { lang, split, icon } : undefined;
}
