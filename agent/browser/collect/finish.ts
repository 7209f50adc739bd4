// Takes in the rows that a `finish` states, and says what had to be repaired.
import { counted } from '../../contract/words.ts';
import { merged, typeRows, valueAt, type Draft, type Entry, type Typing } from './cells.ts';
import type { Sheet } from './sheet.ts';
import { quote, some } from './words.ts';

const looseName = (name: string): string => name.toLowerCase().replace(/[\s_-]+/g, '');

/** Returns notes that disclose each repair. */
export function takeStated(
  stated: Record<string, string | null>[],
  sheet: Sheet,
  typing: Typing,
  url: string,
): string[] {
  const declared = Object.keys(sheet.columns);
  const dropped = new Set<string>();
  const renamed = new Set<string>();
  const drafted = stated.map((row) => {
    const drafts = new Map<string, Draft>();
    for (const [given, value] of Object.entries(row)) {
      const exact = declared.length === 0 || declared.includes(given);
      const key = exact
        ? given
        : declared.find((name) => looseName(name) === looseName(given) && !Object.hasOwn(row, name));
      if (key === undefined) dropped.add(quote(given));
      else drafts.set(key, { shown: value ?? '', how: 'stated', url });
      if (key !== undefined && !exact) renamed.add(`${quote(given)} as ${key}`);
    }
    return { drafts, origin: 'stated' };
  });
  const fresh = typeRows(drafted, typing).filter(({ cells }) =>
    [...cells.values()].some(({ value }) => value !== null),
  );

  const entries = [...sheet.entries];
  const key = sheet.names[0] ?? '';
  const unmatched = new Map<string | null, number[]>();
  for (const [index, entry] of entries.entries()) {
    const value = valueAt(entry, key);
    if (!unmatched.get(value)?.push(index)) unmatched.set(value, [index]);
  }
  const conflicts = (a: Entry | undefined, b: Entry): string[] =>
    [...b.cells.keys()].filter(
      (name) => a && valueAt(a, name) !== null && valueAt(b, name) !== null && valueAt(a, name) !== valueAt(b, name),
    );

  const overruled: string[] = [];
  const ragged: string[] = [];
  for (const [position, entry] of fresh.entries()) {
    // With one row on each side, and no first column on one of them, they can only be the same row.
    const sole =
      fresh.length === 1 && entries.length === 1 && entries.concat(entry).some((each) => valueAt(each, key) === null);
    const candidates = sole ? [0] : valueAt(entry, key) === null ? [] : (unmatched.get(valueAt(entry, key)) ?? []);
    const closest = Math.max(
      0,
      candidates.slice(0, 100).findIndex((index) => conflicts(entries[index], entry).length === 0),
    );
    const [index = -1] = candidates.splice(closest, 1);
    const twin = entries[index];
    if (twin) {
      for (const name of conflicts(twin, entry))
        overruled.push(
          `${name} of row ${index + 1} is ${quote(valueAt(twin, name) ?? '')}, not ${quote(valueAt(entry, name) ?? '')}`,
        );
      if ([...entry.cells.keys()].some((name) => valueAt(twin, name) === null && valueAt(entry, name) !== null))
        entries[index] = { ...merged(entry, twin), origin: twin.origin };
    } else {
      entries.push(entry);
      const absent = declared.filter((name) => !entry.cells.has(name));
      if (absent.length > 0) ragged.push(`row ${position + 1} lacks ${absent.join(', ')}`);
    }
  }
  sheet.set(entries);

  return [
    dropped.size > 0 && `Stated keys that are not columns were dropped: ${some([...dropped])}.`,
    renamed.size > 0 && `Stated keys were read as columns: ${some([...renamed])}.`,
    ragged.length > 0 && `Cells missing from stated rows were left empty: ${some(ragged, 5, ragged.length, '; ')}.`,
    fresh.length < stated.length &&
      `Left out ${counted(stated.length - fresh.length, 'stated row')} with no value in any column.`,
    overruled.length > 0 &&
      `Where a stated value differs from the page's, the page's was kept: ${some(overruled, 5, overruled.length, '; ')}.`,
  ].filter((note) => note !== false);
}
