// What the browser tells the planner.
import type { Action } from './action.ts';
import type { PicturePart } from './part.ts';
import type { DurableTarget } from './target.ts';

/** A page that keeps the agent from what it asked for, such as a sign-in form or a CAPTCHA. */
export interface Wall {
  reason: 'login-wall' | 'forbidden' | 'rate-limited' | 'captcha';
  evidence: string;
}

export interface Observation {
  url: string;
  title: string;
  /** What the model reads: the address, the title, the scroll position, one page of text, and how much is unread. */
  text: string;
  /** A hash that changes whenever anything that the planner could see or read changes. */
  fingerprint: string;
  httpStatus?: number;
  /** This is set for any sign-in form, so a planner that can sign in may ignore it. */
  wall?: Wall;
  /** What has happened by itself since the last observation, such as an alert or a new tab. */
  notices: string[];
}

/** Whether a model is shown pictures: when it asks with `look`, on every turn, or never. */
export const VISIONS = ['ask', 'always', 'off'] as const;
export type Vision = (typeof VISIONS)[number];

/** A picture for the planner, and the path of the artifact that holds the same bytes. */
export interface ShownPicture {
  part: PicturePart;
  artifact: string;
}

export type Failure = 'target' | 'invalid' | 'timeout' | 'unreachable' | 'guard' | 'crashed' | 'rejected';

/** A name, header or row that fitted only in part. `exact` is the text that would fit whole. */
export interface LooseMatch {
  written: string;
  exact: string;
}

/** A target that was missing or ambiguous. Each of `nearest` finds exactly one control on the page as it is now. */
export interface Miss {
  target: DurableTarget;
  nearest: DurableTarget[];
}

/** A header or a label that `collect` did not find, with the most similar texts that it can find. */
export interface NameMiss {
  field: 'headers' | 'facts';
  /** The column that it is for. */
  key: string;
  /** Which text of a fact it is, unless the fact is a bare label. */
  part?: 'row' | 'column';
  nearest: string[];
}

export interface ActResult {
  /** What happened, for the planner. */
  message: string;
  /** This is absent when the action worked. `target` means that an element is missing, ambiguous or covered. */
  failure?: Failure;
  /** A request was held back by a guard or the operator. The action itself may still have worked. */
  held?: boolean;
  /** The action as a playbook would hold it, with no element numbers and no values from the page. */
  durable?: Action;
  /** Why a `collect` stopped short. The trial can then be `partial` at best, unless a later one replaces the rows. */
  incomplete?: string;
  /** What the action matched only in part. */
  looseMatches?: LooseMatch[];
  miss?: Miss;
  nameMiss?: NameMiss;
}
