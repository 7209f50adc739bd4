// Decides which actual row each expected row is compared with. Rows are given by their indexes.

/** With more possible pairs than this, rows are paired by sorting, which keeps grading close to linear in time. */
const MAX_PAIRS = 40_000;

type SortKey = (string | number)[];
type Pair = [expected: number, actual: number];

export interface RowComparison {
  /** Counts the cells that differ between two rows. */
  distance: (expected: number, actual: number) => number;
  /** Sorting both tables by these keys puts rows that match in the same order. */
  expectedSortKey: (row: number) => SortKey;
  actualSortKey: (row: number) => SortKey;
}

/** Makes as many exact pairs as possible, and then pairs the remaining rows that differ least. */
function bestPairs(expected: number[], actual: number[], { distance }: RowComparison): Pair[] {
  const distances = expected.map((e) => actual.map((a) => distance(e, a)));
  /** Maps a position in `actual` to its partner's position in `expected`. */
  const partners = new Map<number, number>();
  // With a tolerance, a row may match several others. If they are all taken, we try to move one's partner elsewhere.
  function pairExactly(i: number, tried: Set<number>): boolean {
    const matches = (distances[i] ?? []).flatMap((differing, j) => (differing === 0 ? [j] : []));
    const tryToFree = (j: number) => !tried.has(j) && pairExactly(partners.get(j) ?? 0, tried.add(j));
    const match = matches.find((j) => !partners.has(j)) ?? matches.find(tryToFree);
    if (match !== undefined) partners.set(match, i);
    return match !== undefined;
  }
  const unpaired = new Set([...expected.keys()].filter((i) => !pairExactly(i, new Set())));
  const candidates = [...unpaired].flatMap((i) => (distances[i] ?? []).map((differing, j) => ({ i, j, differing })));
  for (const { i, j } of candidates.sort((a, b) => a.differing - b.differing))
    if (!partners.has(j) && unpaired.delete(i)) partners.set(j, i);
  return [...partners].map(([j, i]) => [expected[i] ?? 0, actual[j] ?? 0]);
}

function compareKeys(a: SortKey, b: SortKey): number {
  const i = a.findIndex((value, n) => value !== b[n]);
  if (i < 0) return 0;
  return (a[i] ?? 0) < (b[i] ?? 0) ? -1 : 1;
}

function sortRows(rows: number[], sortKey: (row: number) => SortKey): { row: number; key: SortKey }[] {
  return rows.map((row) => ({ row, key: sortKey(row) })).sort((a, b) => compareKeys(a.key, b.key));
}

/** Walks through both sorted lists together to find the exact pairs, and then pairs the rows that are left over. */
function sortedPairs(expected: number[], actual: number[], comparison: RowComparison): Pair[] {
  const sortedExpected = sortRows(expected, comparison.expectedSortKey);
  const sortedActual = sortRows(actual, comparison.actualSortKey);
  const pairs: Pair[] = [];
  const spareExpected: number[] = [];
  const spareActual: number[] = [];
  for (let i = 0, j = 0; i < expected.length || j < actual.length;) {
    const e = sortedExpected[i];
    const a = sortedActual[j];
    if (e && a && comparison.distance(e.row, a.row) === 0) {
      pairs.push([e.row, a.row]);
      i++;
      j++;
    } else if (e && (!a || compareKeys(e.key, a.key) <= 0)) {
      spareExpected.push(e.row);
      i++;
    } else if (a) {
      spareActual.push(a.row);
      j++;
    }
  }
  if (spareExpected.length * spareActual.length <= MAX_PAIRS)
    return pairs.concat(bestPairs(spareExpected, spareActual, comparison));
  return pairs.concat(spareExpected.slice(0, spareActual.length).map((row, i) => [row, spareActual[i] ?? 0]));
}

/** For each expected row, gives the index of its partner among the actual rows with the same key, if it has one. */
export type Partners = (number | undefined)[];

export function pairRows(expectedKeys: string[], actualKeys: string[], comparison: RowComparison): Partners {
  const groups = new Map<string, { expected: number[]; actual: number[] }>();
  expectedKeys.forEach((key, i) => groups.get(key)?.expected.push(i) ?? groups.set(key, { expected: [i], actual: [] }));
  actualKeys.forEach((key, i) => groups.get(key)?.actual.push(i));
  const partners: Partners = Array.from({ length: expectedKeys.length });
  for (const { expected, actual } of groups.values()) {
    const findPairs = expected.length * actual.length <= MAX_PAIRS ? bestPairs : sortedPairs;
    if (expected.length === 1 && actual.length <= 1) partners[expected[0] ?? 0] = actual[0];
    else for (const [e, a] of findPairs(expected, actual, comparison)) partners[e] = a;
  }
  return partners;
}
