// How an action names the control it acts on.
import { Type, type Static } from '@sinclair/typebox';
import { closed, optional } from './schema.ts';

const DurableTargetSchema = closed({
  role: optional(Type.String()),
  name: optional(Type.String({ description: 'The accessible name, whole. * stands for any text.' })),
  row: optional(Type.String({ description: 'Text in the same row, list item or card.' })),
  nth: optional(Type.Integer({ description: 'Which of several matches: 1 is the first, -1 the last.' })),
});
export type DurableTarget = Static<typeof DurableTargetSchema>;

/** A model gives a number from the latest observation; a playbook gives the durable form. */
export const TargetSchema = Type.Union([Type.Integer({ minimum: 1 }), DurableTargetSchema]);
export type Target = Static<typeof TargetSchema>;
