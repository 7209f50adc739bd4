// Cuts a long text into pages, and finds words in them.
import { shortened } from '../contract/words.ts';
import { escaped } from '../values/reading.ts';
import { FRONT, FRONT_END, HERE, PLACE_MARKS, RULE } from './page/marks.ts';

const PAGE_LENGTH = 8000;
const LONGEST_FRONT = 4000;
const LONGEST_HEADER = 600;
const MATCHES_SHOWN = 20;
const CONTEXT = 160;

function cutBefore(text: string, start: number): number {
  const end = start + PAGE_LENGTH;
  if (end >= text.length) return text.length;
  const half = start + PAGE_LENGTH / 2;
  const tail = text.slice(half, end);
  for (const boundary of ['\n', '[#', ' ']) {
    const at = tail.lastIndexOf(boundary);
    if (at >= 0) return half + at;
  }
  return /[\udc00-\udfff]/.test(text[end] ?? '') ? end - 1 : end;
}

/** Takes text as `forPlanner` gives it. Pages count from 1. */
export class Pages {
  private readonly text: string;
  private readonly starts = [0];

  constructor(text: string) {
    this.text = text;
    for (let at = cutBefore(text, 0); at < text.length; at = cutBefore(text, at)) this.starts.push(at);
  }

  get count(): number {
    return this.starts.length;
  }

  get scrolledTo(): number {
    return this.pageAt(Math.max(0, this.text.indexOf(HERE)));
  }

  pageAt(offset: number): number {
    return this.starts.findLastIndex((start) => start <= offset) + 1;
  }

  own(page: number): string {
    return this.text
      .slice(this.starts[page - 1], this.starts[page])
      .replace(PLACE_MARKS, '')
      .trim();
  }

  /** With the header of a table that it starts in, and whatever lies in front that is on another page. */
  shown(page: number): string {
    return [this.front(page), this.header(page), this.own(page)].filter(Boolean).join('\n');
  }

  private front(page: number): string {
    const { text } = this;
    const parts: string[] = [];
    for (let from = text.indexOf(FRONT); from >= 0; from = text.indexOf(FRONT, from + 1)) {
      const to = text.indexOf(FRONT_END, from);
      const [first, last] = [this.pageAt(from), this.pageAt(to)];
      // An application that is fixed to the window is the page, and not in front of it.
      const whole = to - from > text.length * 0.8;
      if (whole || (first === page && last === page) || (to - from > LONGEST_FRONT && first <= page && page <= last))
        continue;
      parts.push(
        `(in front, from page ${first})\n${shortened(text.slice(from, to).replace(PLACE_MARKS, '').trim(), LONGEST_FRONT)}`,
      );
    }
    return parts.length > 0 ? `${parts.slice(-3).join('\n')}\n(behind it)` : '';
  }

  private header(page: number): string {
    const start = this.starts[page - 1] ?? 0;
    const rule = this.text.startsWith('\n|', start) ? this.text.lastIndexOf(`\n${RULE}`, start) : -1;
    if (rule < 0 || /\n[^|]/.test(this.text.slice(rule, start))) return '';
    const line = this.text.slice(this.text.lastIndexOf('\n', rule - 1) + 1, rule).replace(PLACE_MARKS, '');
    return line.length > LONGEST_HEADER ? '' : `${line}\n${RULE}`;
  }

  /** `addressed` is the same text with link addresses, line for line. */
  find(wanted: string, addressed: string): string {
    const words = wanted.trim().split(/\s+/).map(escaped);
    // Words may run on into a link, or into the next cell.
    const pattern = new RegExp(words.join('(?:[\\s|"\\]]|\\[#\\d+ \\w+ "| https?:\\S+\\])+'), 'gi');
    const plain = this.text.split('\n');
    const found: string[] = [];
    let total = 0;
    let offset = 0;
    addressed
      .replace(PLACE_MARKS, '')
      .split('\n')
      .forEach((line, index) => {
        const length = plain[index]?.length ?? 0;
        let covered = -1;
        for (const match of line.matchAll(pattern)) {
          total++;
          if (match.index < covered || found.length > MATCHES_SHOWN) continue;
          const [from, to] = around(line, match.index, match.index + match[0].length);
          covered = to;
          const page = this.pageAt(offset + (length * match.index) / line.length);
          found.push(
            `page ${page}: ${from > 0 ? '…' : ''}${line.slice(from, to).toWellFormed()}${to < line.length ? '…' : ''}`,
          );
        }
        offset += length + 1;
      });
    if (total === 0) return `"${wanted}" is nowhere in the page's text or link addresses.`;
    const some = found.length > MATCHES_SHOWN ? ` The first ${MATCHES_SHOWN} places:` : '';
    return [
      `"${wanted}" occurs ${total === 1 ? 'once' : `${total} times`}.${some}`,
      ...found.slice(0, MATCHES_SHOWN),
    ].join('\n');
  }
}

/** Widened so that no control, and so no address, is cut. */
function around(line: string, start: number, end: number): [number, number] {
  let [from, to] = [Math.max(0, start - CONTEXT), Math.min(line.length, end + CONTEXT)];
  const opened = line.lastIndexOf('[#', from);
  if (opened >= 0 && line.indexOf(']', opened) >= from) from = opened;
  const closes = line.indexOf(']', line.lastIndexOf('[#', to));
  if (line.lastIndexOf('[#', to) >= 0 && closes >= to && closes < to + 4000) to = closes + 1;
  return [from, to];
}
