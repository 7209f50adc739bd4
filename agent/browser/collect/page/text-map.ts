// The page's visible text as one string, a line for each block, which knows the element behind every character.
import { lookOf } from '../../page/look.ts';
import { childrenOf, drawnAround, gapAround, WITHOUT_TEXT } from '../../page/visible.ts';
import { shownText } from './sight.ts';
import { parentOf } from './content.ts';

const MAX_HITS = 100_000;

export interface Hit {
  from: number;
  to: number;
}

export function ancestorsOf(element: Element): Element[] {
  const chain: Element[] = [];
  for (let at: Element | undefined = element; at; at = parentOf(at)) chain.push(at);
  return chain;
}

export function commonAncestor(elements: Element[]): Element {
  const chains = elements.map((element) => new Set(ancestorsOf(element)));
  return [...(chains[0] ?? [])].find((each) => chains.every((chain) => chain.has(each))) ?? document.documentElement;
}

export class TextMap {
  readonly text: string;
  readonly #starts: number[] = [];
  readonly #owners: Element[] = [];

  constructor() {
    const parts: string[] = [];
    let length = 0;
    const append = (text: string): void => {
      parts.push(text);
      length += text.length;
    };
    const separate = (mark: string): void => {
      if (parts.at(-1) !== '\n' && parts.at(-1) !== mark) append(mark);
    };
    const write = (text: string | undefined, owner: Element): void => {
      if (!text) return;
      this.#starts.push(length);
      this.#owners.push(owner);
      append(text.normalize('NFC'));
    };
    const visit = (element: Element): void => {
      const look = lookOf(element);
      if (look.gone || WITHOUT_TEXT.has(element.localName)) return;
      const gap = element.localName === 'br' ? '\n' : gapAround(look);
      if (gap) separate(gap);
      const around = drawnAround(look);
      write(around?.[0], element);
      for (const child of childrenOf(element)) {
        if (child instanceof Element) visit(child);
        if (!(child instanceof Text)) continue;
        const text = child.data.trim() && shownText(child).replace(/\s+/g, ' ').trim();
        if (/^\s/.test(child.data)) separate(' ');
        if (!text) continue;
        write(text, parentOf(child) ?? element);
        if (/\s$/.test(child.data)) separate(' ');
      }
      write(around?.[1], element);
      if (gap) separate(gap);
    };
    visit(document.body ?? document.documentElement);
    this.text = parts.join('');
  }

  find(source: string): Hit[] {
    const hits: Hit[] = [];
    for (const match of this.text.matchAll(new RegExp(source, 'gi'))) {
      if (match[0]) hits.push({ from: match.index, to: match.index + match[0].length });
      if (hits.length === MAX_HITS) break;
    }
    return hits;
  }

  #ownerAt(position: number): Element {
    let low = 0;
    for (let high = this.#starts.length - 1; low < high;) {
      const middle = (low + high + 1) >> 1;
      if ((this.#starts[middle] ?? 0) <= position) low = middle;
      else high = middle - 1;
    }
    return this.#owners[low] ?? document.documentElement;
  }

  /** The smallest element that holds all of it. */
  elementOf({ from, to }: Hit): Element {
    const first = this.#ownerAt(from);
    const last = this.#ownerAt(to - 1);
    return first === last ? first : commonAncestor([first, last]);
  }

  /** The rest of the line from here, or the next line if this one has ended. */
  lineAfter(position: number): Hit {
    let from = position;
    while (/[\s:：]/.test(this.text[from] ?? '')) from++;
    const end = this.text.indexOf('\n', from);
    return { from, to: end < 0 ? this.text.length : end };
  }

  lineBefore(position: number): Hit {
    let to = position;
    while (/\s/.test(this.text[to - 1] ?? '')) to--;
    return { from: to > 0 ? this.text.lastIndexOf('\n', to - 1) + 1 : 0, to };
  }

  slice({ from, to }: Hit): string {
    return this.text.slice(from, to).replace(/\s+/g, ' ').trim();
  }
}
