// What a page or a file says, in one form that serves both the planner's observation and the verifier's evidence.

export interface Control {
  /** Inside a frame, this is the element's id. In a snapshot, it is the number that the planner is shown. */
  id: number;
  role: string;
  name: string;
  /** For example `value="Oslo" disabled`. */
  state: string;
  href: string;
}

export interface Link {
  name: string;
  url: string;
}

export type Segment = string | Control;

export interface Document {
  /** The text and the controls in reading order. The planner is shown these. */
  readonly segments: Segment[];
  /** The words that a person sees. The controls' numbers are left out, because they could be mistaken for values. */
  readonly text: string;
  readonly links: Link[];
  /** True if a comma may separate two cells, as it does in a CSV file. */
  readonly delimited?: boolean;
}

export function textDocument(text: string, links: Link[] = []): Document {
  return { segments: [text], text, links };
}
