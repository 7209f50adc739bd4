// Compares a list with what it was before `next` was clicked: has it grown, turned, or only ticked?
import { PLACEHOLDER, textOf, type PageRows, type Shown } from './messages.ts';

const AGE = /\d+ ?\p{L}+ ago|just now|an? (few )?\p{L}+ ago/giu;

export const linesOf = ({ rows }: PageRows): string[] => rows.map((cells) => JSON.stringify(cells.map(textOf)));

export const isLoading = ({ rows }: PageRows): boolean =>
  rows.length > 0 && rows.every((cells) => cells.every((cell) => !cell || PLACEHOLDER.test(textOf(cell))));

/** The new rows, if the earlier ones are still there. Their ages, and the odd count, may have moved on. */
export function addedTo(previous: string[], page: PageRows): Shown[][] | undefined {
  const lines = linesOf(page);
  const more = lines.length - previous.length;
  if (more <= 0 || previous.length === 0) return undefined;
  const standAt = (offset: number): boolean =>
    previous.filter((line, index) => line.replace(AGE, '') === lines[offset + index]?.replace(AGE, '')).length >=
    previous.length * 0.8;
  // "Older messages" come above the others.
  return standAt(0) ? page.rows.slice(previous.length) : standAt(more) ? page.rows.slice(0, more) : undefined;
}

/** Some column names each row as it did before, so only live figures may have changed. */
export function namesSameRows(previous: string[], { rows, places }: PageRows): boolean {
  if (rows.length !== previous.length || rows.length < 2) return false;
  const before = previous.map((line) => JSON.parse(line) as string[]);
  return places.some((_, column) => {
    const names = rows.map((cells) => textOf(cells[column] ?? ''));
    return new Set(names).size === names.length && names.every((name, index) => name === before[index]?.[column]);
  });
}
