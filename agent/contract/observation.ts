// What the browser tells the planner.
import type { Action } from './action.ts';

export interface Wall {
  reason: 'login-wall' | 'forbidden' | 'rate-limited' | 'captcha';
  evidence: string;
}

export interface Observation {
  url: string;
  title: string;
  /** As the model reads it: address, title, scroll position, one page of text, and how much is unread. */
  text: string;
  /** Equal for two observations exactly when nothing that the planner could see or read has changed. */
  fingerprint: string;
  httpStatus?: number;
  /** Set when the page stands in the way. A sign-in form is a wall only to an agent that cannot pass it. */
  wall?: Wall;
  /** What happened by itself since the last observation: an alert, a new tab, a replaced page, an unread frame. */
  notices: string[];
}

export type Failure = 'target' | 'invalid' | 'timeout' | 'unreachable' | 'guard' | 'crashed' | 'rejected';

export interface ActResult {
  /** What happened, for the planner. */
  message: string;
  /** Absent when the action worked. `target`: it, or what `collect` looked for, is missing, ambiguous or covered. */
  failure?: Failure;
  /** The action as a playbook would hold it: no element numbers and no values from the page. */
  durable?: Action;
  /** Why a `collect` stopped short. The trial can then be `partial` at best, unless a later one replaces the rows. */
  incomplete?: string;
}
