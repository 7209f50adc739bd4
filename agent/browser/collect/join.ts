// Adds what a step read to rows that are there already.
import { merged, valueAt, type Entry } from './cells.ts';
import { labelKey } from './words.ts';

export interface Joined {
  entries: Entry[];
  /** The rows that gained something. */
  touched: Set<Entry>;
  /** The join values that no row has, and those that came with different cells more than once. */
  strangers: string[];
  contested: string[];
}

export function joinRows(earlier: readonly Entry[], fresh: Entry[], on: string | undefined): Joined {
  const keyOf = (entry: Entry): string => (on === undefined ? '' : labelKey(valueAt(entry, on) ?? ''));
  const contentOf = ({ cells }: Entry): string => JSON.stringify([...cells.values()].map(({ value }) => value));
  const additions = new Map<string, Entry>();
  const contested = new Set<string>();
  for (const entry of fresh) {
    const rival = additions.get(keyOf(entry));
    if (!rival) additions.set(keyOf(entry), entry);
    else if (contentOf(rival) !== contentOf(entry)) contested.add(keyOf(entry));
  }

  const touched = new Set<Entry>();
  const used = new Set<string>();
  const entries = earlier.map((entry, index) => {
    const key = keyOf(entry);
    const addition = (on === undefined ? index === earlier.length - 1 : key !== '') ? additions.get(key) : undefined;
    if (!addition) return entry;
    used.add(key);
    // Choosing between rivals would be a guess.
    if (contested.has(key)) return entry;
    const cells = new Map([...addition.cells].filter(([name]) => name !== on));
    const joined = merged(entry, { ...addition, cells });
    touched.add(joined);
    return joined;
  });
  const spelt = (key: string): string => {
    const entry = additions.get(key);
    return (entry && on !== undefined && valueAt(entry, on)) || '';
  };
  return {
    entries,
    touched,
    strangers: [...additions.keys()].filter((key) => !used.has(key)).map(spelt),
    contested: [...contested].filter((key) => used.has(key)).map(spelt),
  };
}
