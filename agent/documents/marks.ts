// The markup in which a frame's text leaves the page. One string crosses to Node much faster than many objects do.
// Every mark is a control character. Those are removed from the page's own text, so a page cannot forge a mark.
import type { Control } from './document.ts';

/** Marks the point in the text that the window is scrolled to. */
export const SCROLL_POSITION = '\x06';
/** These two enclose a dialog or a menu that lies in front of the page. */
export const OVERLAY_START = '\x0e';
export const OVERLAY_END = '\x0f';
export const HEADING = '\x10';
/** The line that follows a table's header row. */
export const HEADER_RULE = '|---|';

/** A page with more markup than this has real content, so its text is not searched for a sign-in or CAPTCHA wall. */
export const MAX_WALL_MARKUP = 30_000;

/* oxlint-disable no-control-regex */
const CONTROL_MARKS = /\x01([^\x02]*)\x02([^\x02]*)\x02([^\x02]*)\x02([^\x02]*)\x02([^\x03]*)\x03/g;
const FRAME_MARKS = /\x04(\d+)\x02([^\x05]*)\x05/g;
const ELEMENT_MARKS = new RegExp(`${CONTROL_MARKS.source}|${FRAME_MARKS.source}`, 'g');
/** Matches the marks that only paging needs: the scroll position and both ends of an overlay. */
export const PLACE_MARKS = /[\x06\x0e\x0f]/g;

/** Stands where a child frame's text belongs. The id is that of the frame's element. */
interface FramePlaceholder {
  frameId: number;
  name: string;
}

export type Token = string | Control | FramePlaceholder;

export const isFrame = (token: Token): token is FramePlaceholder => typeof token !== 'string' && 'frameId' in token;

export function controlMark({ id, role, name, state, href }: Control): string {
  return `\x01${id}\x02${role}\x02${name}\x02${state}\x02${href}\x03`;
}

export function frameMark(id: number, name: string): string {
  return `\x04${id}\x02${name}\x05`;
}

/** Splits one frame's markup into text, controls and child frames, in reading order. */
export function parseMarkup(markup: string): Token[] {
  const tokens: Token[] = [];
  let position = 0;
  for (const match of markup.matchAll(ELEMENT_MARKS)) {
    const [mark, id, role = '', name = '', state = '', href = '', frameId, frameName = ''] = match;
    tokens.push(markup.slice(position, match.index));
    tokens.push(frameId ? { frameId: Number(frameId), name: frameName } : { id: Number(id), role, name, state, href });
    position = match.index + mark.length;
  }
  tokens.push(markup.slice(position));
  return tokens;
}
