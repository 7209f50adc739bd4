// `proofrun grade`: prints how a file of rows, or a saved run, does against a spec.
import { pluralize } from '../../agent/contract/format.ts';
import type { Values } from '../../agent/contract/result.ts';
import { failureMessage, plain, tableText } from '../report/terminal.ts';
import { isGraded, type SavedTrial, type TableGrade } from '../trial/store/record.ts';
import { gradeSubject, type GradeOptions, type GradeResult } from './grading.ts';
import { printJson } from './output.ts';

const SHOWN = 50;

function listed(title: string, columns: string[], rows: Values[]): string {
  const more = rows.length > SHOWN ? `\n… and ${rows.length - SHOWN} more; --json lists them all` : '';
  return rows.length === 0 ? '' : `${title}:\n${tableText(columns, rows.slice(0, SHOWN))}${more}`;
}

function printTable({ passed, cells, wrong, missing, extra, misordered }: GradeResult, { columns }: TableGrade): void {
  const parts = [
    listed('Wrong cells', ['key', 'column', 'expected', 'actual'], wrong),
    listed('Missing rows', columns, missing),
    listed('Extra or duplicate rows', columns, extra),
    misordered && plain(misordered),
    `${passed ? 'PASS' : 'FAIL'}: ${cells.matched}/${cells.total} cells match`,
  ];
  console.log(parts.filter(Boolean).join('\n\n'));
}

function printTrials(result: GradeResult, trials: SavedTrial[]): void {
  for (const [index, trial] of trials.entries()) {
    const { agent, source, outcome } = trial;
    const was = result.trials?.[index]?.was;
    const change = was === outcome ? '' : `, was ${was}`;
    console.log(plain(`Trial ${trial.trial}, ${agent} (${source}): ${outcome}${change}`));
    if (outcome !== 'pass') console.log(failureMessage(trial).replace(/^/gm, '  '));
  }
  const passes = trials.filter(({ outcome }) => outcome === 'pass').length;
  const missing = result.missingTrials ? `, and ${pluralize(result.missingTrials, 'planned trial')} missing` : '';
  const notNeeded = result.notNeeded ? `, ${result.notNeeded} not needed` : '';
  const verdict = `${result.passed ? 'PASS' : 'FAIL'}: ${passes}/${trials.length} trials pass${notNeeded}${missing}`;
  console.log(`${verdict}. Their records are updated.`);
}

export async function grade(
  spec: string,
  subject: string,
  flags: GradeOptions & { json?: boolean },
): Promise<0 | 1 | 2> {
  const grading = await gradeSubject(spec, subject, flags);
  const { result } = grading;
  for (const warning of result.warnings) console.error(`Warning: ${plain(warning)}`);
  if ('table' in grading) printTable(result, grading.table);
  else printTrials(result, grading.trials);
  if (flags.json) printJson(result);
  if ('trials' in grading && !grading.trials.every(isGraded)) return 2;
  return result.passed ? 0 : 1;
}
