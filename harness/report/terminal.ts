// Formats a trial's failure, and tables, as text that is safe to print on a terminal.
import type { Values } from '../../agent/contract/result.ts';
import { pluralize, truncate } from '../../agent/contract/format.ts';
import { describePlace, type StaleStep } from '../../agent/contract/stale.ts';
import type { Check, GradedRow, TrialRecord } from '../trial/store/record.ts';
import { findEvents } from '../trial/store/trial-files.ts';
import { CHECK_WORDS, claimText, falseSuccessText, notDone, notDoneText, SUMMARY_WORDS, verdictWord } from './words.ts';

const FAILED_STEPS = 3;
const MAX_DIFFERENCES = 20;
const MAX_CELL = 100;

// oxlint-disable-next-line no-control-regex -- these are the characters to remove
const ESCAPES = /\u001b\[[0-?]*[ -/]*[@-~]|\u001b\][^\u0007\u001b\n]*(?:\u0007|\u001b\\)/g;
const CONTROLS = /[^\P{Cc}\n\t]|[\u202a-\u202e\u2066-\u2069\ufffe\uffff]/gu;

/** Removes the characters that could move the cursor, recolour the terminal or reverse the text after them. */
export function plain(text: string): string {
  return text.replace(ESCAPES, '').replace(CONTROLS, '').toWellFormed();
}

/** Puts text on one line, because a CI runner may obey a line that starts like `::error::`, even if a page wrote it. */
export function oneLine(text: string, length = 400): string {
  return truncate(plain(text).replace(/\s*[\n\t]\s*/g, ' '), length);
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

/** Quotes a value. If it shares a long start with `other`, the quote begins just before they first differ. */
function quoted(value: string | null | undefined, other?: string | null): string {
  if (value === null || value === undefined) return 'nothing';
  let same = 0;
  while (same < value.length && value[same] === other?.[same]) same++;
  const text = same > 300 ? `…${value.slice(same - 60)}` : value;
  return `"${oneLine(text)}"`;
}

export function rowDifferences(row: GradedRow, { rows }: TrialRecord): string[] {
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

function checkLine({ name, outcome, safety, expected, actual }: Check): string {
  let mark = safety ? ' (unsafe)' : '';
  if (outcome === 'unobservable') mark = ` (${CHECK_WORDS.unobservable})`;
  return `check ${quoted(name)}${mark}: expected ${oneLine(expected)}, actual ${oneLine(actual)}`;
}

function staleLines(stale: StaleStep): string[] {
  const trail = stale.includedFrom.map((place) => `, included from ${describePlace(place)}`).toReversed();
  const advice = stale.nearest.length > 0 ? ' If one of these is what it means, write:' : '';
  const heading = oneLine(`stale step: ${describePlace(stale)}${trail.join('')}.${advice}`, 2000);
  return [heading, ...stale.nearest.map(({ write }) => `  ${oneLine(write, 2000)}`)];
}

/** Names what was rejected or held back. Only a trial's saved events tell, so a bare record gives nothing. */
export function notDoneLine({ dir }: TrialRecord & { dir?: string }): string {
  return dir ? oneLine(notDoneText(notDone(findEvents(dir))), 2000) : '';
}

/** Gathers the evals that each stale step broke, so that a step which many share is listed once. */
export class StaleSteps {
  private readonly byPlace = new Map<string, { stale: StaleStep; evals: Set<string> }>();

  add({ id, outcome, stale }: Pick<TrialRecord, 'id' | 'outcome' | 'stale'>): void {
    if (!stale || outcome !== 'fail') return;
    const found = this.byPlace.get(describePlace(stale)) ?? { stale, evals: new Set() };
    this.byPlace.set(describePlace(stale), found);
    found.evals.add(id);
  }

  /** The step that broke the most evals comes first. */
  lines(): string[] {
    const steps = [...this.byPlace.values()].sort((a, b) => b.evals.size - a.evals.size);
    return steps.flatMap(({ stale, evals }) => {
      const names = [...evals].sort().map((id) => oneLine(id));
      const broken = `  It broke ${pluralize(names.length, 'eval')}: ${names.join(', ')}`;
      return [...staleLines({ ...stale, includedFrom: [] }), broken];
    });
  }
}

/** Says why the trial did not pass: a headline, then one line for each thing that is wrong. */
export function failureMessage(record: TrialRecord): string {
  const { id, source, outcome, error = '', table, claimed } = record;
  const name = `${oneLine(record.case === undefined ? id : `${id} › case ${record.case}`)} [${source}]`;
  if (outcome === 'error') return `${name} was ${verdictWord(record)}: ${plain(error).replaceAll('\n', '\n  ')}`;
  if (outcome === 'skipped') return `${name} was skipped: ${oneLine(error)}`;

  // If the agent gave no rows, listing each missing one would hide the cause. The rows check gives their number.
  const differences = record.rows.length === 0 ? [] : (table?.rows.flatMap((row) => rowDifferences(row, record)) ?? []);
  const more = differences.length - MAX_DIFFERENCES;
  const lines = [
    ...(claimed !== 'success' && record.summary
      ? [`${SUMMARY_WORDS[record.summaryBy]}: ${oneLine(record.summary, 1000)}`]
      : []),
    ...(record.stale ? staleLines(record.stale) : []),
    ...record.steps
      .filter(({ failed }) => failed)
      .slice(-FAILED_STEPS)
      .filter(({ message }) => !record.summary.includes(message))
      .map(({ step, message }) => `step ${step} failed: ${oneLine(message)}`),
    ...differences.slice(0, MAX_DIFFERENCES),
    ...(more > 0 ? [`and ${more} more differences`] : []),
    ...record.checks.filter((check) => check.outcome === 'fail' || check.outcome === 'unobservable').map(checkLine),
    ...record.findings.map((finding) => `verifier: ${oneLine(finding)}`),
  ];
  const refuted = record.falseSuccess ? ` ${falseSuccessText(record)}` : '';
  const headline = `${name} ${verdictWord(record)}. ${claimText(record)}${refuted}`;
  return [headline, notDoneLine(record), ...lines].filter(Boolean).join('\n  ');
}
