// What `proofrun check` prints.
import { pluralize } from '../../agent/contract/format.ts';
import { oneLine, plain } from '../report/terminal.ts';
import type { Proof, SpecReport } from './proof.ts';

const MARKS = { pass: '✓', fail: '✘', inconclusive: '?', error: '!' };
const indented = (text: string): string => plain(text).replaceAll('\n', `\n${' '.repeat(16)}`);

function proofText({ agent, outcome, by, detail, cases }: Proof): string {
  const words = {
    holds: by ? `caught by ${oneLine(by.join(', '))}` : 'passes',
    broken: agent === 'playbook' ? 'DOES NOT PASS' : 'NOT CAUGHT',
    unproven: 'unproven',
    'not-applicable': 'not applicable',
  }[outcome];
  const where = cases ? ` in ${cases.length > 1 ? 'cases' : 'case'} ${oneLine(cases.join(', '))}` : '';
  return `    ${agent.padEnd(12)}${words}${where}${detail ? `: ${indented(detail)}` : ''}`;
}

export function reportText({ id, file, verdict, error, cases, proofs, warnings }: SpecReport): string {
  return [
    `${MARKS[verdict]} ${oneLine(id)}  ${oneLine(file)}${cases ? `, ${pluralize(cases, 'case')}` : ''}`,
    ...(error === undefined ? [] : [`    error       ${indented(error)}`]),
    ...proofs.map(proofText),
    ...warnings.map((warning) => `    warning     ${oneLine(warning)}`),
  ].join('\n');
}

export function totalText(reports: SpecReport[]): string {
  const ids = (wanted: SpecReport['verdict']): string[] =>
    reports.filter(({ verdict }) => verdict === wanted).map(({ id }) => id);
  const others = { Rejected: ids('fail'), Unproven: ids('inconclusive'), 'Could not be checked': ids('error') };
  return [
    `\n${ids('pass').length} of ${pluralize(reports.length, 'spec')} can pass and can fail. No model was used.`,
    ...Object.entries(others).flatMap(([name, list]) =>
      list.length > 0 ? [`${name}: ${oneLine(list.join(', '))}`] : [],
    ),
  ].join('\n');
}
