// A playbook is a list of actions that can be replayed. It says how to reach the answer and never holds the answer.
import type { Action } from './action.ts';
import type { Place } from './stale.ts';
import type { DurableTarget } from './target.ts';

export type PlaybookStep = Action & { mayFail?: boolean };

/** How to close a dialog that may appear at any step. */
export interface Dismissal {
  /** Words that the page shows only while the dialog is open. */
  text?: string;
  click: DurableTarget;
}

export interface Playbook<Step = PlaybookStep> {
  /** In version 2, names, headers and rows match whole. Version 1 also accepts a part, and warns of it. */
  version: 1 | 2;
  source: 'scripted' | 'recorded';
  model?: string;
  date?: string;
  dismiss?: Dismissal[];
  steps: Step[];
}

/** Where a step is written, and how it reads there, before its variables are filled in. */
export interface StepOrigin {
  place: Place;
  /** The `include` steps that lead to the step's file, outermost first. */
  includedFrom: Place[];
  written: PlaybookStep;
  /** The keys that lead to the step in its file. */
  path: (string | number)[];
  /** The variables in force at the step. */
  vars: Record<string, string>;
}

export type ReplayStep = PlaybookStep & { origin?: StepOrigin };
