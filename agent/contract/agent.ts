// The three parts that the loop joins: a planner, a gate and a browser.
import type { Action } from './action.ts';
import type { ActResult, Observation } from './observation.ts';
import type { Author, Row, Usage } from './result.ts';

export interface Turn {
  step: number;
  stepsLeft: number;
  observation: Observation;
  /** What came of the previous turn's action; on the first turn, of opening the start page. */
  result?: ActResult;
  /** From the operator or the loop, never from the page: a steer, or a warning about going in circles. */
  messages: string[];
  rowCount: number;
}

export type Plan = {
  usage?: Usage;
  /** What code dropped or repaired on the way. Each becomes a note. */
  disclosures?: string[];
} & (
  | {
      action: Action;
      /** Whose words a `finish` carries. The default is `agent`. */
      by?: Author;
    }
  /** The turn held no usable action. It costs a step and counts as a failure. */
  | { invalid: string }
);

/** One per trial. Throws only a HarnessError, or the signal's reason. */
export interface Planner {
  next(turn: Turn, signal: AbortSignal): Promise<Plan>;
}

export interface Gate {
  /** Waits while the trial is paused or a write is being held. */
  ready(): Promise<void>;
  /** Waits while paused or for approval. Returns the operator's words if the action is rejected. */
  admit(description: string): Promise<{ rejected: string } | undefined>;
  /** Steers that have come since the last call. */
  takeSteers(): string[];
}

/** Trouble with the page comes back as a value. The methods throw only a HarnessError, or the trial signal's reason. */
export interface Browser {
  observe(): Promise<Observation>;
  /** Every action but `finish`, for which it only takes in the stated rows and makes the last notes on the table. */
  act(action: Action): Promise<ActResult>;
  /** The action in words, with an element number resolved: `click button "Delete" in the row of "INV-7"`. */
  describe(action: Action): string;
  rows(): readonly Row[];
}

/** The rules that hold below the planner. */
export interface Guards {
  /** Fills in `{{secret}}` for a field on this origin, or says why it may not be typed there. */
  reveal(text: string, origin: string): { text: string; secret: boolean } | { refused: string };
  /** Puts `{{secret}}` back wherever its value shows, raw or encoded. */
  redact(text: string): string;
  /** What the network guards have held back since the last call. `navigation`: it was a tab's own page load. */
  takeRefusals(): { message: string; navigation: boolean }[];
}
