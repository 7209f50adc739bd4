// The finish action: ends the trial with the agent's claim.
import { Type } from '@sinclair/typebox';
import { field, textField } from '../contract/field.ts';
import type { ActResult } from '../contract/observation.ts';
import { mapOf, optional } from '../contract/schema.ts';
import { ReasonSchema, StatusSchema } from '../contract/status.ts';
import { defineAction } from './define.ts';

/** The statuses that a model may claim, each with its reasons. Only Proofrun's own code declares the others. */
export const MODEL_ENDINGS: Record<string, string[]> = {
  success: [],
  partial: [],
  blocked: ['refused', 'guard', 'login-wall', 'forbidden', 'rate-limited', 'captcha'],
  failed: ['unreachable', 'unsupported'],
};

const TOOL_TEXT = `End. success only if the whole goal is met. reason: ${MODEL_ENDINGS.failed?.join(' or ')} with failed, the others with blocked. summary: the answer, and why that status is right. notes: oddities in the data, and assumptions. confidence: 0 to 1, that the result is right.`;
const ROWS_TEXT = ' rows: only cells that collect cannot read, such as prose, with the first column to match on.';

const StatedRowsSchema = Type.Array(mapOf(Type.Union([Type.String(), Type.Null()])));

export const finish = defineAction({
  name: 'finish',
  fields: {
    status: field(StatusSchema, 'The status that is claimed.'),
    reason: optional(field(ReasonSchema, 'Why the trial was blocked, timed out or failed.')),
    summary: optional(textField('What was done.')),
    notes: optional(field(Type.Array(Type.String()), 'What a reader should know.')),
    confidence: optional(field(Type.Number({ minimum: 0, maximum: 1 }), 'How likely it is that the result is right.')),
    /** A stated row whose first column matches that of a collected row fills in that row's empty cells. */
    rows: optional(field(StatedRowsSchema, 'Stated rows. The verifier looks for each value in what was observed.')),
  },
  tool({ columns = {} }) {
    const hasTable = Object.keys(columns).length > 0;
    return {
      description: hasTable ? TOOL_TEXT + ROWS_TEXT : TOOL_TEXT,
      hidden: hasTable ? [] : ['rows'],
      required: ['summary'],
      choices: { status: Object.keys(MODEL_ENDINGS), reason: Object.values(MODEL_ENDINGS).flat() },
    };
  },
  why: 'The playbook has reached its last step.',
  settles: false,
  needsPage: false,
  // The recorder writes the last step itself, without the summary, the notes and the rows.
  recorded: false,
  describe: ({ status, reason }) => `finish as ${status}${reason ? ` (${reason})` : ''}`,
  run: ({ collector }, action): ActResult => collector.finish(action),
});
