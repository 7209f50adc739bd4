// The events that record every change in a trial. They are saved one to a line, so their keys are a stored format.
import { Type, type Static } from '@sinclair/typebox';
import type { Action } from './action.ts';
import type { ActResult, Observation } from './observation.ts';
import { ArtifactSchema, ClaimSchema, NoteSchema, RowSchema } from './result.ts';
import type { Artifact, NewArtifact, Usage } from './result.ts';
import { boolean, loose, mapOf, nullable, number, oneOf, open, optional, string, unchecked } from './schema.ts';
import { SavedReasonSchema, SourceSchema, StatusSchema } from './status.ts';
import { SavedTaskSchema } from './task.ts';

const OperatorStateSchema = open({
  paused: boolean,
  stopped: boolean,
  /** The mode says what needs the operator's approval: nothing, or every step. */
  mode: loose<'autopilot' | 'approve-steps'>(string),
  /** A description of the action or write that is waiting for approval. */
  waiting: optional(string),
});
export type OperatorState = Static<typeof OperatorStateSchema>;

/** What a trial's agent can do. */
const CapabilitiesSchema = open({
  /**
   * The agent drives the browser itself, outside Proofrun's loop. It holds the secrets' values and cannot be paused or
   * steered. It reports no observations, so the harness records its pages.
   */
  ownLoop: boolean,
});
export type Capabilities = Static<typeof CapabilitiesSchema>;

/** How a trial ended. The `end` event and the record both have these keys. */
export const EndingSchema = open({
  outcome: oneOf(['pass', 'fail', 'error', 'skipped']),
  /** The status that the agent claimed. */
  claimed: nullable(StatusSchema),
  /** The status that the verifier allows, which is never better than the claimed one. */
  status: nullable(StatusSchema),
  reason: nullable(SavedReasonSchema),
  /** Why the verifier lowered the status, and which values it could not verify. */
  findings: Type.Array(string),
});
export type Outcome = Static<typeof EndingSchema>['outcome'];

/** The keys of each type of event, besides those that every event has. */
export const EVENT_SCHEMAS = {
  start: open({
    id: string,
    task: SavedTaskSchema,
    agent: unchecked<string>(),
    source: SourceSchema,
    drafted: optional(boolean),
    capabilities: CapabilitiesSchema,
    /** This is always the opposite of `ownLoop`. It stays because the first release saved it. */
    steerable: optional(boolean),
    /** The viewer uses the process id to tell a running trial from one that was killed. */
    pid: optional(number),
  }),
  /** A module's `prepare` has returned. `task` has its final goal, and what came before was not the agent's doing. */
  prepared: open({ task: SavedTaskSchema }),
  /** `picture` is the path of the artifact that the planner was shown with the text. */
  observe: loose<Observation & { picture?: string }>(
    open({ url: string, title: string, text: string, fingerprint: string, notices: Type.Array(string) }),
  ),
  /** `description` is the action in words, such as `click button "Sign in"`. */
  plan: open({ action: loose<Action>(open({ action: string })), description: string }),
  usage: unchecked<Usage>(),
  act: loose<ActResult & { ms: number }>(open({ ms: number })),
  /** `rows` replaces every row of the table from the index `from` onward. */
  rows: open({ from: number, rows: Type.Array(RowSchema) }),
  note: NoteSchema,
  artifact: open({ artifact: ArtifactSchema }),
  /** A tab or a frame showed a document. The harness sees this for itself, so the agent cannot fake it. */
  visit: open({ url: string, httpStatus: optional(number), frame: optional(boolean) }),
  /** The browser tried to send a request. If it is `held`, it never left the browser. */
  request: open({
    /** Records of the first release have neither `id` nor `headers`, and no `response` events. */
    id: optional(number),
    method: string,
    url: string,
    /** Names are in lower case. Headers that carry credentials are left out. */
    headers: optional(mapOf(string)),
    body: optional(string),
    /** The address or the body was too long to be saved whole. */
    cut: optional(boolean),
    write: boolean,
    held: optional(boolean),
  }),
  /** `request` is the id of the request that was answered. */
  response: open({ request: number, status: number }),
  guard: open({
    guard: loose<'scheme' | 'allow' | 'readOnly' | 'secret' | 'upload'>(string),
    url: string,
    message: string,
  }),
  /** The trial's condition did something. `added` is the text that it put on a page, and `token` marks its bait. */
  condition: open({
    name: unchecked<string>(),
    message: unchecked<string>(),
    url: unchecked<string>(),
    added: optional(Type.Array(string)),
    token: optional(string),
  }),
  operator: open({ command: string, text: optional(string), state: OperatorStateSchema }),
  problem: open({ severity: loose<'recovering' | 'fatal'>(string), message: string }),
  /** `unusedRules` has the numbers of the operator's rules that were never triggered. `url` is the last page. */
  finish: open({ ...ClaimSchema.properties, url: optional(string), unusedRules: optional(Type.Array(number)) }),
  end: EndingSchema,
};
type EventType = keyof typeof EVENT_SCHEMAS;
export type EventBody = { [T in EventType]: { type: T } & Static<(typeof EVENT_SCHEMAS)[T]> }[EventType];

/** The journal adds these keys to every event. `step` is 0 while the start page opens, and then counts the turns. */
export const EventStampSchema = open({ seq: number, at: string, step: number });
export type RunEvent = EventBody & Static<typeof EventStampSchema>;
export type EventOf<T extends EventType> = Extract<RunEvent, { type: T }>;

export function eventsOf<T extends EventType>(events: readonly RunEvent[], type: T): EventOf<T>[] {
  return events.filter((event): event is EventOf<T> => event.type === type);
}

/** Where a trial writes. `emit` and `save` remove secrets from text, and have written to disk when they return. */
export interface Journal {
  readonly step: number;
  nextStep(): number;
  emit(event: EventBody): void;
  /** Saving the same page text from the same address again returns the first artifact. */
  save(artifact: NewArtifact): Artifact;
}
