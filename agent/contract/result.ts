// What a trial produces: cells with their origin, notes with their author, artifacts with their hash.
import type { Reason, Status } from './status.ts';

export interface Cell {
  /** Canonical (`2026-03-04`, `EUR -1234.50`); null for empty; the raw text when `invalid`. */
  value: string | null;
  /** The text as the page showed it or the agent stated it; for a computed cell, the formula. */
  raw: string;
  how: 'read' | 'computed' | 'stated';
  /** Why the text is not a value of the column's type. */
  invalid?: string;
  url?: string;
  /** In words, such as `table "Invoices", row 3, column "Total"`. */
  place?: string;
  step?: number;
}

export type Row = Record<string, Cell>;

/** Canonical values alone, as JSON output and ground truth hold them. */
export type Values = Record<string, string | null>;

export function valuesOf(row: Row): Values {
  return Object.fromEntries(Object.entries(row).map(([column, cell]) => [column, cell.value]));
}

export type Author = 'agent' | 'code' | 'playbook';

export interface Note {
  text: string;
  by: Author;
}

/** How the agent says that it ended. */
export interface Claim {
  status: Status;
  reason?: Reason;
  summary: string;
  /** Who wrote the summary. */
  by: Author;
}

export interface Artifact {
  /** A `step` picture is taken after an action, for the report; a `screenshot` was asked for, as evidence. */
  kind: 'csv' | 'screenshot' | 'step' | 'download' | 'page-text' | 'receipt' | 'log';
  /** Relative to the trial's folder. */
  path: string;
  mediaType: string;
  sha256: string;
  bytes: number;
  url?: string;
  /** The status of the response that it came from. */
  httpStatus?: number;
  at: string;
  step: number;
}

export interface NewArtifact extends Pick<Artifact, 'kind' | 'mediaType' | 'url' | 'httpStatus'> {
  /** With its extension. The journal makes it safe and unique. */
  name: string;
  body: Uint8Array | string;
}

export interface Usage {
  /** Input that was neither read from the cache nor written to it. */
  inputTokens: number;
  cacheReadTokens: number;
  cacheWriteTokens: number;
  outputTokens: number;
  ms: number;
  /** Null when the model's price is unknown. */
  usd: number | null;
}
