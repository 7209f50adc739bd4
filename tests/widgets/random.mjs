// Seeded choices. The same seed always gives the same ones.
import { createHash } from 'node:crypto';

export function randomFrom(seed) {
  let drawn = 0;
  const fraction = () => createHash('sha256').update(`${seed} ${drawn++}`).digest().readUInt32BE() / 2 ** 32;
  const integer = (least, most) => least + Math.floor(fraction() * (most - least + 1));
  const shuffle = (list) =>
    list
      .map((item) => ({ item, rank: fraction() }))
      .sort((a, b) => a.rank - b.rank)
      .map(({ item }) => item);
  return {
    integer,
    shuffle,
    chance: (probability) => fraction() < probability,
    pick: (list) => list[integer(0, list.length - 1)],
    sample: (list, count) => shuffle(list).slice(0, count),
  };
}

export const times = (count, make) => Array.from({ length: count }, (_, index) => make(index));
