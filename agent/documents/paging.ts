// Splits a long text into pages that fit an observation, and finds words in them.
import { HEADER_RULE, OVERLAY_END, OVERLAY_START, PLACE_MARKS, SCROLL_POSITION } from './marks.ts';
import { truncate } from '../contract/format.ts';
import { escapeRegExp } from '../values/text.ts';

const PAGE_LENGTH = 8000;
const MAX_OVERLAY_LENGTH = 4000;
const MAX_HEADER_LENGTH = 600;
const MAX_MATCHES = 20;
const EXCERPT_MARGIN = 160;
/** What may lie between two words of a search: space, a cell's border, or the start or the end of a control. */
const WORD_GAP = /(?:[\s|"\]]|\[#\d+ \w+ "| https?:\S+\])+/.source;

/** A page ends at a line break if it can. Otherwise it ends before a control, or else at a space. */
function findPageEnd(text: string, start: number): number {
  const end = start + PAGE_LENGTH;
  if (end >= text.length) return text.length;
  const middle = start + PAGE_LENGTH / 2;
  // A page is trimmed, so it must not end in a run of spaces, which only a field's value can have.
  const secondHalf = text.slice(middle, end).replace(/ {2,}/g, (run) => '_'.repeat(run.length));
  for (const boundary of ['\n', '[#', ' ']) {
    const at = secondHalf.lastIndexOf(boundary);
    if (at >= 0) return middle + at;
  }
  const splitsSurrogatePair = /[\udc00-\udfff]/.test(text[end] ?? '');
  return splitsSurrogatePair ? end - 1 : end;
}

/** The text around a match. It is widened to hold whole controls, so that no link's address is cut. */
function excerptAround(line: string, start: number, end: number): { text: string; end: number } {
  let from = Math.max(0, start - EXCERPT_MARGIN);
  let to = Math.min(line.length, end + EXCERPT_MARGIN);
  const firstOpen = line.lastIndexOf('[#', from);
  if (firstOpen >= 0 && line.indexOf(']', firstOpen) >= from) from = firstOpen;
  const lastOpen = line.lastIndexOf('[#', to);
  const lastClose = line.indexOf(']', lastOpen);
  if (lastOpen >= 0 && lastClose >= to && lastClose < to + 4000) to = lastClose + 1;
  return {
    text: `${from > 0 ? '…' : ''}${line.slice(from, to).toWellFormed()}${to < line.length ? '…' : ''}`,
    end: to,
  };
}

/** Splits the text that `forPlanner` returns into pages. The first page is number 1. */
export class TextPages {
  private readonly text: string;
  private readonly starts = [0];

  constructor(text: string) {
    this.text = text;
    for (let at = findPageEnd(text, 0); at < text.length; at = findPageEnd(text, at)) this.starts.push(at);
  }

  get count(): number {
    return this.starts.length;
  }

  get scrolledTo(): number {
    return this.pageAt(Math.max(0, this.text.indexOf(SCROLL_POSITION)));
  }

  body(page: number): string {
    return this.plainSlice(this.starts[page - 1], this.starts[page]);
  }

  /** A page's body, after any overlays from other pages and the header of a table that began on an earlier page. */
  withContext(page: number): string {
    return [this.overlays(page), this.tableHeader(page), this.body(page)].filter(Boolean).join('\n');
  }

  private pageAt(offset: number): number {
    return this.starts.findLastIndex((start) => start <= offset) + 1;
  }

  private plainSlice(from?: number, to?: number): string {
    return this.text.slice(from, to).replace(PLACE_MARKS, '').trim();
  }

  private overlays(page: number): string {
    const { text } = this;
    const overlays: string[] = [];
    for (let from = text.indexOf(OVERLAY_START); from >= 0; from = text.indexOf(OVERLAY_START, from + 1)) {
      const to = text.indexOf(OVERLAY_END, from);
      const first = this.pageAt(from);
      const last = this.pageAt(to);
      // An application that is fixed to the window looks like an overlay, but it is the page itself.
      const isWholePage = to - from > text.length * 0.8;
      const isShownAlready = first <= page && page <= last && (first === last || to - from > MAX_OVERLAY_LENGTH);
      if (isWholePage || isShownAlready) continue;
      overlays.push(`(in front, from page ${first})\n${truncate(this.plainSlice(from, to), MAX_OVERLAY_LENGTH)}`);
    }
    return overlays.length > 0 ? `${overlays.slice(-3).join('\n')}\n(behind it)` : '';
  }

  private tableHeader(page: number): string {
    const { text } = this;
    const start = this.starts[page - 1] ?? 0;
    if (!text.startsWith('\n|', start)) return '';
    const rule = text.lastIndexOf(`\n${HEADER_RULE}`, start);
    const isSameTable = rule >= 0 && !/\n[^|]/.test(text.slice(rule, start));
    if (!isSameTable) return '';
    const header = text.slice(text.lastIndexOf('\n', rule - 1) + 1, rule).replace(PLACE_MARKS, '');
    return header.length > MAX_HEADER_LENGTH ? '' : `${header}\n${HEADER_RULE}`;
  }

  /** Lists where the words occur. `withAddresses` is the same text, line for line, with the links' addresses in it. */
  find(wanted: string, withAddresses: string): string {
    const pattern = new RegExp(wanted.trim().split(/\s+/).map(escapeRegExp).join(WORD_GAP), 'gi');
    const pagedLines = this.text.split('\n');
    const excerpts: string[] = [];
    let total = 0;
    let offset = 0;
    for (const [index, line] of withAddresses.replace(PLACE_MARKS, '').split('\n').entries()) {
      const pagedLength = pagedLines[index]?.length ?? 0;
      let shownUpTo = -1;
      for (const match of line.matchAll(pattern)) {
        total++;
        if (match.index < shownUpTo || excerpts.length > MAX_MATCHES) continue;
        const excerpt = excerptAround(line, match.index, match.index + match[0].length);
        shownUpTo = excerpt.end;
        excerpts.push(`page ${this.pageAt(offset + (pagedLength * match.index) / line.length)}: ${excerpt.text}`);
      }
      offset += pagedLength + 1;
    }
    if (total === 0) return `"${wanted}" is nowhere in the page's text or link addresses.`;
    const times = total === 1 ? 'once' : `${total} times`;
    const limit = excerpts.length > MAX_MATCHES ? ` The first ${MAX_MATCHES} places:` : '';
    return [`"${wanted}" occurs ${times}.${limit}`, ...excerpts.slice(0, MAX_MATCHES)].join('\n');
  }
}
