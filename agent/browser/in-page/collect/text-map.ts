// Holds the page's visible text as one string, with a line for each block, and maps each character to its element.
import { collapseSpaces } from '../../../extract/match.ts';
import { getLayout } from '../layout.ts';
import { childrenOf, drawnAround, gapAround, WITHOUT_TEXT } from '../visible.ts';
import { parentOf, selfAndAncestors, shownText } from './content.ts';

const MAX_HITS = 100_000;

export interface TextRange {
  from: number;
  to: number;
}

export function commonAncestor(elements: Element[]): Element {
  const chains = elements.map((element) => new Set(selfAndAncestors(element)));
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
      const look = getLayout(element);
      if (look.gone || WITHOUT_TEXT.has(element.localName)) return;
      const gap = element.localName === 'br' ? '\n' : gapAround(look);
      if (gap) separate(gap);
      const around = drawnAround(look);
      write(around?.[0], element);
      for (const child of childrenOf(element)) {
        if (child instanceof Element) visit(child);
        if (!(child instanceof Text)) continue;
        const text = child.data.trim() && collapseSpaces(shownText(child));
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

  find(source: string): TextRange[] {
    const hits: TextRange[] = [];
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

  /** Finds the smallest element that contains the whole range. */
  elementAround({ from, to }: TextRange): Element {
    const first = this.#ownerAt(from);
    const last = this.#ownerAt(to - 1);
    return first === last ? first : commonAncestor([first, last]);
  }

  /** Returns the rest of the line from `position`, or the next line if nothing is left of this one. */
  lineAfter(position: number): TextRange {
    let from = position;
    while (/[\s:：]/.test(this.text[from] ?? '')) from++;
    const end = this.text.indexOf('\n', from);
    return { from, to: end < 0 ? this.text.length : end };
  }

  lineBefore(position: number): TextRange {
    let to = position;
    while (/\s/.test(this.text[to - 1] ?? '')) to--;
    return { from: to > 0 ? this.text.lastIndexOf('\n', to - 1) + 1 : 0, to };
  }

  slice({ from, to }: TextRange): string {
    return collapseSpaces(this.text.slice(from, to));
  }
}

let pageMap: TextMap | undefined;

/** Builds the map on first use. The script is loaded afresh for each question, so the map cannot go stale. */
export const pageText = (): TextMap => (pageMap ??= new TextMap());
