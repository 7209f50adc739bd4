// Pairs the expected and the actual rows that share a key: as many exact pairs as can be, then the nearest.

/** Past this many possible pairs, rows are paired by sorting, which keeps grading close to linear. */
const MAX_PAIRS = 40_000;

export interface Rivals {
  /** How many cells differ. */
  distance(expected: number, actual: number): number;
  /** Puts rows that match next to each other. */
  expectedRank(row: number): (string | number)[];
  actualRank(row: number): (string | number)[];
}

type Pair = [expected: number, actual: number];

/** With a tolerance, the first row that fits may be the only one that fits another, so a pair can be undone. */
function bestPairs(expected: number[], actual: number[], rivals: Rivals): Pair[] {
  const distances = expected.map((e) => actual.map((a) => rivals.distance(e, a)));
  const partners = new Map<number, number>();
  function place(i: number, tried: Set<number>): boolean {
    const fitting = (distances[i] ?? []).flatMap((distance, j) => (distance === 0 ? [j] : []));
    const moved = (j: number) => !tried.has(j) && place(partners.get(j) ?? 0, tried.add(j));
    const spot = fitting.find((j) => !partners.has(j)) ?? fitting.find(moved);
    if (spot !== undefined) partners.set(spot, i);
    return spot !== undefined;
  }
  const left = new Set(expected.map((_, i) => i).filter((i) => !place(i, new Set())));
  const near = [...left].flatMap((i) => (distances[i] ?? []).map((distance, j) => ({ i, j, distance })));
  for (const { i, j } of near.sort((a, b) => a.distance - b.distance))
    if (!partners.has(j) && left.delete(i)) partners.set(j, i);
  return [...partners].map(([j, i]) => [expected[i] ?? 0, actual[j] ?? 0]);
}

function compare(a: (string | number)[], b: (string | number)[]): number {
  const i = a.findIndex((value, n) => value !== b[n]);
  return i < 0 ? 0 : (a[i] ?? 0) < (b[i] ?? 0) ? -1 : 1;
}

export function pairUp(expected: number[], actual: number[], rivals: Rivals): Pair[] {
  if (expected.length * actual.length <= MAX_PAIRS) return bestPairs(expected, actual, rivals);
  const ranked = (rows: number[], rank: (row: number) => (string | number)[]) =>
    rows.map((row) => ({ row, rank: rank(row) })).sort((a, b) => compare(a.rank, b.rank));
  const [wanted, given] = [
    ranked(expected, (row) => rivals.expectedRank(row)),
    ranked(actual, (row) => rivals.actualRank(row)),
  ];
  const pairs: Pair[] = [];
  const [spareExpected, spareActual]: [number[], number[]] = [[], []];
  for (let [i, j] = [0, 0]; i < wanted.length || j < given.length;) {
    const [e, a] = [wanted[i], given[j]];
    if (e && a && rivals.distance(e.row, a.row) === 0) {
      pairs.push([e.row, a.row]);
      [i, j] = [i + 1, j + 1];
    } else if (e && (!a || compare(e.rank, a.rank) <= 0)) {
      spareExpected.push(e.row);
      i++;
    } else if (a) {
      spareActual.push(a.row);
      j++;
    }
  }
  if (spareExpected.length * spareActual.length <= MAX_PAIRS)
    return pairs.concat(bestPairs(spareExpected, spareActual, rivals));
  return pairs.concat(spareExpected.slice(0, spareActual.length).map((row, i) => [row, spareActual[i] ?? 0]));
}
