// Every change in a trial is one of these events. Reports, grading and the viewer read nothing else.
import type { Action } from './action.ts';
import type { ActResult, Observation } from './observation.ts';
import type { Artifact, Claim, NewArtifact, Note, Row, Usage } from './result.ts';
import type { Reason, Source, Status } from './status.ts';
import type { Task } from './task.ts';

export interface OperatorState {
  paused: boolean;
  stopped: boolean;
  /** What waits for the operator: nothing, every step, or only requests that write. */
  mode: 'autopilot' | 'approve-steps' | 'approve-writes';
  /** The action or write that is waiting, in words. */
  waiting?: string;
}

export type EventBody =
  /** An agent with its own loop is not `steerable`. `pid` tells a trial that is running from one that was killed. */
  | {
      type: 'start';
      id: string;
      task: Task;
      agent: string;
      source: Source;
      drafted?: boolean;
      steerable?: boolean;
      pid?: number;
    }
  | ({ type: 'observe' } & Observation)
  /** `description` is the action in words, such as `click button "Sign in"`. */
  | { type: 'plan'; action: Action; description: string }
  | ({ type: 'usage' } & Usage)
  | ({ type: 'act'; ms: number } & ActResult)
  /** The table from row `from` on is now `rows`. */
  | { type: 'rows'; from: number; rows: Row[] }
  | ({ type: 'note' } & Note)
  | { type: 'artifact'; artifact: Artifact }
  /** A document that a tab or frame showed, seen by the harness and not reported by the agent. */
  | { type: 'visit'; url: string; httpStatus?: number; frame?: boolean }
  /** A request that the browser tried to send. `held` ones never left. */
  | { type: 'request'; method: string; url: string; body?: string; write: boolean; held?: boolean }
  | { type: 'guard'; guard: 'scheme' | 'allow' | 'readOnly' | 'secret' | 'upload'; url: string; message: string }
  | { type: 'operator'; command: string; text?: string; state: OperatorState }
  | { type: 'problem'; severity: 'recovering' | 'fatal'; message: string }
  /** `unusedRules` are the numbers of the operator's rules whose moment never came. */
  | ({ type: 'finish'; unusedRules?: number[] } & Claim)
  | {
      type: 'end';
      outcome: Outcome;
      claimed: Status | null;
      status: Status | null;
      reason: Reason | null;
      findings: string[];
    };

export type Outcome = 'pass' | 'fail' | 'error' | 'skipped';

/** `step` is 0 while the start page opens, and goes up with each turn of the planner. */
export type RunEvent = EventBody & { seq: number; at: string; step: number };
export type EventOf<T extends RunEvent['type']> = Extract<RunEvent, { type: T }>;

export function eventsOf<T extends RunEvent['type']>(events: readonly RunEvent[], type: T): EventOf<T>[] {
  return events.filter((event): event is EventOf<T> => event.type === type);
}

/** Where a trial writes. Both methods have reached the disk when they return, with secrets removed from text. */
export interface Journal {
  readonly step: number;
  nextStep(): number;
  emit(event: EventBody): void;
  /** The same text from the same address is saved once. */
  save(artifact: NewArtifact): Artifact;
}
