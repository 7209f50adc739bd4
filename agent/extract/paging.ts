// Recognises a list's pager and tells what a click on it did to the rows.
import { cellText, isPlaceholderRow, rowSignature, type Pager, type PageRows, type ShownValue } from './messages.ts';

/** The whole name of a control, anywhere on the page, that leads to more rows. */
export const PAGER_LABEL = /^\W*((go to )?next( page)?|older( \w+)?|(load|show) more)\W*$/i;
/** The whole text of a control that sits among a list's rows and leads to more of them. */
export const MORE_ROWS_LABEL = /^\W*(((load|show|see|view) )?more|next( page)?)\W*$/i;
/** Words that promise another page. "More" is not one of them, because it often expands something else. */
export const NEXT_PAGE_WORDS = /next|older|load/i;
const AGE = /\d+ ?\p{L}+ ago|just now|an? (few )?\p{L}+ ago/giu;

const PAGE_IN_ADDRESS = /(?<=[?&](?:p|pg|paged?)=|\/page[/-])\d+/i;
const POSITION = /^\p{L}{0,12}\s*([1-9]\d*)\s*(?:\/|\s\p{L}{1,4}\s)\s*(\d+)\s*\p{Lo}{0,3}$/u;
const COUNT = String.raw`(\d{1,3}(?:[,. \u00a0\u202f]\d{3})+|\d+)`;
const RANGE = new RegExp(
  String.raw`${COUNT}(?:\s*[-–~]\s*|\s+\p{L}{1,4}\s+)${COUNT}\s+[\p{L}/][\p{L}\s]{0,20}${COUNT}`,
  'u',
);

/** Tells whether a link leads to the next page of this list. `rel=next` alone may also lead to the next article. */
export function isNextAddress(here: string, link: string, isRelNext: boolean): boolean {
  const listAt = (address: string) => URL.parse(address)?.pathname.replace(/(\/page[/-]\d+)?\/?$/i, '');
  const pageAt = (address: string): number => Number(PAGE_IN_ADDRESS.exec(address)?.[0] ?? 1);
  return listAt(link) === listAt(here) && (isRelNext || pageAt(link) === pageAt(here) + 1);
}

/** Tells whether a text such as "1–10 of 35", in any language, counts the rows shown and says that there are more. */
export function countsMoreRows(text: string, shown: number): boolean {
  const figures = text.length < 200 ? RANGE.exec(text)?.slice(1) : undefined;
  const [from = 0, to = 0, total = 0] = figures?.map((figure) => Number(figure.replace(/\D/g, ''))) ?? [];
  return to - from + 1 === shown && total > to;
}

/** Tells whether a whole text such as "Page 1 of 4" or "1 / 4", in any language, names a page before the last. */
export function countsMorePages(text: string): boolean {
  const [, page, last] = (text.length < 60 && POSITION.exec(text.trim())) || [];
  return Number(page) < Number(last);
}

/** Says what shows that pages follow the one numbered `page`, and what to write to read them. */
export function furtherPages(pager: Pager | undefined, page: number): string | undefined {
  if (pager?.isDoubtful) return pager.onward;
  const last = pager?.numbers.at(-1)?.number ?? 0;
  if (pager?.numbers.some(({ number }) => number === page + 1))
    return `page numbers up to ${last}, which \`next: { name: '${page + 1}' }\` follows`;
  return pager?.onward ?? (last > page ? `page numbers up to ${last}` : undefined);
}

export const rowSignatures = ({ rows }: PageRows): string[] => rows.map(rowSignature);

export const isLoading = ({ rows }: PageRows): boolean => rows.length > 0 && rows.every(isPlaceholderRow);

/** Returns the new rows if the previous ones are still there. Ages ("2 min ago") and one row in five may differ. */
export function findAddedRows(previous: string[], page: PageRows): ShownValue[][] | undefined {
  const lines = rowSignatures(page);
  const more = lines.length - previous.length;
  if (more <= 0 || previous.length === 0) return undefined;
  const previousStartsAt = (offset: number): boolean =>
    previous.filter((line, index) => line.replace(AGE, '') === lines[offset + index]?.replace(AGE, '')).length >=
    previous.length * 0.8;
  if (previousStartsAt(0)) return page.rows.slice(previous.length);
  // A control such as "Older messages" adds its rows above the others.
  return previousStartsAt(more) ? page.rows.slice(0, more) : undefined;
}

/** True if some column of unique values is unchanged. The rows are then the same, with only live figures updated. */
export function hasSameRowNames(previous: string[], { rows, places }: PageRows): boolean {
  if (rows.length !== previous.length || rows.length < 2) return false;
  const before = previous.map((line) => JSON.parse(line) as string[]);
  return places.some((_, column) => {
    const names = rows.map((cells) => cellText(cells[column] ?? ''));
    return new Set(names).size === names.length && names.every((name, index) => name === before[index]?.[column]);
  });
}
