// Grading one CSV file against another, beside only parsing the two.
import assert from 'node:assert/strict';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { parse } from 'csv-parse/sync';
import { taskColumns } from '#agent/contract/task';
import { gradeTable } from '#harness/score/table/grade';
import { differences } from '#harness/trial/store/score';
import { loadAnswer, loadTruth } from '#harness/truth/load';
import { beside, inTurn } from '../figures.mjs';
import { COLUMNS, ledger, shown, writeCsv } from '../ledger.mjs';

const WRONG_EVERY = 100;

/** The answer is in the site's formats and in reverse order, with a wrong cell in every hundredth row. */
function contenders(count, dir) {
  const rows = ledger(count);
  const given = rows.map((row, at) => shown(at % WRONG_EVERY ? row : { ...row, items: '0' })).reverse();
  const files = [writeCsv(join(dir, `truth-${count}.csv`), rows), writeCsv(join(dir, `answer-${count}.csv`), given)];
  const options = { dir, columns: taskColumns({ columns: COLUMNS }) };
  return {
    parse: () => files.map((file) => parse(readFileSync(file))),
    grade: async () => {
      const [truth, answer] = [await loadTruth(files[0], options), await loadAnswer(files[1], options)];
      assert.equal(differences(gradeTable(truth, answer, options), answer).wrong.length, count / WRONG_EVERY);
    },
  };
}

export async function* measureGrade({ scratch }) {
  const small = contenders(10_000, scratch).grade;
  const times = await inTurn({ ...contenders(100_000, scratch), small }, { rounds: 5 });
  yield beside('Grade 100,000 rows', times.grade, 'csv-parse', times.parse, { atMost: 3 });
  yield beside('Grade 100,000 rows', times.grade, '10,000 rows', times.small, { atMost: 12 });
}
