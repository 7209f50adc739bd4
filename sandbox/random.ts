// Repeatable chance: the same seed gives the same draws on every machine.
import { createHash } from 'node:crypto';

/** Each call of the result draws a whole number from 0 up to, but not including, `below`. */
export function drawsFrom(seed: string): (below: number) => number {
  let count = 0;
  return (below) => createHash('sha256').update(`${count++}:${seed}`).digest().readUInt32BE() % below;
}

export function shuffled<T>(items: T[], seed: string): T[] {
  const draw = drawsFrom(seed);
  return items
    .map((item) => ({ item, place: draw(2 ** 32) }))
    .sort((a, b) => a.place - b.place)
    .map(({ item }) => item);
}
