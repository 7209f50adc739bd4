// The step at which a playbook no longer fits the site. It is saved in the record, so its keys are a stored format.
import { Type, type Static } from '@sinclair/typebox';
import { loose, number, open, optional, string } from './schema.ts';
import type { DurableTarget } from './target.ts';

/** `file` is relative to the folder that the run was started in. */
const PlaceSchema = open({ file: string, line: number });
export type Place = Static<typeof PlaceSchema>;

export const describePlace = ({ file, line }: Place): string => `${file}:${line}`;

const SavedTargetSchema = loose<DurableTarget>(open({}));

export const StaleStepSchema = open({
  ...PlaceSchema.properties,
  /** The `include` steps that lead to the file, outermost first. */
  includedFrom: Type.Array(PlaceSchema),
  action: string,
  /** If a target was missing or ambiguous, these are the step's key for it and the target as it is written. For a header or a label, `field` is a path such as `headers.price`. */
  field: optional(string),
  target: optional(SavedTargetSchema),
  /** The controls now on the page that are most like the target. `write` is the YAML that replaces the step's key. */
  nearest: Type.Array(open({ target: optional(SavedTargetSchema), write: string })),
});
export type StaleStep = Static<typeof StaleStepSchema>;
