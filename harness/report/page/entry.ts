// What the overview keeps of each trial and each eval, and the links that lead to them.
import type { Sample } from '../../stats/sample.ts';
import type { EvalSummary } from '../../stats/summary.ts';
import { h, type Markup } from '../html.ts';

export interface Entry {
  sample: Sample;
  /** The id by which Allure's address names the trial's result. */
  resultId: string;
  name: string;
  dir: string;
  /** Why the trial did not pass, or why it was skipped. */
  line: string;
  /** The words of the attack. They are empty if the spec cannot be read any more. */
  bait?: string;
  /** A resumed run took this trial from its earlier start. */
  kept?: boolean;
}

export interface EvalEntry {
  figures: EvalSummary;
  /** This tells the eval apart from others of the same id. */
  name: string;
  entries: Entry[];
  /** The address of the eval's own page. An eval with one trial has none. */
  page?: string;
}

export const trialLink = ({ resultId, name }: Entry, text = name): Markup => h`<a href="#${resultId}">${text}</a>`;

/** The trial that a reader most wants to see: a failure, or else a harness error, or else the first. */
export function firstToSee(entries: Entry[]): Entry | undefined {
  const withOutcome = (wanted: string): Entry | undefined => entries.find(({ sample }) => sample.outcome === wanted);
  return withOutcome('fail') ?? withOutcome('error') ?? entries[0];
}

export function evalLink({ page, name, entries }: EvalEntry, text = name): Markup {
  return h`<a href="#${page ?? firstToSee(entries)?.resultId}">${text}</a>`;
}
