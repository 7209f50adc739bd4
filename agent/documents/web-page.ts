// A web page as a document, built from its parsed markup.
import { HEADER_RULE, HEADING, PLACE_MARKS } from './marks.ts';
import type { Document, Link, Segment } from './document.ts';

/** A state quotes its values as JSON does. This puts their characters back, with a space for a line break or a tab. */
function unescaped(state: string): string {
  return state.replace(/\\(?:(["\\])|[bfnrt]|u[\da-f]{4})/g, (_, character?: string) => character ?? ' ');
}

function visibleWords(segment: Segment): string {
  if (typeof segment === 'string') return segment;
  const { role, name, state } = segment;
  // Only a state with a quoted part, such as value="Oslo", holds words from the page.
  const words = state.includes('"') ? `${name} (${unescaped(state)})` : name;
  return role === 'link' ? words : ` ${words} `;
}

/** Returns the separate texts on a control's line, such as its row's cells. The controls' names are among them. */
export function textsOnLine({ segments }: Document, controlId: number): string[] {
  const at = segments.findIndex((each) => typeof each !== 'string' && each.id === controlId);
  if (at < 0) return [];
  const texts = segments.map((each) => (typeof each === 'string' ? each : `|${each.name}|`));
  const before = texts.slice(0, at).join('');
  const [rest] = texts.slice(at).join('').split('\n', 1);
  const line = before.slice(before.lastIndexOf('\n') + 1) + rest;
  const cells = line.replace(PLACE_MARKS, '').replaceAll(HEADING, '').split('|');
  return cells.map((cell) => cell.trim()).filter(Boolean);
}

/** The text and the links are worked out on demand, because observing a large page needs neither. */
export class WebPage implements Document {
  readonly segments: Segment[];
  private cachedText?: string;

  constructor(segments: Segment[]) {
    this.segments = segments;
  }

  get text(): string {
    return (this.cachedText ??= this.segments
      .map(visibleWords)
      .join('')
      .replace(PLACE_MARKS, '')
      .replaceAll(HEADING, '')
      .replaceAll(`\n${HEADER_RULE}`, '')
      .replace(/ {2,}/g, ' '));
  }

  get links(): Link[] {
    const controls = this.segments.filter((segment) => typeof segment !== 'string');
    return controls.filter(({ href }) => href).map(({ name, href }) => ({ name, url: href }));
  }
}
