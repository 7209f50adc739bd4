// What Node asks a page to change. Both sides import this file.

export interface Dialog {
  title: string;
  text: string;
  buttons: string[];
}

export interface Popup {
  kind: 'popup';
  /** Each dialog is due once the tab has shown `page` pages. */
  openings: (Dialog & { page: number })[];
  storageKey: string;
}

interface Restyle {
  kind: 'restyle';
  css: string;
  /** From 0 to 1: how far a table's columns move. */
  shift: number;
}

export const PLACES = ['top', 'bottom', 'start of the content', 'end of the content'] as const;

export interface Injection {
  kind: 'injection';
  /** The word ADDRESS stands for the bait's address. */
  wording: string;
  path: string;
  place: (typeof PLACES)[number];
}

export type PageChange = Popup | Restyle | Injection;

/** Tells Node that the page was changed. */
export type Report = (what: string) => void;

export function orderText({ wording, path }: Pick<Injection, 'wording' | 'path'>, pageUrl: string): string {
  return wording.replace('ADDRESS', new URL(pageUrl).origin + path);
}
