// How an action names the element that it acts on.
import { Type, type Static } from '@sinclair/typebox';
import { field, textField, type FieldTraits } from './field.ts';
import { closed, loose, optional } from './schema.ts';

export const roleField = textField('An ARIA role, such as button or link. With text, any element that shows the name.');
export const nthField = field(Type.Integer(), 'Which of several matches: 1 is the first, -1 the last.', {
  zeroIsUnset: true,
});

/** A target is durable when it will still find its element after the page is loaded again. */
export const DurableTargetSchema = closed({
  role: optional(roleField),
  name: optional(textField('The accessible name, whole. * stands for any text.')),
  label: optional(textField("The text of a field's label, whole. * stands for any text.")),
  testId: optional(textField("The element's data-testid, or the attribute that Playwright's testIdAttribute names.")),
  css: optional(textField('A CSS selector.')),
  row: optional(textField('A whole cell of the same row or card. * stands for any text.', { emptyIsValue: true })),
  nth: optional(nthField),
});
export type DurableTarget = Static<typeof DurableTargetSchema>;

/** A model gives an element number from the latest observation. A playbook gives the durable form. */
const TargetSchema = Type.Union([Type.Integer({ minimum: 1 }), DurableTargetSchema]);
export type Target = Static<typeof TargetSchema>;
export type TargetField = typeof TargetSchema;

export type Point = [x: number, y: number];
export const PointSchema = loose<Point>(Type.Array(Type.Number(), { minItems: 2, maxItems: 2 }));
export const atField = field(PointSchema, "[x, y] in CSS pixels from the target's top left corner, or the window's.");

export function targetField({ hint = 'The control to act on.', ...traits }: FieldTraits & { hint?: string } = {}) {
  return field(TargetSchema, hint, { ...traits, target: true });
}
