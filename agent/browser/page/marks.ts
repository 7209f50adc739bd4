// The marks in a frame's text as it leaves the page. They are control characters, which page text cannot contain.

/** Where the page is scrolled to. */
export const HERE = '\x06';
/** Around a dialog or menu that lies in front of the page. */
export const FRONT = '\x0e';
export const FRONT_END = '\x0f';
export const HEADING = '\x10';
/** Under a table's header row. */
export const RULE = '|---|';

/** A page whose marked-up text is longer has content, so nothing in it is searched for a wall. */
export const LONGEST_MARKED_WALL = 30_000;

export interface Control {
  role: string;
  name: string;
  state: string;
  href: string;
}

export function controlMark(id: number, { role, name, state, href }: Control): string {
  return `\x01${id}\x02${role}\x02${name}\x02${state}\x02${href}\x03`;
}

export function frameMark(id: number, name: string): string {
  return `\x04${id}\x02${name}\x05`;
}

/* oxlint-disable no-control-regex */
export const CONTROL_MARKS = /\x01([^\x02]*)\x02([^\x02]*)\x02([^\x02]*)\x02([^\x02]*)\x02([^\x03]*)\x03/g;
export const FRAME_MARKS = /\x04(\d+)\x02([^\x05]*)\x05/g;
export const PLACE_MARKS = /[\x06\x0e\x0f]/g;
