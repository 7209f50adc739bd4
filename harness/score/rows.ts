// Scores the trial's table against the ground truth.
import { pluralize } from '../../agent/contract/format.ts';
import { taskColumns } from '../../agent/contract/task.ts';
import type { TableGrade } from '../trial/store/record.ts';
import { tableScore } from '../trial/store/score.ts';
import { compared, NEEDS_MODEL, skipped, type Score, type ScorerInput } from './scorer.ts';
import { endedEarly } from './status.ts';
import { gradeTable } from './table/grade.ts';

function describeTable({ cells, rows, misordered, warnings = [] }: TableGrade): string {
  const faults = ['wrong', 'missing', 'extra', 'duplicate'].flatMap((kind) => {
    const count = rows.filter((row) => row.kind === kind).length;
    return count > 0 ? [pluralize(count, `${kind} row`)] : [];
  });
  const matched = `${cells.matched} of ${pluralize(cells.total, 'cell')} match`;
  return [[matched, ...faults, misordered].filter(Boolean).join('; '), ...warnings].join('. Warning: ');
}

export function scoreRows(trial: ScorerInput): Score[] {
  const { truth, rows, expect, task, source } = trial;
  if (!truth) return [];
  const table = gradeTable(truth, rows, { ...expect, columns: taskColumns(task), source });
  const details = { table };
  const expected = `${pluralize(truth.rows.length, 'row')}, ${pluralize(table.cells.total, 'cell')}`;
  // Having no rows is not the answer "there are none" if the agent never gave an answer.
  if (truth.rows.length === 0 && endedEarly(trial))
    return [{ name: 'rows', ...compared(false, expected, 'The agent ended without an answer.'), details }];
  const comparison = compared(table.passed, expected, describeTable(table));
  const score = { name: 'rows', ...comparison, score: tableScore(table), refutesSuccess: !table.passed, details };

  const proseColumns = [...new Set(table.rows.flatMap((row) => row.skipped ?? []))];
  if (proseColumns.length === 0) return [score];
  const prose = { name: 'prose', ...skipped(`The words in ${proseColumns.join(', ')}`, NEEDS_MODEL), details };
  const nothingCompared = table.cells.total === 0 && table.passed;
  return nothingCompared ? [prose] : [score, prose];
}

/** Shows in every report that nobody has reviewed the ground truth. */
export function scoreReview({ unreviewed }: ScorerInput): Score[] {
  if (!unreviewed) return [];
  const actual = "unreviewed: it is an agent's own answer. Check it, then remove `unreviewed` from the spec";
  return [{ name: 'ground truth reviewed', ...skipped('ground truth that a person has checked', actual) }];
}
