// Hides chosen texts while a picture is taken. Node chooses them, so the page is never told the secrets.
import { intercept } from './activity/intercept.ts';
import { isPassword, typedSecrets } from './controls.ts';
import { shadowOf } from './sight/shadow.ts';

/** Text in the flow of the page can be drawn as dots. For any other text, the whole element is hidden. */
const MASKS = { dots: ['-webkit-text-security', 'disc'], hidden: ['opacity', '0'] } as const;
const MOST_CANVAS_TEXTS = 10_000;

interface Holder {
  element: HTMLElement;
  mask: keyof typeof MASKS;
}

let holders: Holder[] = [];
/** The fields that hold a password or a typed secret. They are masked whatever their text is. */
let secretFields: Holder[] = [];
let masked: { element: HTMLElement; style: string | null }[] = [];
const canvasTexts = new WeakMap<object, Set<string>>();

/** Notes the text that is drawn on each canvas, which the DOM does not keep. */
export function watchCanvases(): void {
  for (const method of ['fillText', 'strokeText'])
    intercept(CanvasRenderingContext2D.prototype, method, (call, [text], context) => {
      const { canvas } = context as CanvasRenderingContext2D;
      const texts = canvasTexts.get(canvas) ?? new Set();
      canvasTexts.set(canvas, texts.add(String(text)));
      if (texts.size > MOST_CANVAS_TEXTS) texts.delete(texts.values().next().value!);
      return call();
    });
}

/** The texts that an element draws without a text node. */
function drawnTexts(element: Element, generated: boolean): string[] {
  const attributes = ['placeholder', 'alt', 'label'].flatMap((name) => element.getAttribute(name) ?? []);
  const contents = generated ? ['::before', '::after'].map((part) => getComputedStyle(element, part).content) : [];
  const unescaped = contents.filter((text) => text.includes('"')).map((text) => text.replace(/\\(.)/g, '$1'));
  return [...attributes, ...unescaped, ...(canvasTexts.get(element) ?? [])];
}

/** Returns every text on the page, separated by NUL characters. Text that styles generate is slow to find. */
export function listTexts(generated: boolean): string {
  const found: string[] = [];
  holders = [];
  secretFields = [];
  const add = (holder: Element, text: string, mask: Holder['mask']): void => {
    if (!text.trim()) return;
    const select = holder.closest('select');
    const element = (select ?? holder) as HTMLElement;
    holders.push({ element, mask: select || holder instanceof SVGElement ? 'hidden' : mask });
    found.push(text.replaceAll('\0', ''));
  };
  const search = (root: Node): void => {
    const walker = document.createTreeWalker(root, NodeFilter.SHOW_ELEMENT | NodeFilter.SHOW_TEXT);
    for (let node; (node = walker.nextNode());) {
      if (node.nodeType === 3) {
        const holder = node.parentElement ?? (root as ShadowRoot).host;
        if (!/^(script|style|title)$/.test(holder.localName)) add(holder, (node as Text).data, 'dots');
        continue;
      }
      const element = node as HTMLInputElement;
      const isField = element.localName === 'textarea' || element.localName === 'input';
      if (isField && element.type !== 'password') {
        if (isPassword(element) || typedSecrets.has(element)) secretFields.push({ element, mask: 'dots' });
        else add(element, element.value, 'dots');
      }
      for (const text of drawnTexts(element, generated)) add(element, text, 'hidden');
      const shadow = shadowOf(element);
      if (shadow) search(shadow);
    }
  };
  search(document);
  return found.join('\0');
}

const chosen = (indexes: number[]): Holder[] => [...secretFields, ...indexes.flatMap((index) => holders[index] ?? [])];

export function unmask(): void {
  for (const { element, style } of masked.splice(0).reverse())
    if (style === null) element.removeAttribute('style');
    else element.style.cssText = style;
}

/** Masks the secret fields, and the texts at these indexes in the last result of `listTexts`. True if it masked any. */
export function maskTexts(indexes: number[]): boolean {
  for (const { element, mask } of chosen(indexes)) {
    masked.push({ element, style: element.getAttribute('style') });
    element.style.setProperty('transition', 'none', 'important');
    element.style.setProperty(MASKS[mask][0], MASKS[mask][1], 'important');
  }
  return masked.length > 0;
}

export function areMasked(indexes: number[]): boolean {
  return chosen(indexes).every(({ element, mask }) => {
    const [property, value] = MASKS[mask];
    return element.style.getPropertyValue(property) === value;
  });
}
