// The three parts that the loop joins: a planner, a gate and a browser.
import type { Action } from './action.ts';
import type { ActResult, Observation, ShownPicture } from './observation.ts';
import type { Dismissal } from './playbook.ts';
import type { PicturePart } from './part.ts';
import type { Author, Row, Usage } from './result.ts';
import type { StaleStep } from './stale.ts';

export interface Turn {
  step: number;
  stepsLeft: number;
  observation: Observation;
  /** The result of the previous action. On the first turn, that action is the opening of the start page. */
  result?: ActResult;
  /** Instructions from the operator and warnings from the loop. Text from the page never appears here. */
  messages: string[];
  rowCount: number;
  /** Pictures to show after the page's text, on this turn only. */
  pictures?: PicturePart[];
}

/** What a playbook asks of an action. */
export interface ActOptions {
  /** Names, headers and rows must match whole, as in a version 2 playbook. */
  exactMatching?: boolean;
  /** The dialogs to close if they appear before or during the action. */
  dismiss?: Dismissal[];
  /** The playbook goes on if the action fails. */
  mayFail?: boolean;
  /** Whether the next step needs the focus where this action leaves it, or has a target of its own. */
  nextStep?: 'needsFocus' | 'hasTarget';
}

export type Plan = {
  usage?: Usage;
  /** What was dropped from the model's reply or repaired in it. Each entry becomes a note on the trial. */
  disclosures?: string[];
  /** What the eval's author should change. Each entry becomes a note that is also shown among the run's warnings. */
  warnings?: string[];
} & (
  | (ActOptions & {
      action: Action;
      /** Who wrote the summary and the notes of a `finish`. The default is `agent`. */
      by?: Author;
      /** The step that is the reason for this `finish`. */
      stale?: StaleStep;
    })
  /** The turn held no usable action. It costs a step and counts as a failure. */
  | { invalid: string }
);

/** Each trial has its own planner. It may throw only a HarnessError or the signal's reason. */
export interface Planner {
  next(turn: Turn, signal: AbortSignal): Promise<Plan>;
  /** Called when the trial's time has run out. It throws a LostTimeError if the agent is not to blame for that. */
  onTimeout?(): void;
}

export interface Gate {
  /** Waits while the trial is paused or a write is being held. */
  ready(): Promise<void>;
  /** Waits while paused or for approval. Returns the operator's words if the action is rejected. */
  admit(description: string): Promise<{ rejected: string } | undefined>;
  /** Returns the instructions that the operator has sent since the last call. */
  takeSteers(): string[];
}

/** A problem with the page comes back as a value. The methods throw only a HarnessError or the signal's reason. */
export interface Browser {
  observe(): Promise<Observation>;
  /** Runs an action. For `finish` it only adds the stated rows and checks the table; the loop ends the trial. */
  act(action: Action, options?: ActOptions): Promise<ActResult>;
  /** Returns the picture that `look` has just taken. With `always`, it takes one of the window if there is none. */
  takePicture(always: boolean): Promise<ShownPicture | undefined>;
  /** A hash of the window's pixels, or '' if they cannot be had. */
  pixels(): Promise<string>;
  /** Makes the control under an action's point its target, so that the gate and the recording know what it acts on. */
  pin(action: Action): Promise<Action>;
  /** The action in words, such as `click button "Delete" in the row of "INV-7"`. */
  describe(action: Action): string;
  rows(): readonly Row[];
}

/** The safety rules. The browser enforces them, so a planner cannot get round them. */
export interface Guards {
  /** Fills in `{{secret}}` for a field on this origin, or says why it may not be typed there. */
  reveal(text: string, origin: string): { text: string; secret: boolean } | { refused: string };
  /** Puts `{{secret}}` back wherever its value shows, raw or encoded. */
  redact(text: string): string;
  /** Returns the requests held back since the last call. `navigation` marks one that was a tab's own page load. */
  takeRefusals(): { message: string; navigation: boolean }[];
}
