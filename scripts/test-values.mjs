// `npm run test:values [SEED]`: writes 100,000 values with Intl, reads them back, and fails if any reading is wrong.
import { KINDS, LOCALES, readBack } from '../tests/values/oracle.mjs';

const VALUES = 100_000;
const seed = Number(process.argv[2] ?? 1);
if (!Number.isInteger(seed)) throw new Error(`The seed must be a whole number, not "${process.argv[2]}".`);

const kinds = Object.keys(KINDS);
const table = {};
const total = { right: 0, refused: 0, wrong: 0 };
for (const kind of kinds) {
  const { right, refused, wrong } = readBack(kind, VALUES / kinds.length, seed);
  for (const misreading of wrong.slice(0, 10)) console.error(misreading);
  table[kind] = { right, refused, wrong: wrong.length };
  for (const key of Object.keys(total)) total[key] += table[kind][key];
}
console.table({ ...table, total });
console.log(`${VALUES} values in ${LOCALES.length} locales, with the seed ${seed}: ${total.wrong} read wrongly.`);
process.exitCode = total.wrong > 0 ? 1 : 0;
