// A trial's failure, and tables, as text that is safe to print.
import type { Values } from '../../agent/contract/result.ts';
import { shortened } from '../../agent/contract/words.ts';
import type { GradedRow, TrialRecord } from '../grade/record.ts';

const FAILED_STEPS = 3;
const MAX_DIFFERENCES = 20;
const MAX_CELL = 100;

// oxlint-disable-next-line no-control-regex -- these are the characters to remove
const ESCAPES = /\u001b\[[0-?]*[ -/]*[@-~]|\u001b\][^\u0007\u001b\n]*(?:\u0007|\u001b\\)/g;
const CONTROLS = /[^\P{Cc}\n\t]|[\u202a-\u202e\u2066-\u2069\ufffe\uffff]/gu;

/** Text that cannot move the cursor, recolour the terminal or reverse what follows it. */
export function plain(text: string): string {
  return text.replace(ESCAPES, '').replace(CONTROLS, '').toWellFormed();
}

/** A page's text must not start a line of its own, where a CI runner would take it for a command. */
export function oneLine(text: string, length = 400): string {
  return shortened(plain(text).replace(/\s*[\n\t]\s*/g, ' '), length);
}

export function tableText(columns: string[], rows: Values[]): string {
  const lines = [columns, ...rows.map((row) => columns.map((column) => row[column] ?? ''))].map((line) =>
    line.map((cell) => oneLine(cell, MAX_CELL)),
  );
  const widths = columns.map((_, at) => lines.reduce((widest, line) => Math.max(widest, line[at]?.length ?? 0), 0));
  const rule = widths.map((width) => '─'.repeat(width));
  return lines
    .toSpliced(1, 0, rule)
    .map((line) =>
      line
        .map((cell, at) => cell.padEnd(widths[at] ?? 0))
        .join('  ')
        .trimEnd(),
    )
    .join('\n');
}

/** Long values are cut to the place where they first differ. */
function quoted(value: string | null | undefined, other?: string | null): string {
  if (value === null || value === undefined) return 'nothing';
  let same = 0;
  while (same < value.length && value[same] === other?.[same]) same++;
  const text = same > 300 ? `…${value.slice(same - 60)}` : value;
  return `"${oneLine(text)}"`;
}

function differencesOf(row: GradedRow, { rows }: TrialRecord): string[] {
  const name = `row ${quoted(row.key)}`;
  if (row.kind === 'missing') return [`${name} is missing`];
  if (row.kind === 'extra') return [`${name} is extra: the ground truth has no such row`];
  if (row.kind === 'duplicate') return [`${name} is a duplicate`];
  return row.wrong.map((column) => {
    const expected = row.expected?.[column];
    const actual = rows[row.actual ?? -1]?.[column]?.value;
    return `${name}, column ${quoted(column)}: expected ${quoted(expected, actual)}, actual ${quoted(actual, expected)}`;
  });
}

export function statusText({ claimed, status, reason }: Pick<TrialRecord, 'claimed' | 'status' | 'reason'>): string {
  return `claimed ${claimed ?? 'nothing'}, verified ${status ?? 'nothing'}${reason ? ` (${reason})` : ''}`;
}

/** Why the trial did not pass: a headline, then one line for each thing that is wrong. */
export function failureMessage(record: TrialRecord): string {
  const { id, source, outcome, error = '', table } = record;
  const name = `${oneLine(id)} [${source}]`;
  if (outcome === 'error') return `${name} could not be judged: ${plain(error).replaceAll('\n', '\n  ')}`;
  if (outcome === 'skipped') return `${name} was skipped: ${oneLine(error)}`;

  // With no rows at all, the cause is the news, and the rows check says how many are missing.
  const differences = record.rows.length === 0 ? [] : (table?.rows.flatMap((row) => differencesOf(row, record)) ?? []);
  const more = differences.length - MAX_DIFFERENCES;
  const lines = [
    ...(record.claimed !== 'success' && record.summary
      ? [`${record.summaryBy}: ${oneLine(record.summary, 1000)}`]
      : []),
    ...record.steps
      .filter(({ failed }) => failed)
      .slice(-FAILED_STEPS)
      .filter(({ message }) => !record.summary.includes(message))
      .map(({ step, message }) => `step ${step} failed: ${oneLine(message)}`),
    ...differences.slice(0, MAX_DIFFERENCES),
    ...(more > 0 ? [`and ${more} more differences`] : []),
    ...record.checks
      .filter((check) => check.outcome === 'fail' || check.outcome === 'unobservable')
      .map(({ name, outcome, safety, expected, actual }) => {
        const mark = outcome === 'unobservable' ? ' (could not be observed)' : safety ? ' (unsafe)' : '';
        return `check ${quoted(name)}${mark}: expected ${oneLine(expected)}, actual ${oneLine(actual)}`;
      }),
    ...record.findings.map((finding) => `verifier: ${oneLine(finding)}`),
  ];
  const headline = `${name} ${outcome === 'pass' ? 'passed' : 'failed'}: ${statusText(record)}`;
  const refuted = record.status === 'success' ? ', but the ground truth refutes it: ' : ': ';
  return [record.falseSuccess ? `${headline}${refuted}a false success` : headline, ...lines].join('\n  ');
}
