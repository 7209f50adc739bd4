// Sets two finished trials side by side, step by step.
import { alignTrials } from '../report/align.ts';
import type { NotDone } from '../report/words.ts';
import type { SavedTrial, StepSummary } from '../trial/store/record.ts';
import { readTrial } from '../trial/store/trial-files.ts';
import type { ComparedStep, Comparison, TrialListing } from './api.ts';
import { notDoneIn, toVerdict } from './ending.ts';

const MOST_VALUES = 5;

type Side = SavedTrial & { notDone: NotDone[] };

function readSide(dir: string): Side {
  const trial = readTrial(dir);
  return { ...trial, notDone: notDoneIn(trial) };
}

/** The rows that a step read, each as one line of text. */
function rowsRead({ rows }: SavedTrial, step?: StepSummary): string[] {
  const cells = rows.map((row) => Object.entries(row).filter(([, cell]) => step && cell.step === step.step));
  const lines = cells.map((row) => row.map(([column, { value }]) => `${column}: ${value ?? '(empty)'}`).join(', '));
  return lines.filter(Boolean);
}

function toStep(trial: Side, summary: StepSummary | undefined, rows: string[]): ComparedStep | undefined {
  if (!summary) return undefined;
  const { step, why, description, message, failed } = summary;
  const setback = trial.notDone.find((each) => each.step === step)?.how ?? (failed ? 'failed' : undefined);
  const picture = trial.artifacts.findLast((each) => each.kind === 'step' && each.step <= step);
  const shown = picture && { path: picture.path, step: picture.step };
  const ownRows = { rows: rows.slice(0, MOST_VALUES), moreRows: Math.max(0, rows.length - MOST_VALUES) };
  return { step, why, description, message, setback, picture: shown, ...ownRows };
}

function without(lines: string[], others: string[]): string[] {
  const shared = new Set(others);
  return lines.filter((line) => !shared.has(line));
}

export function compareTrials(leftDir: string, rightDir: string, listing: (dir: string) => TrialListing): Comparison {
  const [left, right] = [readSide(leftDir), readSide(rightDir)];
  const { steps, first } = alignTrials(left, right);
  const lines = steps.map(({ left: one, right: other, difference }): Comparison['lines'][number] => {
    const [leftRows, rightRows] = difference === 'values' ? [rowsRead(left, one), rowsRead(right, other)] : [[], []];
    return {
      difference,
      steps: [toStep(left, one, without(leftRows, rightRows)), toStep(right, other, without(rightRows, leftRows))],
    };
  });
  const sides = [
    { listing: listing(leftDir), verdict: toVerdict(left) },
    { listing: listing(rightDir), verdict: toVerdict(right) },
  ];
  return { sides, lines, first };
}
