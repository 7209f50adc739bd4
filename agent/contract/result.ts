// What a trial produces: cells with their origin, notes with their author, and artifacts with their hash.
import type { Static } from '@sinclair/typebox';
import { loose, mapOf, nullable, number, open, optional, string, unchecked } from './schema.ts';
import { StaleStepSchema } from './stale.ts';
import { SavedReasonSchema, StatusSchema } from './status.ts';

const CellSchema = open({
  /** The canonical value, such as `2026-03-04` or `EUR -1234.50`. It is null if empty, and the raw text if invalid. */
  value: nullable(string),
  /** The text as the page showed it or the agent stated it. A computed cell has its formula here. */
  raw: string,
  how: loose<'read' | 'computed' | 'stated' | 'seen'>(string),
  /** Why the text is not a value of the column's type. */
  invalid: optional(string),
  url: optional(string),
  /** Where on the page the cell was read, such as `table "Invoices", row 3, column "Total"`. */
  place: optional(string),
  step: optional(number),
});
export type Cell = Static<typeof CellSchema>;

export const RowSchema = mapOf(CellSchema);
export type Row = Static<typeof RowSchema>;

/** A row's canonical values without their origins, as JSON output and ground truth hold them. */
export const ValuesSchema = mapOf(nullable(string));
export type Values = Static<typeof ValuesSchema>;

export function rowValues(row: Row): Values {
  return Object.fromEntries(Object.entries(row).map(([column, cell]) => [column, cell.value]));
}

export type Author = 'agent' | 'code' | 'playbook';

export const NoteSchema = open({
  text: unchecked<string>(),
  by: unchecked<Author>(),
  warning: optional(unchecked<true>()),
});
export type Note = Static<typeof NoteSchema>;

/** The agent's own account of how the trial ended. */
export const ClaimSchema = open({
  status: StatusSchema,
  reason: optional(SavedReasonSchema),
  summary: string,
  /** Who wrote the summary. */
  by: unchecked<Author>(),
  stale: optional(StaleStepSchema),
  /** How likely the agent thinks it is that its result is right, from 0 to 1. */
  confidence: optional(number),
});
export type Claim = Static<typeof ClaimSchema>;

export const ArtifactSchema = open({
  /** A `step` picture is taken after each action, for the report. A `screenshot` is one that the agent asked for. */
  kind: loose<'csv' | 'screenshot' | 'step' | 'look' | 'download' | 'page-text' | 'receipt' | 'log'>(string),
  /** The path is relative to the trial's folder. */
  path: string,
  mediaType: string,
  sha256: string,
  bytes: number,
  url: optional(string),
  /** The status of the response that the artifact came from. */
  httpStatus: optional(number),
  at: string,
  step: number,
});
export type Artifact = Static<typeof ArtifactSchema>;

export interface NewArtifact extends Pick<Artifact, 'kind' | 'mediaType' | 'url' | 'httpStatus'> {
  /** A file name with its extension. The journal makes it safe and unique. */
  name: string;
  body: Uint8Array | string;
}

/** What calls to a model cost. It has no schema, because a user's planner may report anything as its usage. */
export interface Usage {
  /** The input tokens that were neither read from the cache nor written to it. */
  inputTokens: number;
  cacheReadTokens: number;
  cacheWriteTokens: number;
  outputTokens: number;
  ms: number;
  /** The cost is null when the model's price is unknown. */
  usd: number | null;
  /** The model that a user's agent says it called. */
  model?: string;
  /** The figures come from a user's agent, and Proofrun cannot check them. */
  selfReported?: true;
}
