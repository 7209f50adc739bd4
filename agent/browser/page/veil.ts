// In the page: drawing chosen texts as dots for a picture. The page is never told what the secrets are.

const PROPERTY = '-webkit-text-security';
let holders: HTMLElement[] = [];
let veiled: { element: HTMLElement; style: string | null }[] = [];

/** Every text and field value, separated by NUL. */
export function texts(): string {
  const found: string[] = [];
  holders = [];
  const add = (holder: Element | null, text: string): void => {
    if (holder && text.trim()) found[holders.push(holder as HTMLElement) - 1] = text.replaceAll('\0', '');
  };
  const search = (root: Node): void => {
    const walker = document.createTreeWalker(root, NodeFilter.SHOW_ELEMENT | NodeFilter.SHOW_TEXT);
    for (let node; (node = walker.nextNode());) {
      const { shadowRoot, localName, value, type } = node as HTMLInputElement;
      if (node.nodeType === 3 && !/^(script|style|title)$/.test(node.parentElement?.localName ?? ''))
        add(node.parentElement ?? (root as ShadowRoot).host, (node as Text).data);
      else if (localName === 'textarea' || (localName === 'input' && type !== 'password')) add(node as Element, value);
      if (shadowRoot) search(shadowRoot);
    }
  };
  search(document);
  return found.join('\0');
}

/** Takes places in the last answer of `texts`, and first lifts the veil that was there. */
export function veil(places: number[]): void {
  for (const { element, style } of veiled.reverse())
    if (style === null) element.removeAttribute('style');
    else element.style.cssText = style;
  veiled = places
    .flatMap((place) => holders[place] ?? [])
    .map((element) => ({ element, style: element.getAttribute('style') }));
  for (const { element } of veiled) element.style.setProperty(PROPERTY, 'disc', 'important');
}
